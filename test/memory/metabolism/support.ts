import { parseInput } from "../../../src/base/core/input/parse.ts";
import { english } from "../../../src/memory/core/english/reader.ts";
import { withDefaults } from "../../../src/memory/core/metabolism/defaults.ts";
import type { Fact, GivenFact, Memory } from "../../../src/memory/core/metabolism/memory.ts";
import { extract, metabolize } from "../../../src/memory/core/metabolism/metabolize.ts";
import { NodeGraph, readNodes } from "../../../src/memory/core/metabolism/node-graph.ts";
import type { Node } from "../../../src/memory/core/metabolism/nodes.ts";
import { type Plan, reconcile } from "../../../src/memory/core/metabolism/reconcile.ts";
import type { MetabolizeReply } from "../../../src/memory/core/metabolism/reply.ts";
import { MetabolizeRequest } from "../../../src/memory/core/metabolism/request.ts";
import { atOnce } from "../../../src/memory/core/metabolism/slices.ts";
import type { ReconcileOptions } from "../../../src/memory/core/metabolism/steps.ts";

export const reader = await english.load();
export const NOW = Date.parse("2026-05-06T12:00:00Z");
export const DAY = 86_400_000;

/** A call as the route makes it: checked, then digested. */
export function call(request: object): MetabolizeReply {
  return atOnce(metabolize(reader, parseInput(MetabolizeRequest, request), { now: NOW }));
}

/** Ingests texts one call after another, each with the graph that the last one returned. */
export function tell(...texts: string[]): Memory[] {
  let nodes: Memory[] = [];
  for (const new_information of texts) {
    nodes = call({ existing_memory_json: { nodes }, new_information }).updated_memory_graph.nodes;
  }
  return nodes;
}

export function activeUnits(memories: readonly Memory[]): string[] {
  return memories.filter(({ status }) => status === "ACTIVE").map(({ unit }) => unit);
}

/** Nodes get the ids m1, m2 and so on. */
export function graphOf(...nodes: (string | Node)[]): NodeGraph {
  const given = nodes.map((node, at) => ({
    id: `m${at + 1}`,
    ...(typeof node === "string" ? { unit: node } : node),
  }));
  return new NodeGraph(reader, readNodes(reader, given, "nodes"));
}

export const complete = (given: GivenFact): Fact => withDefaults(given, reader);

/** Reconciles facts as a space does, and saves the plan. */
export function ingest(
  graph: NodeGraph,
  facts: (string | GivenFact)[],
  options: Partial<ReconcileOptions> = {},
): Plan {
  const given = facts.map((fact) => (typeof fact === "string" ? { unit: fact } : fact));
  const plan = atOnce(
    reconcile(reader, graph, given.map(complete), {
      now: NOW,
      source: "assistant",
      mayCorrect: () => true,
      ...options,
    }),
  );
  graph.save(plan.changes);
  return plan;
}

export const eventsOf = ({ report }: Plan): string[] =>
  report.immune_events.map(({ type }) => type);

export const readingOf = (text: string, at: number) =>
  atOnce(extract(reader, { new_information: text }, at));
