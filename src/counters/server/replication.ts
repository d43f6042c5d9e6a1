// States and deletions on their way between replicas.
import type { Checked } from "../../base/api/operation.ts";
import { digestOf } from "../../base/core/digest.ts";
import { fail, unlessRefused } from "../../base/core/errors.ts";
import { matchesAny, sameName } from "../../base/core/input/names.ts";
import { quoted } from "../../base/core/text/fold.ts";
import type { Handlers, KeyedCall } from "../../base/server/handler.ts";
import { isTemplate, missing, tenantOf } from "../../base/server/members.ts";
import type { Operations } from "../api.ts";
import { define, spellings } from "../core/definition.ts";
import { joinRecords, NO_COUNTS } from "../core/draft.ts";
import { emptyLedger, type Seed } from "../core/ledger.ts";
import { type MergeReply, mergeReply } from "../core/merge.ts";
import { isSlot, type Mark } from "../core/records/index.ts";
import { inherited, joinCharters, type Overruled } from "../core/revision.ts";
import { charterIn, type Incoming, readState, stateOf } from "../core/state.ts";
import { freshSeed, withMarks } from "../core/template.ts";
import {
  changeTemplate,
  createNode,
  onNode,
  requireEveryDimension,
  requireSeed,
  seedFor,
  siteFor,
  templateNamed,
  writerOf,
} from "./objects.ts";

async function takeOver(call: KeyedCall, incoming: Incoming): Promise<Incoming> {
  const [heard, site] = [incoming.revision, siteFor(call)];
  const restore = heard && heard.home.id !== site.id && (await tenantOf(call).lastRestore());
  const revision = restore && inherited(heard, site, restore);
  return revision ? { ...incoming, revision, isTakenOver: true } : incoming;
}

/** The state, with only what this request may do with it. */
async function permitted(
  { node, from, ...input }: Checked<Operations["mergeNode"]>,
  call: KeyedCall,
): Promise<Incoming> {
  const incoming = readState(input.state, input);
  const origin = incoming.node;
  if (origin !== undefined && ![node, from ?? node].some((each) => sameName(each, origin))) {
    const advice = "To merge it all the same, name that node in ?from=.";
    fail("wrong_node", `This state is that of node ${quoted(origin)}. ${advice}`);
  }
  const { basis, role } = call.caller.key;
  if (basis) {
    if (isTemplate(node) || !incoming.records.every(isSlot)) requireEveryDimension(call);
    const own = spellings(basis);
    const beyond = incoming.records.filter(isSlot).find((slot) => !own.has(slot.dimension));
    if (beyond)
      fail("forbidden", `This key may not merge evidence on ${quoted(beyond.dimension)}.`);
  }
  if (from === undefined)
    return basis ? { ...incoming, keepsRules: true } : takeOver(call, incoming);
  // Only an owner brings back what was deleted.
  const isRecovery = role === "owner" || (origin !== undefined && !sameName(origin, node));
  return {
    ...incoming,
    revision: undefined,
    keepsRules: Boolean(basis),
    generation: isRecovery ? undefined : incoming.generation,
  };
}

/** Refuses the state of a generation that has ended. A later one's ends the node or template that is here. */
async function meetGeneration(
  call: KeyedCall,
  node: string,
  generation: number | undefined,
): Promise<void> {
  if (generation === undefined) return;
  const own = await tenantOf(call).generationOf(node);
  if (generation < own) {
    const advice = "To recover it on purpose, an owner merges it with ?from= and its name.";
    fail("deleted", `This state is from before ${quoted(node)} was deleted. ${advice}`);
  }
  if (generation === own) return;
  requireEveryDimension(call);
  await tenantOf(call).mergeDeletions([{ digest: digestOf(node), generation }], node);
}

/**
 * What a merge makes a missing node from. If the merge may not change rules, those that it brings get
 * the version 0, so that they and their home lose to any that were declared.
 */
async function seedOf(
  call: KeyedCall,
  node: string,
  { rules, revision, keepsRules }: Incoming,
): Promise<Seed> {
  if (!rules) return isTemplate(node) ? missing("node", node) : requireSeed(call, node);
  const fresh = freshSeed(define(node, rules), siteFor(call));
  if (revision && !keepsRules) return { ...fresh, revision };
  const under = await seedFor(call, node);
  // A limited key must not free a node of its template's limits.
  if (under && keepsRules) return under;
  const { home } = revision ?? (under ?? fresh).revision;
  return { ...fresh, revision: { ...fresh.revision, home, version: 0 } };
}

async function mergeTemplate(
  call: KeyedCall,
  name: string,
  incoming: Incoming,
): Promise<MergeReply> {
  if (incoming.records.some(isSlot)) fail("bad_request", "A template holds no reports.");
  await meetGeneration(call, name, incoming.generation);
  const [first, heard] = [await seedOf(call, name, incoming), charterIn(incoming)];
  let overruled: Overruled = {};
  const { before, template, cursor } = await changeTemplate(
    call,
    name,
    ({ template = first, generation }) => {
      if (generation !== (incoming.generation ?? generation))
        fail("deleted", `The template ${quoted(name)} was deleted meanwhile.`);
      const [charter, lost] = heard ? joinCharters(template, heard) : [template, {}];
      overruled = lost;
      return withMarks({ ...template, ...charter }, incoming.records as Mark[]);
    },
  );
  const ledger = emptyLedger(template, siteFor(call));
  const learned = { from: before.cursor, to: cursor };
  const reply = mergeReply(ledger, { head: ledger, overruled }, incoming, learned, Date.now());
  return { ...reply, changed: Number(before.cursor !== cursor) };
}

/** A digest says nothing of its name, so a key that is limited to some names must give one. */
function requireReach(call: KeyedCall, node: string | undefined): void {
  const { nodes } = call.caller.key;
  if (node === undefined ? nodes && !nodes.includes("*") : !matchesAny(nodes, node))
    fail("forbidden", "This key is limited to some nodes, and must name one of them as node.");
}

/** It changes whenever the list of deletions may have gone back in time. */
const listOf = ({ env, caller }: KeyedCall): string =>
  `${caller.tenantId}${env.REPLICA_EPOCH ?? ""}`;

type Replicating = "getNodeState" | "mergeNode" | "listDeletions" | "mergeDeletions";

export const replicationHandlers: Handlers<Pick<Operations, Replicating>> = {
  async getNodeState({ node, since, cursor, limit }, call) {
    if (!isTemplate(node)) return onNode(call, node, (stub) => stub.state(cursor ?? since, limit));
    const stored = await templateNamed(call, node);
    const ledger = emptyLedger(stored.template ?? missing("node", node), siteFor(call));
    const page = { cursor: stored.cursor as string, more: false };
    return stateOf({ ...ledger, generation: stored.generation }, [], page, Date.now());
  },

  async mergeNode(input, call) {
    const { node } = input;
    const incoming = await permitted(input, call);
    if (isTemplate(node)) return mergeTemplate(call, node, incoming);
    let isNew = false;
    const merge = (): Promise<MergeReply> =>
      onNode(call, node, (stub) => stub.merge(incoming, writerOf(call)), {
        async create() {
          // It refuses whatever the new node would, so that a refusal leaves no node.
          joinRecords(NO_COUNTS, incoming.records);
          isNew = await createNode(call, await seedOf(call, node, incoming), incoming.generation);
        },
      });
    const reply: MergeReply =
      (await unlessRefused("deleted", merge())) ??
      (await meetGeneration(call, node, incoming.generation).then(merge));
    const isWhole = incoming.rules && incoming.revision && !incoming.keepsRules && !incoming.more;
    const isCopy = isNew && isWhole && reply.learned.from === null && !reply.answers;
    return isCopy ? { ...reply, copied_to: siteFor(call) } : reply;
  },

  async listDeletions({ node, cursor = "" }, call) {
    requireReach(call, node);
    const replica = listOf(call);
    if (node !== undefined) {
      const generation = await tenantOf(call).generationOf(node);
      const deletions = generation > 0 ? [{ digest: digestOf(node), generation }] : [];
      return { deletions, replica, cursor: `${replica}.0`, more: false };
    }
    const [, list, after] = /^(.*)\.(\d{1,15})$/s.exec(cursor) ?? [];
    const { deletions, position, more } = await tenantOf(call).deletionsAfter(
      list === replica ? Number(after) : 0,
    );
    return { deletions, replica, cursor: `${replica}.${position}`, more };
  },

  async mergeDeletions({ node, deletions }, call) {
    requireEveryDimension(call);
    requireReach(call, node);
    if (node !== undefined && deletions.some(({ digest }) => digest !== digestOf(node)))
      fail("bad_request", `deletions has one that is not of ${quoted(node)}.`);
    return { deleted: await tenantOf(call).mergeDeletions(deletions, node), replica: listOf(call) };
  },
};
