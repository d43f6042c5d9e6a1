// Loads a tenant's backup. Every record can be loaded twice, so a restore that was cut short is
// simply run again.
import type { TenantEntry } from "../../../../durable/base/directory/directory.ts";
import { stubOf } from "../../../../durable/base/release.ts";
import { fromSaved } from "../../../memory/core/space/settings.ts";
import type { BackupRecord } from "../../core/backup.ts";
import { fail, unwrap } from "../../core/errors.ts";
import { quoted } from "../../core/text/fold.ts";
import type { DurableEnv } from "../env.ts";
import type { Handlers } from "../handler.ts";
import { directory, forgetKeysOf } from "../keys.ts";
import { type InTenant, onNode, onSpace, tenantOf } from "../members.ts";

/** `serve` makes this tenant at its first start, so a new service always has it. */
const FIRST_TENANT = "local";

/** The tenant that this backup is loaded into: a new one, or the one that it has begun. */
async function tenantFor(
  env: DurableEnv,
  name: string,
  backup: string,
  first: BackupRecord | undefined,
): Promise<TenantEntry> {
  const tenants = directory(env);
  const begins = first?.type === "tenant";
  const older = begins && !first.exact;
  const found = await tenants.find(name);
  if ("error" in found) return fail("already_exists", found.detail);
  const entry = found.value ?? (begins && unwrap(await tenants.claim(name, backup, older)));
  if (!entry) return fail("not_found", `The restore of the tenant ${quoted(name)} has not begun.`);
  if (entry.backup === backup) return entry;
  // Nothing is overwritten in a `local` that holds only keys, and those go on working.
  const mayFill = begins && name === FIRST_TENANT && !entry.restoring;
  if (mayFill && unwrap(await stubOf(env.TENANTS, entry.id).isUnused())) {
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

async function load(call: InTenant, record: BackupRecord): Promise<void> {
  const { env } = call;
  const tenant = tenantOf(call);
  switch (record.type) {
    case "tenant":
      return tenant.open();
    case "template":
      unwrap(await tenant.expect("node", record.definition.node, !record.exact));
      return void unwrap(await tenant.putTemplate(record.definition));
    case "space_template":
      unwrap(await tenant.expect("space", record.name, !record.exact));
      return unwrap(await tenant.loadSpaceTemplate(record.name, fromSaved(record)));
    case "node": {
      const { name, part } = record;
      // An older node's rules may spell its name otherwise than its tenant does.
      const definition = record.definition && { ...record.definition, node: name };
      if (part === 0 && definition) {
        unwrap(await tenant.expect("node", name, !record.exact));
        unwrap(await tenant.createNode(definition));
      }
      return onNode(call, name, (node) => node.load({ ...record, definition }));
    }
    case "space": {
      const { name } = record;
      const { readImport } = await import("../../../memory/core/space/import.ts");
      const file = readImport(record.page, name);
      if (!("pages" in file) || file.skipped.length > 0) {
        fail("bad_request", `The backup of the space ${quoted(name)} cannot be read.`);
      }
      unwrap(await tenant.expect("space", name, !record.exact));
      unwrap(await tenant.prepareSpace(name));
      return onSpace(call, name, (space) => space.load(file));
    }
    case "dropped":
    case "damaged":
      return void unwrap(await tenant.remove(record.kind, record.name));
    case "key":
      if (await directory(env).wasRevoked(record.hash)) return;
      return unwrap(await tenant.addKey(record.hash, record.record));
    case "webhook":
      return unwrap(await tenant.addWebhook(record.webhook));
    case "message":
      return unwrap(await tenant.loadMessage(record.webhook, record.message));
    case "tenant_end":
      await directory(env).finishRestore(call.caller.tenantId, record.ids);
      return forgetKeysOf(call.caller.tenantId);
  }
}

export const restoreTenant: Handlers["restoreTenant"] = async (
  { tenant, backup, records },
  { env },
) => {
  const { id, restoring } = await tenantFor(env, tenant, backup, records[0]);
  if (!restoring) return { state: "restored_before" };
  for (const record of records) await load({ env, caller: { tenantId: id } }, record);
  return { state: records.some(({ type }) => type === "tenant_end") ? "restored" : "restoring" };
};
