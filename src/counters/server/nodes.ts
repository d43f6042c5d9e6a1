import type { Checked } from "../../base/api/operation.ts";
import { fail } from "../../base/core/errors.ts";
import { sameName } from "../../base/core/input/names.ts";
import { fold, quoted } from "../../base/core/text/fold.ts";
import type { Handlers, KeyedCall } from "../../base/server/handler.ts";
import { isTemplate, listMembers, missing, tenantOf } from "../../base/server/members.ts";
import type { Operations } from "../api.ts";
import { emptyView, type NodeSummary, type NodeView } from "../core/decision.ts";
import { defineUnder, refuseDroppedRules } from "../core/declaration.ts";
import { type Definition, define, spellings } from "../core/definition.ts";
import { joinRecords, NO_COUNTS } from "../core/draft.ts";
import { fuse } from "../core/fuse.ts";
import { isSlot, type Mark } from "../core/records/index.ts";
import { type Incoming, readState } from "../core/state.ts";
import { createNode, onNode, putTemplate, templateFor, writerOf } from "./objects.ts";
import { fuseNode } from "./reports.ts";

async function fromTemplate(call: KeyedCall, name: string): Promise<Definition> {
  const template = await templateFor(call, name);
  return template ? { ...template, node: name } : missing("node", name);
}

async function readNode(
  { node, wait }: Checked<Operations["getNode"]>,
  call: KeyedCall,
): Promise<NodeView> {
  if (isTemplate(node)) {
    if (wait > 0) fail("bad_request", "A template never ships. Wait for one of its nodes.");
    const template = await fromTemplate(call, node);
    return (await tenantOf(call).has("node", node)) ? emptyView(template) : missing("node", node);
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
    if (left <= 0) return emptyView(unborn);
    await tenantOf(call).waitFor("node", node, left);
  }
}

/** Changing the rules, revoking, sealing and erasing bear on every dimension of a node. */
function requireEveryDimension({ caller }: KeyedCall): void {
  if (caller.key.basis)
    fail("forbidden", "This bears on every dimension, and this key is limited to some.");
}

/** A month with no usage has no node yet, and must be closed to late events all the same. */
function mark(call: KeyedCall, node: string, mark: Mark): Promise<NodeView> {
  requireEveryDimension(call);
  return onNode(call, node, (stub) => stub.change({ type: "mark", mark, by: writerOf(call) }), {
    create: async () => createNode(call, await fromTemplate(call, node)),
  });
}

function checkMerge(
  { node, from }: Checked<Operations["mergeNode"]>,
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
  if (!incoming.records.every(isSlot)) requireEveryDimension(call);
  const permitted = spellings(basis);
  const beyond = incoming.records.filter(isSlot).find((slot) => !permitted.has(slot.dimension));
  if (beyond) fail("forbidden", `This key may not merge evidence on ${quoted(beyond.dimension)}.`);
}

export const counterHandlers: Handlers<Operations> = {
  fuse,

  async declareNode({ node, create_only, replace, ...rules }, call) {
    requireEveryDimension(call);
    const template = replace || isTemplate(node) ? undefined : await templateFor(call, node);
    const definition = defineUnder(template, node, rules);
    if (replace === false && (await tenantOf(call).has("node", node))) {
      refuseDroppedRules(await readNode({ node, wait: 0 }, call), definition, rules);
    }
    const created = isTemplate(node)
      ? await putTemplate(call, definition, create_only)
      : await createNode(call, definition);
    if (create_only && !created)
      fail("already_exists", `${quoted(node)} already exists, and keeps its rules.`);
    if (isTemplate(node)) return { ...emptyView(definition), created };
    const command = { type: "redefine", definition, by: writerOf(call) } as const;
    const create = (): Promise<boolean> => createNode(call, definition);
    return { ...(await onNode(call, node, (stub) => stub.change(command), { create })), created };
  },

  async listNodes(query, call) {
    const { summaries, ...page } = await listMembers<NodeSummary>(call, "node", query);
    return { nodes: summaries, ...page };
  },

  fuseNode,

  getNode: readNode,

  getNodeLog: ({ node, ...paging }, call) => onNode(call, node, (stub) => stub.log(paging)),

  getNodeDays: ({ node, ...paging }, call) => onNode(call, node, (stub) => stub.days(paging)),

  getNodeState: ({ node, since, cursor, limit }, call) =>
    onNode(call, node, (stub) => stub.state(cursor ?? since, limit)),

  mergeNode(input, call) {
    const { node } = input;
    const incoming = readState(input.state, input);
    checkMerge(input, incoming, call);
    return onNode(call, node, (stub) => stub.merge(incoming, writerOf(call)), {
      async create() {
        // It refuses whatever the new node would, so that a refusal leaves no node.
        joinRecords(NO_COUNTS, incoming.records);
        const { rules } = incoming;
        await createNode(call, rules ? define(node, rules) : await fromTemplate(call, node));
      },
    });
  },

  revokeSource: ({ node, source }, call) =>
    mark(call, node, { kind: "revocation", source: fold(source) }),

  sealNode: ({ node }, call) => mark(call, node, { kind: "seal", floor: true }),

  async deleteNode({ node }, call) {
    requireEveryDimension(call);
    return (await tenantOf(call).remove("node", node)) ? { deleted: node } : missing("node", node);
  },
};
