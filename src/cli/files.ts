import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../base/core/text/decode.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOSPC: "the disk is full",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** The system's error in words, after what could not be done. Any other error stays as it is. */
export function fileError(error: unknown, failure: string): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""];
  return cause ? new Error(`${failure}: ${cause}.`) : error;
}

/** A user's file as text; `-` is standard input. */
export async function readText(path: string): Promise<string> {
  if (path === "-") return decodeText(await buffer(process.stdin), "Standard input");
  try {
    return decodeText(readFileSync(path), path);
  } catch (error) {
    throw fileError(error, `Cannot read ${path}`);
  }
}

/** Writes JSON that only this user can read. A crash leaves the old file or the new, never half. */
export function writePrivate(path: string, value: unknown): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
