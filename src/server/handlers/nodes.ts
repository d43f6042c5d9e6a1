import type { FuseCall, Fused, FusionNode, Writer } from "../../../durable/node/node.ts";
import { Turns } from "../../../durable/turns.ts";
import type { Checked } from "../../api/index.ts";
import type { nodeOperations } from "../../api/nodes.ts";
import { type Answer, fail, type Outcome, unwrap } from "../../core/errors.ts";
import { joinSlots } from "../../core/fusion/count.ts";
import { type NodeSummary, type NodeView, viewOf } from "../../core/fusion/decision.ts";
import {
  type Definition,
  define,
  firstDifference,
  refuseOtherRules,
  rulesIn,
  spellings,
} from "../../core/fusion/definition.ts";
import { EMPTY_LEDGER } from "../../core/fusion/draft.ts";
import { fuseReply } from "../../core/fusion/fuse.ts";
import { type Incoming, readState } from "../../core/fusion/state.ts";
import { sameName } from "../../core/input/names.ts";
import { quoted } from "../../core/text/fold.ts";
import type { Handlers, KeyedCall } from "../handler.ts";
import { hashOf } from "../keys.ts";
import { listMembers, missing, onNode, tenantOf } from "../members.ts";

const isTemplate = (name: string): boolean => name.endsWith("*");

function writerOf({ caller: { key, hasWebhooks } }: KeyedCall): Writer {
  const { id: keyId, source, basis, role } = key;
  return { source, basis, mayNameOthers: role === "owner", keyId, hasWebhooks };
}

/** Reports' ids are made from it, so it must be the same on every replica and in every release. */
async function requestIdOf({ request, fromModel }: KeyedCall): Promise<string | undefined> {
  // An MCP client sends the same headers with every call.
  const key = !fromModel && request.headers.get("Idempotency-Key");
  return key ? `key-${(await hashOf(key)).slice(0, 32)}` : undefined;
}

/** So many requests of this size fit in one message, and so do their verdicts. Larger ones go alone. */
const SHARED_REQUESTS = 50;
const SHARED_BYTES = 4_000;
const turns = new Turns<FuseCall, Answer<Fused> | "alone">(SHARED_REQUESTS);

/**
 * A call to an object costs more than counting a report, so under `serve` the small requests of one
 * turn share a call. Cloudflare spreads requests over many isolates, where there is little to share.
 */
async function sendReports(
  { env, request, caller }: KeyedCall,
  node: string,
  stub: DurableObjectStub<FusionNode>,
  call: FuseCall,
): Promise<Answer<Fused>> {
  const bytes = Number(request.headers.get("Content-Length") ?? Number.POSITIVE_INFINITY);
  const shared =
    env.LOCAL_DISK && bytes <= SHARED_BYTES
      ? await turns.join(`${caller.tenantId}/${node}`, call, (calls) => stub.fuseShared(calls))
      : "alone";
  return shared === "alone" ? (await stub.fuse([call]))[0] : shared;
}

async function fromTemplate(call: KeyedCall, name: string): Promise<Definition> {
  const template = unwrap(await tenantOf(call).templateFor(name));
  return template ? { ...template, node: name } : missing("node", name);
}

/** `definitionFor` must refuse whatever the new node would, so that a refusal leaves no node. */
function creating(
  call: KeyedCall,
  definitionFor: () => Promise<Definition>,
): { create(): Promise<Outcome<boolean>> } {
  return { create: async () => tenantOf(call).createNode(await definitionFor()) };
}

async function readNode({ node, wait }: Checked<"getNode">, call: KeyedCall): Promise<NodeView> {
  if (isTemplate(node)) {
    if (wait > 0) fail("bad_request", "A template never ships. Wait for one of its nodes.");
    const template = await fromTemplate(call, node);
    return unwrap(await tenantOf(call).has("node", node))
      ? viewOf(template, [], [])
      : missing("node", node);
  }
  const deadline = Date.now() + wait * 1000;
  let unborn: Definition | undefined;
  for (;;) {
    const found = await onNode(call, node, (stub) => stub.read(deadline - Date.now()), {
      otherwise: () => undefined,
    });
    if (found) return found;
    // A pipeline may start waiting before the first report has made the node.
    unborn ??= wait > 0 ? await fromTemplate(call, node) : missing("node", node);
    const left = deadline - Date.now();
    if (left <= 0) return viewOf(unborn, [], []);
    await tenantOf(call).waitForNode(node, left);
  }
}

/** Changing the rules, revoking, sealing and erasing bear on every dimension of a node. */
function requireEveryDimension({ caller }: KeyedCall): void {
  if (caller.key.basis)
    fail("forbidden", "This bears on every dimension, and this key is limited to some.");
}

function checkMerge(
  { node, from }: Checked<"mergeNode">,
  incoming: Incoming,
  call: KeyedCall,
): void {
  const origin = incoming.node;
  if (origin !== undefined && ![node, from ?? node].some((each) => sameName(each, origin))) {
    const advice = "To merge it all the same, name that node in ?from=.";
    fail("wrong_node", `This state is that of node ${quoted(origin)}. ${advice}`);
  }
  const { basis } = call.caller.key;
  if (!basis) return;
  if (incoming.revoked.length > 0 || incoming.sealed) requireEveryDimension(call);
  const permitted = spellings(basis);
  const beyond = incoming.slots.find((slot) => !permitted.has(slot.dimension));
  if (beyond) fail("forbidden", `This key may not merge evidence on ${quoted(beyond.dimension)}.`);
}

export const nodeHandlers: Handlers<keyof typeof nodeOperations> = {
  async declareNode({ node, create_only, ...rules }, call) {
    requireEveryDimension(call);
    const definition = define(node, rules);
    const tenant = tenantOf(call);
    const created = unwrap(
      await (isTemplate(node)
        ? tenant.putTemplate(definition, create_only)
        : tenant.createNode(definition)),
    );
    if (create_only && !created)
      fail("already_exists", `${quoted(node)} already exists, and keeps its rules.`);
    if (isTemplate(node)) return { ...viewOf(definition, [], []), created };
    return {
      ...(await onNode(call, node, (stub) => stub.redefine(definition, writerOf(call)))),
      created,
    };
  },

  async listNodes(query, call) {
    const { summaries, ...page } = await listMembers<NodeSummary>(call, "node", query);
    return { nodes: summaries, ...page };
  },

  async fuseNode(input, call) {
    const { node, reports, basis } = input;
    const { key } = call.caller;
    const stated = rulesIn(input);
    const by = { ...writerOf(call), requestId: await requestIdOf(call) };
    const { status, verdicts } = await onNode(
      call,
      node,
      (stub) => sendReports(call, node, stub, { stated, reports, by, split: input.in_parts }),
      creating(call, async () => {
        const template = unwrap(await tenantOf(call).templateFor(node));
        // An owner who only restates a template's basis gets the template's other rules too.
        if (template && !firstDifference(template, stated)) return { ...template, node };
        if (basis && key.role === "owner" && !key.basis) return define(node, { ...stated, basis });
        if (template) refuseOtherRules({ ...template, node }, stated);
        return missing("node", node);
      }),
    );
    return fuseReply(status, verdicts);
  },

  getNode: readNode,

  getNodeLog: ({ node, ...paging }, call) => onNode(call, node, (stub) => stub.log(paging)),

  getNodeDays: ({ node, ...paging }, call) => onNode(call, node, (stub) => stub.days(paging)),

  getNodeState: ({ node, since, cursor, limit }, call) =>
    onNode(call, node, (stub) => stub.state(cursor ?? since, limit)),

  mergeNode(input, call) {
    const { node } = input;
    const incoming = readState(input.state, input);
    checkMerge(input, incoming, call);
    return onNode(
      call,
      node,
      (stub) => stub.merge(incoming, writerOf(call)),
      creating(call, async () => {
        joinSlots(EMPTY_LEDGER, incoming.slots, incoming.revoked);
        return incoming.rules ? define(node, incoming.rules) : fromTemplate(call, node);
      }),
    );
  },

  revokeSource({ node, source }, call) {
    requireEveryDimension(call);
    const fromItsTemplate = creating(call, () => fromTemplate(call, node));
    return onNode(call, node, (stub) => stub.revoke(source, writerOf(call)), fromItsTemplate);
  },

  sealNode({ node }, call) {
    requireEveryDimension(call);
    // A month with no usage has no node yet, and must be closed to late events all the same.
    const fromItsTemplate = creating(call, () => fromTemplate(call, node));
    return onNode(call, node, (stub) => stub.seal(writerOf(call)), fromItsTemplate);
  },

  async deleteNode({ node }, call) {
    requireEveryDimension(call);
    return unwrap(await tenantOf(call).remove("node", node))
      ? { deleted: node }
      : missing("node", node);
  },
};
