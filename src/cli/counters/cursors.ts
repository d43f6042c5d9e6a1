import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isObject } from "../../base/core/text/json.ts";
import type { SyncCursors } from "../../client/sync.ts";
import { writePrivate } from "../files.ts";

interface CursorFile {
  cursors: SyncCursors;
  save(): void;
}

const opened = new Map<string, CursorFile>();

/**
 * How far a pair of services has been synced, kept in the data folder. Cursors only save time, so a
 * file that cannot be read or written is no reason to stop.
 */
export function cursorFile(folder: string, pair: string[]): CursorFile {
  const name = createHash("sha256").update(pair.join("\n")).digest("hex").slice(0, 16);
  const path = join(folder, "sync", `${name}.json`);
  const file = opened.get(path) ?? open(path);
  opened.set(path, file);
  return file;
}

function open(path: string): CursorFile {
  let cursors: SyncCursors = {};
  try {
    const stored: unknown = JSON.parse(readFileSync(path, "utf8"));
    if (isObject(stored)) cursors = stored as SyncCursors;
  } catch {}
  let saved = JSON.stringify(cursors);
  return {
    cursors,
    save(): void {
      const now = JSON.stringify(cursors);
      if (now === saved) return;
      try {
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        writePrivate(path, cursors);
        saved = now;
      } catch {}
    },
  };
}
