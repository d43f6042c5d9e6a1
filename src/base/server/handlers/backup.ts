// Reads a tenant page by page while it stays in use. Each node and space is taken as it was at one moment.
import { readPatiently } from "../../../../durable/base/damage.ts";
import { stubOf } from "../../../../durable/base/release.ts";
import type { Kind } from "../../../../durable/base/tenant/members.ts";
import type { NextMember } from "../../../../durable/base/tenant/tenant.ts";
import type { NodePart } from "../../../counters/core/backup.ts";
import { toSaved } from "../../../memory/core/space/settings.ts";
import type { BackupRecord } from "../../core/backup.ts";
import { fail, MemoryFusionError, unwrap } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { quoted } from "../../core/text/fold.ts";
import type { Handlers } from "../handler.ts";
import { directory, findTenant, refuseIfRestoring } from "../keys.ts";
import { type InTenant, onNode, onSpace, tenantOf } from "../members.ts";

/** A page ends after so many characters, or calls to objects. */
const PAGE_WEIGHT = 2_000_000;
const PAGE_STEPS = 100;

const SPACE_ROWS = 2_000;

/** How far a backup has got: `name` is the last member that was begun, and `inner` its own cursor. */
interface Place {
  stage: Kind | "keys" | "messages";
  name: string;
  inner?: string | undefined;
}

/** Records of one member, and its cursor if there are more. There are none if it has gone. */
type Piece = { records: BackupRecord[]; inner: string | undefined } | undefined;

const IF_GONE = { otherwise: () => undefined };

async function readNode(call: InTenant, name: string, inner: string | undefined): Promise<Piece> {
  const read = await onNode(call, name, (node) => node.dump(inner), IF_GONE);
  return (
    read && { records: [{ type: "node", name, ...(read.part as NodePart) }], inner: read.cursor }
  );
}

async function readSpace(call: InTenant, name: string, inner: string | undefined): Promise<Piece> {
  const [lineage, cursor] = inner?.split(" ") ?? [];
  const page = await onSpace(
    call,
    name,
    (space) => space.export({ limit: SPACE_ROWS, cursor }),
    IF_GONE,
  );
  if (!page || (lineage ?? page.snapshot.lineage) !== page.snapshot.lineage) return undefined;
  const next = page.cursor === null ? undefined : `${page.snapshot.lineage} ${page.cursor}`;
  return { records: [{ type: "space", name, page: JSON.stringify(page) }], inner: next };
}

/** One damaged file must not cost the backup of the rest. */
async function readMember(
  call: InTenant,
  kind: Kind,
  name: string,
  inner?: string,
): Promise<NonNullable<Piece>> {
  try {
    const read = kind === "node" ? readNode : readSpace;
    const piece = await readPatiently(kind, name, () => read(call, name, inner));
    return piece ?? { records: inner ? [{ type: "dropped", kind, name }] : [], inner: undefined };
  } catch (error) {
    if (!(error instanceof MemoryFusionError) || error.code !== "damaged") throw error;
    return { records: [{ type: "damaged", kind, name }], inner: undefined };
  }
}

/** The next records, and the place after them. */
type Step = [BackupRecord[], Place | undefined];

async function step(call: InTenant, { stage, name, inner }: Place): Promise<Step> {
  const tenant = tenantOf(call);
  if (stage === "keys") {
    const { keys, cursor } = unwrap(await tenant.listKeys({ limit: LIMITS.page, cursor: inner }));
    const records = keys.map((key): BackupRecord => ({ type: "key", ...key }));
    if (cursor !== null) return [records, { stage, name, inner: cursor }];
    for (const webhook of unwrap(await tenant.dumpWebhooks()))
      records.push({ type: "webhook", webhook });
    return [records, { stage: "messages", name }];
  }
  if (stage === "messages") {
    const { messages, cursor } = unwrap(await tenant.dumpMessages(inner));
    const records = messages.map((each): BackupRecord => ({ type: "message", ...each }));
    if (cursor !== null) return [records, { stage, name, inner: cursor }];
    const ids = await directory(call.env).idsOf(call.caller.tenantId);
    return [[...records, { type: "tenant_end", ids }], undefined];
  }
  const member: NextMember | undefined = inner
    ? { name }
    : unwrap(await tenant.memberAfter(stage, name));
  if (!member) return [[], { stage: stage === "node" ? "space" : "keys", name: "" }];
  const place = { stage, name: member.name };
  const { exact, template, settings } = member;
  if (template) return [[{ type: "template", definition: template, exact }], place];
  if (settings)
    return [[{ type: "space_template", name: member.name, exact, ...toSaved(settings) }], place];
  const piece = await readMember(call, stage, member.name, inner);
  return [piece.records.map((record) => ({ ...record, exact })), { ...place, inner: piece.inner }];
}

export const backUpTenant: Handlers["backUpTenant"] = async ({ tenant, cursor }, { env }) => {
  const { id, name, older } = refuseIfRestoring(await findTenant(env, tenant));
  // The cursor holds the tenant's id, since its name may be given to another in the meantime.
  const [begunAs = id, stage = "node", after = "", inner] = cursor?.split("\n") ?? [];
  if (stage !== "node" && stage !== "space" && stage !== "keys" && stage !== "messages")
    fail("bad_request", "cursor is not valid.");
  if (begunAs !== id)
    fail("not_found", `The tenant ${quoted(name)} was deleted during its backup.`);
  // A tenant answers that way while it is being erased, which is no fault of the caller's token.
  const asDeleted = (error: unknown): never => {
    if (!(error instanceof MemoryFusionError) || error.code !== "unauthorized") throw error;
    return fail("not_found", `The tenant ${quoted(name)} is being deleted.`);
  };
  const first = await stubOf(env.TENANTS, id).status();
  if ("error" in first && first.error === "damaged")
    fail("damaged", `The stored data of the tenant ${quoted(name)} is missing.`);

  const records: BackupRecord[] = cursor ? [] : [{ type: "tenant", tenant: name, exact: !older }];
  let place: Place | undefined = { stage, name: after, inner: inner || undefined };
  for (let steps = 0, weight = 0; place && steps < PAGE_STEPS && weight < PAGE_WEIGHT; steps++) {
    const [some, next]: Step = await step({ env, caller: { tenantId: id } }, place).catch(
      asDeleted,
    );
    records.push(...some);
    weight += JSON.stringify(some).length;
    place = next;
  }
  return { records, cursor: place ? [id, place.stage, place.name, place.inner].join("\n") : null };
};
