// How a case is scored. The tests and `npm run eval` share it.

import { metabolize } from "../../src/memory/core/metabolism/metabolize.ts";
import { NodeGraph } from "../../src/memory/core/metabolism/node-graph.ts";
import type { Reader } from "../../src/memory/core/metabolism/reader.ts";
import { reconcile } from "../../src/memory/core/metabolism/reconcile.ts";
import type { Report } from "../../src/memory/core/metabolism/reply.ts";
import { atOnce } from "../../src/memory/core/metabolism/slices.ts";

export interface Update {
  kind?: string;
  old: string;
  new: string;
  expect: "replaces" | "repeats" | "keeps";
  /** Other memories, much like `old` or `new`, that the new text leaves true. */
  bystanders?: string[];
}

export type Result = "retired" | "flagged" | "repeated" | "kept";

/** Fixed, so that a figure does not depend on the day on which it is measured. */
const now = Date.parse("2026-12-01T12:00:00Z");

export interface Pair extends Pick<Update, "old" | "new"> {
  expect: Update["expect"] | "bystanders";
}

export const EXPECTED_RESULT: Record<Pair["expect"], Result> = {
  replaces: "retired",
  repeats: "repeated",
  keeps: "kept",
  bystanders: "kept",
};

/** An update, and each of its bystanders as a pair of its own. */
export function pairsOf({ bystanders = [], ...update }: Update): Pair[] {
  return [
    update,
    ...bystanders.map((old) => ({ old, new: update.new, expect: "bystanders" as const })),
  ];
}

/** What became of the old memory, and the rules that were applied to it. */
export function explainUpdate(
  reader: Reader,
  update: Pick<Update, "old" | "new">,
): { result: Result; reasons: string[] } {
  const existing_memory_json = { nodes: [{ id: "old", unit: update.old }] };
  const reply = atOnce(
    metabolize(reader, { existing_memory_json, new_information: update.new }, { now }),
  );
  const { nodes } = reply.updated_memory_graph;
  const reasons = reasonsIn(reply);
  if (nodes[0]?.status !== "ACTIVE") return { result: "retired", reasons };
  if (reply.metabolism_health.pending_conflicts > 0) return { result: "flagged", reasons };
  const duplicate = reply.immune_events.some(({ type }) => type === "duplicate");
  return { result: nodes.length === 1 && duplicate ? "repeated" : "kept", reasons };
}

export function scoreUpdate(reader: Reader, update: Pick<Update, "old" | "new">): Result {
  return explainUpdate(reader, update).result;
}

function reasonsIn({ immune_events, cascade_effects }: Report): string[] {
  const events = immune_events.flatMap(({ type, rule, description }) =>
    rule ? `${type} by the rule ${rule}: ${description}` : [],
  );
  return [...events, ...cascade_effects];
}

export interface ConversationScore {
  /** Each retired memory, with what replaced it. */
  retired: string[];
  turnsThatRetired: number;
  /** Memories that are in conflict at the end. Each side counts. */
  inConflict: number;
  reasons: string[];
}

/** Ingests what one person said, turn by turn, into one graph. */
export function scoreConversation(reader: Reader, turns: string[]): ConversationScore {
  const graph = new NodeGraph(reader, []);
  const reasons = [];
  let turnsThatRetired = 0;
  for (const turn of turns) {
    const options = { now, source: "agent", mayCorrect: () => true };
    const { changes, report } = atOnce(
      reconcile(
        reader,
        graph,
        [...reader.extract(turn, now)].flatMap(({ facts }) => facts),
        options,
      ),
    );
    graph.save(changes);
    if (changes.some(({ after }) => after.status !== "ACTIVE")) turnsThatRetired++;
    reasons.push(...reasonsIn(report));
  }
  const retired = graph.memories
    .filter(({ status }) => status !== "ACTIVE")
    .map(({ unit, replaced_by = "" }) => `${unit} => ${graph.get(replaced_by)?.unit}`);
  const inConflict = graph.memories.filter((memory) => memory.conflicts_with.length > 0).length;
  return { retired, turnsThatRetired, inConflict, reasons };
}
