// Makes sure of the data folder and the port before workerd starts, to fail in plain words.
import { createHash } from "node:crypto";
import { realpathSync, rmSync } from "node:fs";
import { connect, createServer, type ListenOptions, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

function listen(options: ListenOptions): Promise<Server | NodeJS.ErrnoException> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once("error", resolve).listen(options, () => resolve(server.unref()));
  });
}

function answers(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    connect(path, () => resolve(true)).once("error", () => resolve(false));
  });
}

/**
 * Holds the folder until this process ends. The lock is a named socket and not a file in the
 * folder, so it outlives no crash and is not copied into a backup.
 */
export async function claimFolder(folder: string): Promise<void> {
  const hash = createHash("sha256").update(realpathSync(folder)).digest("hex");
  const name = `memory-fusion-${hash.slice(0, 24)}`;
  const fleeting: Record<string, string> = { linux: `\0${name}`, win32: `\\\\.\\pipe\\${name}` };
  const path = fleeting[process.platform] ?? join(tmpdir(), name);
  if (!fleeting[process.platform] && !(await answers(path))) rmSync(path, { force: true });
  const lock = await listen({ path });
  if (!(lock instanceof Error)) return;
  if (lock.code !== "EADDRINUSE") throw lock;
  throw new Error(
    `The data folder ${folder} is in use by another server. Stop it, or use another --data.`,
  );
}

export async function checkPort(host: string, port: number): Promise<void> {
  const probe = await listen({ host, port });
  if (!(probe instanceof Error)) return new Promise((resolve) => probe.close(() => resolve()));
  if (probe.code === "EADDRINUSE") {
    throw new Error(`Port ${port} is in use. Stop what is on it, or use another --port.`);
  }
  throw new Error(
    `Cannot listen on ${host}, port ${port} (${probe.code}). Check --host and --port.`,
  );
}
