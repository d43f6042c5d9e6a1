import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../core/text/decode.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** A user's file as text; `-` is standard input. */
export async function readText(path: string): Promise<string> {
  if (path === "-") return decodeText(await buffer(process.stdin), "Standard input");
  try {
    return decodeText(readFileSync(path), path);
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""];
    throw cause ? new Error(`Cannot read ${path}: ${cause}.`) : error;
  }
}

/** Writes JSON that only this user can read. A crash leaves the old file or the new, never half. */
export function writePrivate(path: string, value: unknown): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
