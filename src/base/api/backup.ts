import * as z from "zod";
import { backupRecord, type RecordSchema } from "../core/backup.ts";
import * as field from "../core/input/fields.ts";
import { LIMITS } from "../core/limits.ts";
import { nextCursor, paging } from "./common.ts";
import { operation } from "./operation.ts";

/** The operations for a backup that has these records of the features, beside the base's own. */
export function backupOperations<Member extends RecordSchema>(members: readonly Member[]) {
  const BackupRecord = backupRecord(members);
  return {
    backUpTenant: operation({
      method: "GET",
      path: "/api/tenants/{tenant}/backup",
      summary: "Read a page of a tenant's backup, as `memory-fusion backup` does",
      access: "admin",
      input: z.strictObject({ tenant: field.objectName, cursor: paging.cursor }),
      output: z.object({ records: z.array(BackupRecord), cursor: nextCursor }),
      example: { tenant: "local" },
    }),
    restoreTenant: operation({
      method: "POST",
      path: "/api/tenants/{tenant}/restore",
      summary: "Load the next records of a tenant's backup, as `memory-fusion restore` does",
      access: "admin",
      safeToRetry: true,
      input: z.strictObject({
        tenant: field.objectName,
        backup: field.id.describe("Names the backup, so that only its own restore can carry on."),
        records: field.list(BackupRecord, LIMITS.backupRecords, "records"),
      }),
      output: z.object({ state: z.enum(["restoring", "restored", "restored_before"]) }),
      example: {
        tenant: "south",
        backup: "monday",
        records: [{ type: "tenant", tenant: "south" }],
      },
    }),
  };
}
