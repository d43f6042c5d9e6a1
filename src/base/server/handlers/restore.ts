// Loads a tenant's backup. Every record can be loaded twice, so a restore that was cut short is
// simply run again.
import type { TenantEntry } from "../../../../durable/base/directory/directory.ts";
import { stubOf } from "../../../../durable/base/release.ts";
import type { backupOperations } from "../../api/backup.ts";
import type { BaseRecord } from "../../core/backup.ts";
import { eventualOutcome, fail } from "../../core/errors.ts";
import { finishAll } from "../../core/finish.ts";
import { quoted } from "../../core/text/fold.ts";
import type { DurableEnv } from "../env.ts";
import type { Handler } from "../handler.ts";
import { directory, forgetKeysOf } from "../keys.ts";
import { type InTenant, tenantOf } from "../members.ts";

/** `serve` makes this tenant at its first start, so a new service always has it. */
const FIRST_TENANT = "local";

/** The tenant that this backup is loaded into: a new one, or the one that it has begun. */
async function tenantFor(
  env: DurableEnv,
  name: string,
  backup: string,
  first: BaseRecord | undefined,
): Promise<TenantEntry> {
  const tenants = directory(env);
  const begins = first?.type === "tenant";
  const older = begins && !first.exact;
  const found = await eventualOutcome(tenants.find(name));
  if ("error" in found) return fail("already_exists", found.detail);
  const entry = found.value ?? (begins && (await tenants.claim(name, backup, older)));
  if (!entry) return fail("not_found", `The restore of the tenant ${quoted(name)} has not begun.`);
  if (entry.backup === backup) return entry;
  // Nothing is overwritten in a `local` that holds only keys, and those go on working.
  const mayFill = begins && name === FIRST_TENANT && !entry.restoring;
  if (mayFill && (await stubOf(env.TENANTS, entry.id).isUnused())) {
    await tenants.beginRestore(entry.id, backup, older);
    forgetKeysOf(entry.id);
    return { ...entry, backup, restoring: 1 };
  }
  const what = entry.restoring ? "is half restored from another backup" : "exists";
  return fail(
    "already_exists",
    `The tenant ${quoted(entry.name)} ${what}, and is left as it is. To replace it, delete it first.`,
  );
}

async function load(call: InTenant, record: BaseRecord): Promise<void> {
  const { env } = call;
  const tenant = tenantOf(call);
  switch (record.type) {
    case "tenant":
      return tenant.open();
    case "dropped":
    case "damaged":
      return void (await tenant.remove(record.kind, record.name));
    case "deletions":
      return void (await tenant.mergeDeletions(record.deletions));
    case "key":
      if (await directory(env).wasRevoked(record.hash)) return;
      return tenant.addKey(record.hash, record.record);
    case "webhook":
      return tenant.addWebhook(record.webhook);
    case "message":
      return tenant.loadMessage(record.webhook, record.message);
    case "tenant_end": {
      const from = record.ids.map((id, at) => (at === 0 ? { id, region: record.region } : { id }));
      await tenant.noteRestore({ at: Date.now(), from });
      await directory(env).finishRestore(call.caller.tenantId, record.ids);
      return forgetKeysOf(call.caller.tenantId);
    }
  }
}

export const restoreTenant: Handler<ReturnType<typeof backupOperations>["restoreTenant"]> = async (
  { tenant, backup, records },
  { env, kinds },
) => {
  const { id, restoring } = await tenantFor(env, tenant, backup, records[0] as BaseRecord);
  if (!restoring) return { state: "restored_before" };
  const call = { env, caller: { tenantId: id } };
  const loading = new Map<string, Promise<unknown>>();
  for (const record of records) {
    const members = kinds.find((each) =>
      each.records.some(({ shape }) => shape.type.value === record.type),
    );
    const work = (): Promise<unknown> =>
      members ? members.load(call, record) : load(call, record as BaseRecord);
    const lane = members?.laneOf?.(record);
    if (lane === undefined) await finishAll(loading.values()).then(work);
    else loading.set(lane, loading.get(lane)?.then(work) ?? work());
  }
  await finishAll(loading.values());
  return { state: records.some(({ type }) => type === "tenant_end") ? "restored" : "restoring" };
};
