import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { corruptionNotes } from "./damage.ts";
import { claimChanges, summaryEpoch } from "./summary-epoch.ts";

/** How long open requests get to finish. A reader may be waiting for a minute, and can ask again. */
const DRAIN_MS = 1_500;

/** The second is what workerd says of an alarm that `spreadAlarms` has delayed. */
const NO_NEWS = /^Listening on |SQLite alarm overdue, running despite/;

export interface Workerd {
  port: number;
  /** Settles when workerd has ended, with its status or the signal that ended it. */
  ended: Promise<number | string>;
  stop(): void;
}

/** If this process is killed outright, the pipe closes and the shell ends workerd. Windows does so itself. */
function tieToThisProcess(child: ChildProcess): void {
  if (process.platform === "win32") return;
  const script = 'trap "" INT TERM HUP; read _ || kill -9 "$0" 2>/dev/null';
  const watcher = spawn("/bin/sh", ["-c", script, String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => undefined).stdin.on("error", () => undefined);
  child.once("exit", () => watcher.stdin.end("\n"));
}

/** With `onRequest`, the request log is not printed, and a tenant's requests call that function. */
export async function startWorkerd(
  address: string,
  folder: string,
  settings: Record<string, string>,
  onRequest?: () => void,
): Promise<Workerd> {
  const binary: string = createRequire(import.meta.url)("workerd").default;
  const config = fileURLToPath(new URL("../workerd.capnp", import.meta.url));
  const child = spawn(
    binary,
    [
      "serve",
      config,
      `--socket-addr=http=${address}`,
      `--directory-path=data=${folder}`,
      "--control-fd=3",
    ],
    {
      stdio: ["ignore", onRequest ? "pipe" : "inherit", "pipe", "pipe"],
      // The folder may have been restored from a backup since the last start, and nothing would say so.
      env: {
        ...process.env,
        ...settings,
        ...(onRequest && { REQUEST_LOG: "json" }),
        REPLICA_EPOCH: randomBytes(4).toString("hex"),
        SUMMARY_EPOCH: summaryEpoch(folder) + (process.env.REPLICA_EPOCH ?? ""),
      },
    },
  );
  const ended = new Promise<number | string>((resolve, reject) => {
    child.once("error", reject).once("close", (status, signal) => resolve(status ?? `${signal}`));
  });
  void claimChanges(folder, ended);
  if (child.pid) tieToThisProcess(child);
  // A health check names no tenant, and does not count.
  child.stdout?.on("data", (lines: Buffer) => lines.includes('"tenant":') && onRequest?.());
  const noteCorruption = corruptionNotes(folder);
  createInterface(child.stderr as Readable).on("line", (line) => {
    noteCorruption(line);
    if (!NO_NEWS.test(line)) process.stderr.write(`${line}\n`);
  });

  const listening = new Promise<{ port: number }>((resolve) => {
    createInterface(child.stdio[3] as Readable).on("line", (line) => {
      const message: { event: string; port: number } = JSON.parse(line);
      if (message.event === "listen") resolve(message);
    });
  });
  const started = await Promise.race([listening, ended]);
  if (typeof started !== "object") throw new Error(`workerd did not start (${started}).`);
  return {
    port: started.port,
    ended,
    stop(): void {
      child.kill("SIGTERM");
      setTimeout(() => child.kill("SIGKILL"), DRAIN_MS).unref();
    },
  };
}
