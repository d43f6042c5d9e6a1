// SQLite takes an empty file for a new database, and workerd cannot open or erase a garbled one.
// So the files are looked at before workerd starts.
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { warn } from "../terminal.ts";
import { voidSummaries } from "./summary-epoch.ts";

export const AFTER_DAMAGE =
  "Nothing was changed. Start on a copy of the whole data folder, or restore a backup into a new --data folder.";

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** By the header, as https://www.sqlite.org/fileformat.html describes it. */
function isDamaged(path: string): boolean {
  const header = Buffer.alloc(100);
  const file = openSync(path, "r");
  readSync(file, header);
  closeSync(file);
  if (header.toString("latin1", 0, 16) !== "SQLite format 3\0") return true;
  const pageSize = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
  // After a crash, the last pages may still be in the write-ahead log.
  const pages = sizeOf(`${path}-wal`) > 0 ? 1 : header.readUInt32BE(28);
  return sizeOf(path) < pages * pageSize;
}

export function filesOf(objects: string, kind: string): string[] {
  const names = existsSync(join(objects, kind)) ? readdirSync(join(objects, kind)) : [];
  return names
    .filter((name) => /^[0-9a-f]{64}\.sqlite$/.test(name))
    .map((name) => join(objects, kind, name));
}

/** Without the directory or a tenant, the service would seem new and hand out new keys. */
function refuseDamagedTenants(objects: string): void {
  const [directory, tenants] = [filesOf(objects, "directory"), filesOf(objects, "tenants")];
  if (tenants.length === 0) return;
  if (directory.length === 0)
    throw new Error(
      `The list of tenants in ${join(objects, "directory")} is missing. ${AFTER_DAMAGE}`,
    );
  // The directory's tables take more than one page, so with only one its write-ahead log was lost.
  const isBare = (path: string): boolean => sizeOf(path) <= 4_096 && sizeOf(`${path}-wal`) === 0;
  const damaged = [
    ...directory.filter((path) => isBare(path) || isDamaged(path)),
    ...tenants.filter(isDamaged),
  ];
  if (damaged.length > 0)
    throw new Error(`${damaged.map((path) => `${path} is damaged.`).join("\n")} ${AFTER_DAMAGE}`);
}

/**
 * Refuses to go on if the tenants' own files are damaged. A damaged node or space is moved aside
 * and left empty, so that its tenant can name it and delete it.
 */
export function checkFiles(folder: string, objects: string): void {
  refuseDamagedTenants(objects);
  const damaged = [...filesOf(objects, "nodes"), ...filesOf(objects, "spaces")].filter(isDamaged);
  if (damaged.length > 0) voidSummaries(objects);
  const aside = join(folder, "damaged", new Date().toISOString().replaceAll(":", "-"));
  for (const path of damaged) {
    const remains = [path, `${path}-wal`].filter((each) => sizeOf(each) > 0);
    mkdirSync(aside, { recursive: true, mode: 0o700 });
    for (const each of remains) renameSync(each, join(aside, basename(each)));
    writeFileSync(path, "");
    const kept = remains.length > 0 ? ` What was left of it is now in ${aside}.` : "";
    warn(`${path} is damaged.${kept} Its tenant's list of nodes or spaces names it.`);
  }
}

/** Longer than the Worker looks for a note. */
const NOTE_MS = 2_000;

/**
 * Gives a reader for the lines of workerd's log. That says when SQLite finds a file corrupt, while
 * the Worker gets only a reference. So each such reference is noted for it, as an empty file.
 */
export function corruptionNotes(objects: string): (line: string) => void {
  let before = "";
  return (line) => {
    const reference = /wdErrId = (\w+)/.exec(line)?.[1];
    if (reference && /SQLITE_(CORRUPT|NOTADB)/.test(before + line)) {
      const path = join(objects, `corrupt-${reference}`);
      writeFile(path, "")
        .then(() => setTimeout(NOTE_MS))
        .then(() => rm(path))
        .catch(() => undefined);
    }
    before = reference ? "" : line;
  };
}
