import { MemoryFusionError } from "../../base/core/errors.ts";
import { sameName } from "../../base/core/input/names.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { counted } from "../../base/core/text/counted.ts";
import type { BackupRecord } from "../../service/api.ts";
import { connectAsAdmin } from "../connect.ts";
import type { Common } from "../options.ts";
import { progress, show, warn } from "../terminal.ts";
import { checkBackup, readBackup } from "./file.ts";

const BATCH_BYTES = 1_000_000;

/** The file's records in requests, none of which holds two tenants' records. */
async function* batchesOf(path: string): AsyncIterable<BackupRecord[]> {
  let [batch, bytes] = [[] as BackupRecord[], 0];
  for await (const [record, size] of readBackup(path)) {
    const isFull = batch.length === LIMITS.backupRecords || bytes + size > BATCH_BYTES;
    if (batch.length > 0 && (isFull || record.type === "tenant")) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(record);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

export async function restore(path: string, options: Common): Promise<void> {
  progress(`checking ${path}`);
  const { id: backup, lines, whole } = await checkBackup(path);
  const admin = await connectAsAdmin(options);
  const result = {
    restored: [] as string[],
    restored_before: [] as string[],
    skipped: [] as string[],
  };
  const notes: string[] = [];
  /** The tenant whose records are being sent, or none while they are passed over. */
  let tenant: string | undefined;
  let read = 0;
  for await (const records of batchesOf(path)) {
    const [first] = records;
    if (first?.type === "tenant") {
      const isWanted = sameName(options.tenant ?? first.tenant, first.tenant);
      tenant = isWanted && whole.has(first.tenant) ? first.tenant : undefined;
    }
    read += records.length;
    if (tenant === undefined) continue;
    progress(`restoring ${tenant}: ${Math.floor((100 * read) / lines)}% of the file`);
    try {
      const { state } = await admin.restoreTenant({ tenant, backup, records });
      for (const each of records) {
        if (each.type === "damaged")
          notes.push(
            `The backup lacks the ${each.kind} ${each.name} of ${tenant}, which was damaged.`,
          );
      }
      if (state === "restoring") continue;
      result[state].push(tenant);
    } catch (error) {
      if (!(error instanceof MemoryFusionError)) throw error;
      if (error.code === "unavailable") error.message += " Run the restore again to carry on.";
      if (error.code !== "already_exists") throw error;
      result.skipped.push(tenant);
      notes.push(error.message);
    }
    tenant = undefined;
  }
  progress();
  if (options.tenant && Object.values(result).flat().length === 0) {
    throw new Error(`${path} does not hold the tenant ${options.tenant}.`);
  }
  show(result, options.json, () => `Restored ${counted(result.restored.length, "tenant")}.`);
  for (const each of result.restored_before) {
    warn(`The tenant ${each} was restored from this file before, and is left as it is now.`);
  }
  for (const note of notes) warn(note);
  if (notes.length > 0) process.exitCode = 2;
}
