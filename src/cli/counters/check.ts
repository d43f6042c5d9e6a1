// Carries out the check whose verdict `report` sends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readJunit } from "../../counters/core/results/junit.ts";
import { combine, type Result } from "../../counters/core/results/result.ts";
import { type FailOn, readSarif } from "../../counters/core/results/sarif.ts";
import { type Format, readFiles, watchFiles } from "./result-files.ts";

export interface CheckFlags {
  pass?: boolean;
  fail?: boolean;
  junit?: string[];
  sarif?: string[];
  failOn?: FailOn;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The text names only the program, since its arguments may hold secrets. */
async function runCommand([program = "", ...args]: string[]): Promise<Result> {
  let stoppedBy: string | undefined;
  try {
    const child = spawn(program, args, { stdio: "inherit" });
    // A cancelled job still records its failure, even if the command then exits with 0.
    const stop = (signal: NodeJS.Signals): void => {
      stoppedBy = signal;
      child.kill(signal);
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    const [status, signal] = await once(child, "exit").finally(() => {
      for (const each of STOP_SIGNALS) process.off(each, stop);
    });
    stoppedBy ??= signal;
    if (stoppedBy) return { outcome: "fail", text: `${program} was stopped by ${stoppedBy}` };
    return { outcome: status === 0 ? "pass" : "fail", text: `${program} exited with ${status}` };
  } catch (error) {
    // A whole command line in quotes arrives as the program, arguments and all.
    const [name] = program.split(/[\s=]/);
    const { code } = error as NodeJS.ErrnoException;
    const advice = name === program ? "" : ". No shell is used: for one, put sh -c first";
    return { outcome: "fail", text: `${name} could not be started (${code})${advice}` };
  }
}

async function runAndRead(command: string[], names: string[], format: Format): Promise<Result> {
  const isWritten = watchFiles(names, format);
  const run = await runCommand(command);
  const files = combine(await readFiles(names, format, isWritten));
  if (run.outcome === "pass") return files;
  return files.outcome === "pass" ? run : { outcome: "fail", text: `${run.text}\n${files.text}` };
}

/** The check that the flags ask for. A mistake in them is refused at once, before anything runs. */
export function planCheck(command: string[], flags: CheckFlags): () => Promise<Result> {
  const { pass, fail, junit, sarif, failOn } = flags;
  const names = junit ?? sarif;
  if ([pass, fail, junit, sarif, !names && command[0]].filter(Boolean).length !== 1) {
    throw new Error(
      "Give exactly one of --pass, --fail, --junit, --sarif and -- COMMAND. A command may also follow --junit or --sarif.",
    );
  }
  if (failOn && !sarif) throw new Error("--fail-on needs --sarif.");
  if (pass || fail) return async () => ({ outcome: pass ? "pass" : "fail", text: "" });
  if (!names) return () => runCommand(command);

  const format: Format = junit
    ? { inFolder: "**/*.xml", read: readJunit }
    : { inFolder: "**/*.{sarif,sarif.json}", read: (text) => readSarif(text, failOn) };
  if (command.length === 0) return async () => combine(await readFiles(names, format));
  if (names.includes("-")) {
    throw new Error("Standard input belongs to the command. Name the file that it writes.");
  }
  return () => runAndRead(command, names, format);
}
