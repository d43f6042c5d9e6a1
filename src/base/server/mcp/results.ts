// Replies cut down to what a model needs, since each token of a result costs it.

import { conflictId } from "../../../memory/core/space/ids.ts";
import type { DatedMemory } from "../../../memory/core/space/memory.ts";
import type { Output } from "../../../service/api.ts";

export type Result = Record<string, unknown>;

const unlessEmpty = <T>(list: T[] | undefined): T[] | undefined =>
  list?.length ? list : undefined;

function brief(memory: DatedMemory): Result {
  const { id, unit, store, status, confidence, version, observed_at, conflicts_with } = memory;
  const conflicts = unlessEmpty(conflicts_with.map((rival) => conflictId(id, rival)));
  return {
    id,
    heading: memory.heading,
    unit,
    topic: memory.topic,
    store,
    status,
    confidence,
    version,
    observed_at: observed_at?.slice(0, 10),
    valid_from: memory.valid_from?.slice(0, 10),
    valid_until: memory.valid_until?.slice(0, 10),
    conflicts,
  };
}

const NOTHING_FOUND =
  "Nothing was found. Try other words that the memory itself might hold, or call context to read what is known.";

export function recalled({ memories, notices }: Output<"listMemories">, { query }: Result): Result {
  return {
    memories: memories.map(brief),
    hint: query && memories.length === 0 ? NOTHING_FOUND : undefined,
    notices,
  };
}

export function remembered(reply: Output<"ingest">): Result {
  return {
    ingestion_summary: reply.ingestion_summary,
    memories: reply.updated_memory_graph.nodes.map(brief),
    related: unlessEmpty(reply.related),
    ignored: unlessEmpty(reply.ignored),
    notices: unlessEmpty(reply.notices),
    change: reply.change,
  };
}

export function edited({
  memory,
  cascade_effects,
  notices,
  change,
}: Output<"correctMemory">): Result {
  const rest = {
    cascade_effects: unlessEmpty(cascade_effects),
    notices: unlessEmpty(notices),
    change,
  };
  return { memory: memory && brief(memory), ...rest };
}

export function settled(reply: Output<"resolveConflict">): Result {
  return {
    ...edited({ ...reply, memory: null }),
    memory: undefined,
    old: brief(reply.old),
    new: brief(reply.new),
  };
}

export function decided(reply: Output<"fuseNode"> | Output<"getNode">): Result {
  const { node, basis, decision, score, threshold, missing_basis, waiting_for, pn_counter } = reply;
  const receipts = "accepted" in reply && {
    accepted_count: reply.accepted.length,
    ignored: reply.ignored,
  };
  return {
    node,
    basis,
    decision,
    catching_up: reply.catching_up,
    sealed: reply.sealed,
    score,
    threshold,
    missing_basis,
    waiting_for,
    pn_counter,
    remaining: reply.remaining,
    ...receipts,
  };
}
