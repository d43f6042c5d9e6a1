// Makes sure of the data folder and the port before workerd starts, to fail in plain words.
import { accessSync, constants, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ListenOptions, type Server } from "node:net";
import { join } from "node:path";
import { CAUSES } from "../files.ts";

/** Room for the files of the objects that a start opens. */
const PROBE_BYTES = 256 * 1024;

function checkWritable(path: string): void {
  try {
    accessSync(path, constants.W_OK);
  } catch (error) {
    // Another server may be removing files here, which `claimFolder` will report.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}

/** Makes the data folder and its `objects`, and makes sure that all in them can be written. */
export function prepareFolder(folder: string, objects: string): void {
  const probe = join(folder, `probe.${process.pid}.tmp`);
  try {
    mkdirSync(objects, { recursive: true, mode: 0o700 });
    const inside = readdirSync(objects, { recursive: true, encoding: "utf8" });
    for (const path of [folder, objects, ...inside.map((name) => join(objects, name))]) {
      checkWritable(path);
    }
    try {
      writeFileSync(probe, new Uint8Array(PROBE_BYTES), { flush: true });
    } finally {
      rmSync(probe, { force: true });
    }
  } catch (error) {
    const { code = "", path = folder } = error as NodeJS.ErrnoException;
    const cause = CAUSES[code] ? `${CAUSES[code]} (${code})` : code;
    throw new Error(
      `Cannot write to ${path === probe ? folder : path}: ${cause}. Mend that, or use another --data.`,
    );
  }
}

export function listen(options: ListenOptions): Promise<Server | NodeJS.ErrnoException> {
  return new Promise((resolve) => {
    const server = createServer();
    server.once("error", resolve).listen(options, () => resolve(server.unref()));
  });
}

export async function checkPort(host: string, port: number): Promise<void> {
  const probe = await listen({ host, port });
  if (!(probe instanceof Error)) {
    probe.on("connection", (socket) => socket.destroy());
    return new Promise((resolve) => probe.close(() => resolve()));
  }
  if (probe.code === "EADDRINUSE") {
    throw new Error(`Port ${port} is in use. Stop what is on it, or use another --port.`);
  }
  throw new Error(
    `Cannot listen on ${host}, port ${port} (${probe.code}). Check --host and --port.`,
  );
}
