// Reports on their way to a durable node.
import pLimit from "p-limit";
import type { Fused } from "../../../durable/counters/node.ts";
import type { Checked } from "../../base/api/operation.ts";
import { fail, MemoryFusionError } from "../../base/core/errors.ts";
import { quoted } from "../../base/core/text/fold.ts";
import { requireName } from "../../base/server/dispatch.ts";
import { asRefusal } from "../../base/server/failure.ts";
import type { Handler, KeyedCall } from "../../base/server/handler.ts";
import { idempotencyKeyOf } from "../../base/server/idempotency.ts";
import { hashOf } from "../../base/server/keys.ts";
import { missing } from "../../base/server/members.ts";
import type { Operations } from "../api.ts";
import { byNode, type NodeOutcome, NodesRefusedError, outcomeOfNode } from "../core/batch.ts";
import { firstDifference, type Rules, refuseOtherRules, rulesIn } from "../core/definition.ts";
import { fuseReply, sorted } from "../core/fuse.ts";
import type { Sender } from "../core/gate.ts";
import type { Seed } from "../core/ledger.ts";
import { ReportsRefusedError, refusalOf } from "../core/refusal.ts";
import { absent, gistOf, lacksId, misnamedId } from "../core/report.ts";
import { declaredSeed } from "../core/template.ts";
import { createNode, onNode, seedFor, siteFor, writerOf } from "./objects.ts";

/** How many of a request's nodes are called side by side. */
const SIDE_BY_SIDE = 32;

/** Reports' ids are made from it, so it must be the same on every replica and in every release. */
async function requestOf(
  input: Pick<Checked<Operations["fuseNode"]>, "reports"> & Record<string, unknown>,
  call: KeyedCall,
): Promise<Sender["request"]> {
  const key = idempotencyKeyOf(call);
  if (key) {
    const [id, digest] = await Promise.all([hashOf(key), hashOf(gistOf(input.reports))]);
    return { id: `key-${id.slice(0, 32)}`, digest: 1 + Number.parseInt(digest.slice(0, 12), 16) };
  }
  const stray = absent(input.id) ? misnamedId(input) : "id";
  if (!stray || !input.reports.some(lacksId)) return undefined;
  const advice = "Give each report its id, or send this as the header Idempotency-Key.";
  return fail("bad_request", `${quoted(stray)} is not read beside reports. ${advice}`);
}

/** What a node starts from that its first report makes. It refuses whatever rules the new node would. */
async function firstSeed(call: KeyedCall, node: string, stated: Partial<Rules>): Promise<Seed> {
  const { role, basis: limited } = call.caller.key;
  const { basis } = stated;
  const under = await seedFor(call, node);
  const declares =
    basis && role === "owner" && !limited && (!under || firstDifference(under.definition, stated));
  const seed = declares
    ? declaredSeed(under, node, { ...stated, basis }, siteFor(call))
    : (under ?? missing("node", node));
  refuseOtherRules(seed.definition, stated);
  return seed;
}

/** It throws if the node refuses the request. */
async function count(input: Checked<Operations["fuseNode"]>, call: KeyedCall): Promise<Fused> {
  const { node, reports, spent, in_parts: split } = input;
  const stated = rulesIn(input);
  const by = { ...writerOf(call), request: await requestOf(input, call) };
  const fused = await onNode(
    call,
    node,
    (stub) => stub.fuse({ type: "fuse", stated, reports, spent, by, split }),
    {
      create: async () => createNode(call, await firstSeed(call, node, stated)),
      fromTemplate: Object.keys(stated).length === 0,
    },
  );
  const refusal = refusalOf(fused.status, fused.receipts, fused.retryAfter);
  if (refusal) throw refusal;
  return fused;
}

export const fuseNode: Handler<Operations["fuseNode"]> = async (input, call) => {
  const { status, receipts } = await count(input, call);
  return fuseReply(status, receipts);
};

export const fuseNodes: Handler<Operations["fuseNodes"]> = async ({ reports, spent }, call) => {
  const send = async ([node, own]: [string, unknown[]]): Promise<NodeOutcome> => {
    try {
      requireName(call.caller.key.nodes, "node", node);
      const { status, receipts } = await count({ node, reports: own, spent }, call);
      return outcomeOfNode(node, { ...status, ...sorted(receipts) });
    } catch (error) {
      const refusal =
        error instanceof MemoryFusionError ? error : asRefusal(error, { ...call.log });
      return outcomeOfNode(
        node,
        refusal instanceof ReportsRefusedError ? refusal.reply : undefined,
        refusal,
      );
    }
  };
  const nodes = await pLimit(SIDE_BY_SIDE).map(byNode(reports), send);
  if (nodes.some(({ error }) => error)) throw new NodesRefusedError(nodes);
  return { nodes };
};
