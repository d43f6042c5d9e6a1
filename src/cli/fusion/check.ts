// Carries out the check whose verdict `report` sends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readJunit } from "../../core/results/junit.ts";
import { combine, type Result } from "../../core/results/result.ts";
import { readSarif } from "../../core/results/sarif.ts";
import { readText } from "../files.ts";

export interface CheckFlags {
  pass?: boolean;
  fail?: boolean;
  junit?: string[];
  sarif?: string[];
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

async function readFiles(paths: string[], read: (text: string) => Result): Promise<Result> {
  const results: Result[] = [];
  for (const path of paths) {
    try {
      const { outcome, text } = read(await readText(path));
      results.push({ outcome, text: `${path}: ${text}` });
    } catch (error) {
      // Whatever went wrong, a failure must still replace the pass of an earlier run.
      results.push({ outcome: "error", text: (error as Error).message });
    }
  }
  return combine(results);
}

/** The check that the flags ask for. A mistake in them is refused at once, before anything runs. */
export function planCheck(command: string[], flags: CheckFlags): () => Promise<Result> {
  const { pass, fail, junit, sarif } = flags;
  if ([pass, fail, junit, sarif, command[0]].filter(Boolean).length !== 1) {
    throw new Error("Give exactly one of --pass, --fail, --junit, --sarif and -- COMMAND.");
  }
  if (junit) return () => readFiles(junit, readJunit);
  if (sarif) return () => readFiles(sarif, readSarif);
  if (command.length > 0) return () => runCommand(command);
  return async () => ({ outcome: pass ? "pass" : "fail", text: "" });
}
