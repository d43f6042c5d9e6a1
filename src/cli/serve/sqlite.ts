// workerd's files, for the work that is done on them while it is not running.
import { rmSync } from "node:fs";
import { createRequire } from "node:module";

type Values = string | (string | bigint)[];

export interface Database {
  run(sql: string, values?: Values): void;
  all<Row>(sql: string): Row[];
  close(): void;
}

/** Node 20 has no SQLite of its own. This one is loaded only by a start that needs it. */
export function withDatabase<T>(path: string, work: (database: Database) => T): T {
  const sqlite: { Database: new (path: string, options: object) => Database } = createRequire(
    import.meta.url,
  )("node-sqlite3-wasm");
  // This build locks a file with a folder, which a crash leaves behind.
  rmSync(`${path}.lock`, { recursive: true, force: true });
  const database = new sqlite.Database(path, { fileMustExist: true });
  try {
    // It has no shared memory, so it reads a write-ahead log only in this mode.
    database.run("PRAGMA locking_mode = EXCLUSIVE");
    return work(database);
  } finally {
    database.close();
  }
}
