// A backup file is JSON Lines: a heading, the records, and a last line with the SHA-256 of the rest.

import { createHash } from "node:crypto";
import { type FileHandle, open, rename, rm } from "node:fs/promises";
import { BACKUP_VERSION } from "../../base/core/backup.ts";
import type { BackupRecord } from "../../service/api.ts";
import { fileError } from "../files.ts";

const FORMAT = "memory-fusion-backup";

/** JSON allows these two as they are, but some readers of lines take them for line ends. */
const lineOf = (value: object): string =>
  `${JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;

/**
 * Writes a file that only this user can read, and gives its path. An earlier one stays until the new
 * one is whole. If that lacks something, it gets a name of its own, since the earlier one may hold it.
 */
export async function writeBackup(
  path: string,
  pages: AsyncIterable<BackupRecord[]>,
  isComplete: () => boolean,
): Promise<string> {
  const draft = `${path}.${process.pid}.tmp`;
  const hash = createHash("sha256");
  let file: FileHandle | undefined;
  const write = (values: object[]): Promise<void> | undefined => {
    const text = values.map(lineOf).join("");
    hash.update(text);
    return file?.appendFile(text);
  };
  try {
    file = await open(draft, "w", 0o600);
    await write([
      { format: FORMAT, version: BACKUP_VERSION, created_at: new Date().toISOString() },
    ]);
    for await (const records of pages) await write(records);
    await file.appendFile(lineOf({ sha256: hash.digest("hex") }));
    await file.sync();
    await file.close();
    const time = new Date().toISOString().replace(/[-:.]/g, "");
    const target = isComplete() ? path : `${path}.incomplete-${time}`;
    await rename(draft, target);
    return target;
  } catch (error) {
    await file?.close();
    await rm(draft, { force: true });
    throw fileError(error, `Cannot write ${path}`);
  }
}

async function* linesOf(path: string): AsyncIterable<string> {
  try {
    // Trimming also takes off a byte-order mark.
    for await (const line of (await open(path)).readLines()) if (line.trim()) yield line.trim();
  } catch (error) {
    throw fileError(error, `Cannot read ${path}`);
  }
}

/**
 * Reads the whole file, refuses it unless it is as it was written, and gives its checksum,
 * its length, and the tenants whose records do not break off.
 */
export async function checkBackup(
  path: string,
): Promise<{ id: string; lines: number; whole: Set<string> }> {
  const whole = new Set<string>();
  let tenant = "";
  const hash = createHash("sha256");
  let [last, lines] = ["", 0];
  for await (const line of linesOf(path)) {
    if (lines++ > 0) hash.update(`${last}\n`);
    else checkHeading(path, line);
    if (line.startsWith('{"type":"tenant",')) tenant = line;
    if (line.startsWith('{"type":"tenant_end",')) whole.add(tenant);
    last = line;
  }
  const id = hash.digest("hex");
  if (last === JSON.stringify({ sha256: id })) {
    return { id, lines, whole: new Set([...whole].map((line) => JSON.parse(line).tenant)) };
  }
  const fault = /^\{"sha256":"\w+"\}$/.test(last)
    ? "is damaged: its checksum does not match"
    : "is cut short";
  throw new Error(`${path} ${fault}. Nothing was restored.`);
}

function checkHeading(path: string, line: string): void {
  const version = new RegExp(`^\\{"format":"${FORMAT}","version":(\\d+)`).exec(line)?.[1];
  if (version === undefined) {
    throw new Error(
      `${path} does not begin as \`memory-fusion backup\` writes it. If it is compressed, unpack it.`,
    );
  }
  if (Number(version) > BACKUP_VERSION)
    throw new Error(`${path} is from a later release. Upgrade to restore it.`);
}

/** The records of a file that has been checked, each with its size in bytes. */
export async function* readBackup(path: string): AsyncIterable<[BackupRecord, number]> {
  for await (const line of linesOf(path)) {
    const value: BackupRecord = JSON.parse(line);
    if (value.type) yield [value, Buffer.byteLength(line)];
  }
}
