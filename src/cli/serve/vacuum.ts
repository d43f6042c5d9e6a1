// An erased text stays in its file's freed bytes and write-ahead log, where workerd cannot reach
// it. So a space marks its file before an erase, and that file is rewritten while workerd is not
// running: once for any number of erases, and with no request waiting.
import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { warn } from "../terminal.ts";

/** Node 20 has no SQLite of its own. */
interface Sqlite {
  Database: new (
    path: string,
    options: { fileMustExist: boolean },
  ) => { run(sql: string, ...values: string[]): void; close(): void };
}

/** A crash leaves the old file or the new, and both hold every memory. */
function vacuum(path: string, draft: string): void {
  const { Database }: Sqlite = createRequire(import.meta.url)("node-sqlite3-wasm");
  // This build locks a file with a folder, which a crash leaves behind.
  rmSync(`${path}.lock`, { recursive: true, force: true });
  const database = new Database(path, { fileMustExist: true });
  try {
    // It has no shared memory, so it reads a write-ahead log only in this mode.
    database.run("PRAGMA locking_mode = EXCLUSIVE");
    database.run("VACUUM INTO ?", draft);
  } finally {
    database.close();
  }
  // Closing empties the log into the old file. One that stayed would be applied to the new.
  if (existsSync(`${path}-wal`)) throw new Error("its write-ahead log could not be removed");
  const file = openSync(draft, "r+");
  fsyncSync(file);
  closeSync(file);
  renameSync(draft, path);
}

/** A file that cannot be rewritten keeps its mark, so that it is tried again. */
export function vacuumErased(objects: string): void {
  const marks = join(objects, "erased");
  for (const name of existsSync(marks) ? readdirSync(marks) : []) {
    const [path, draft] = [join(objects, "spaces", `${name}.sqlite`), join(marks, randomUUID())];
    try {
      // What names no space is a draft that a crash has left.
      if (existsSync(path)) vacuum(path, draft);
      rmSync(join(marks, name), { recursive: true, force: true });
    } catch (error) {
      rmSync(draft, { force: true });
      warn(`Erased text may remain in ${path}: ${(error as Error).message}`);
    }
  }
}
