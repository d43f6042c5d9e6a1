import * as z from "zod";
import * as field from "../../base/core/input/fields.ts";
import { Definition, demandOf, isCounter, spellings } from "./definition.ts";
import type { Tally } from "./draft.ts";

export const Totals = z.object({
  positive: field.numbersByName,
  negative: field.numbersByName,
  value: z.int(),
});
export type Totals = z.output<typeof Totals>;

/** A node's rules, its totals, and the decision that follows from them. */
export const Standing = Definition.extend({
  decision: z.enum(["ship", "wait"]),
  score: z.int().describe("The sum of all counted deltas."),
  coverage_score: z.int().describe("How many dimensions have an accepted report."),
  missing_basis: z.array(z.string()),
  waiting_for: z.array(z.string()).describe("Each rule not yet met, in words."),
  pn_counter: Totals.describe("The counter's slots summed by dimension."),
  remaining: field.numbersByName
    .optional()
    .describe("For each dimension under max_per_basis, how much more it can take."),
});
export type Standing = z.output<typeof Standing>;

/** What a durable node adds to its decision, wherever that is given. */
export const NodeFlags = z.object({
  catching_up: z
    .literal(true)
    .optional()
    .describe("A sync has more pages to come, so the totals may lean either way."),
  sealed: z.literal(true).optional().describe("The node takes no more reports or rules."),
});
export type NodeFlags = z.output<typeof NodeFlags>;

/** A durable node's decision. */
export type NodeStatus = Standing & NodeFlags;

/** A node as it is listed. */
export const NodeSummary = Standing.pick({
  node: true,
  decision: true,
  score: true,
  threshold: true,
  pn_counter: true,
  remaining: true,
}).extend({
  ...NodeFlags.shape,
  cursor: z.string().describe("Where its state ends. It stays the same until the node changes."),
});
export type NodeSummary = z.output<typeof NodeSummary>;

/** A node's totals at the end of a UTC day. */
export const Day = z.object({ date: z.string(), pn_counter: Totals });
export type Day = z.output<typeof Day>;

/** A node as it is read. */
export const NodeView = Standing.extend({
  sources: z.record(z.string(), Totals).describe("Each source's totals by dimension."),
  revoked: z.array(z.string()),
  ...NodeFlags.shape,
  off_basis: z.array(z.string()).describe("Dimensions whose slots are held but not counted."),
});
export type NodeView = z.output<typeof NodeView>;

interface Sum {
  positive: number;
  negative: number;
  covered: boolean;
  supporters: number;
  objectors: string[];
  failures: number;
  failedBy: string[];
}

const SOURCES_NAMED = 20;

function nameSources(sources: string[]): string {
  const named = sources.sort().slice(0, SOURCES_NAMED).join(", ");
  const others = sources.length - SOURCES_NAMED;
  return others > 0 ? `${named} and ${others} more` : named;
}

function totalsOf(sums: (readonly [string, { positive: number; negative: number }])[]): Totals {
  return {
    positive: Object.fromEntries(sums.map(([name, sum]) => [name, sum.positive])),
    negative: Object.fromEntries(sums.map(([name, sum]) => [name, sum.negative])),
    value: sums.reduce((value, [, sum]) => value + (sum.positive - sum.negative), 0),
  };
}

export function netTotals({ positive, negative }: Totals): [dimension: string, net: number][] {
  return Object.entries(positive).map(([name, gain]) => [name, gain - (negative[name] ?? 0)]);
}

/** Whether any rule is stated that can make a counter wait. */
export function hasConditions({ min_per_basis, min_sources, max_against }: Definition): boolean {
  return (min_per_basis ?? min_sources ?? max_against) !== undefined;
}

/** Whether a line of `waiting_for` tells of a failure. The others name something to wait for. */
export function tellsOfFailure(line: string): boolean {
  return line.includes(" failed (");
}

function hasFailed(definition: Definition, dimension: string, sum: Sum): boolean {
  return sum.failures > 0 && sum.negative > (demandOf(definition.max_against, dimension) ?? 0);
}

function shortfalls(definition: Definition, dimension: string, sum: Sum, floor: boolean): string[] {
  const unmet = sum.covered ? [] : [`a report on ${dimension}`];
  const net = sum.positive - sum.negative;
  const least =
    demandOf(definition.min_per_basis, dimension) ?? (floor && sum.covered ? 1 : undefined);
  if (least !== undefined && net < least) {
    unmet.push(`a total of ${least} on ${dimension} (now ${net})`);
  }
  const sources = demandOf(definition.min_sources, dimension) ?? 0;
  if (sum.supporters < sources) {
    const noun = sources === 1 ? "source" : "sources";
    unmet.push(`${sources} ${noun} in favour on ${dimension} (now ${sum.supporters})`);
  }
  return unmet;
}

function unmetRules(definition: Definition, dimension: string, sum: Sum, floor: boolean): string[] {
  const unmet = hasFailed(definition, dimension, sum)
    ? [`${dimension} failed (${nameSources(sum.failedBy)})`]
    : shortfalls(definition, dimension, sum, floor);
  const most = demandOf(definition.max_against, dimension);
  const isAllSaid = most === 0 && sum.negative === sum.failures;
  if (most !== undefined && sum.negative > most && !isAllSaid) {
    const wanted = most === 0 ? "no objection" : `at most ${most} against`;
    unmet.push(
      `${wanted} on ${dimension} (now ${sum.negative}, from ${nameSources(sum.objectors)})`,
    );
  }
  return unmet;
}

function remainingOf(
  definition: Definition,
  sums: (readonly [string, Sum])[],
): Standing["remaining"] {
  const rooms = sums.flatMap(([dimension, { positive, negative }]) => {
    const quota = demandOf(definition.max_per_basis, dimension);
    return quota === undefined ? [] : [[dimension, Math.max(0, quota - (positive - negative))]];
  });
  return Object.fromEntries(rooms);
}

/**
 * Decides from the tallies of sources that are not revoked. Those off the basis are passed over.
 * The floor is a gate's rule that each dimension must reach 1, so that no surplus hides a failure.
 */
export function decide(definition: Definition, tallies: readonly Tally[], floor = true): Standing {
  const byDimension = new Map<string, Sum>();
  const sums = [...spellings(definition.basis)].map(([folded, dimension]) => {
    const sum: Sum = {
      positive: 0,
      negative: 0,
      covered: false,
      supporters: 0,
      objectors: [],
      failures: 0,
      failedBy: [],
    };
    byDimension.set(folded, sum);
    return [dimension, sum] as const;
  });
  for (const tally of tallies) {
    const sum = byDimension.get(tally.dimension);
    if (!sum) continue;
    sum.positive += tally.positive;
    sum.negative += tally.negative;
    sum.covered = true;
    if (tally.positive > tally.negative) sum.supporters++;
    if (tally.negative > 0) sum.objectors.push(tally.spelling);
    sum.failures += tally.failures;
    if (tally.failures > 0) sum.failedBy.push(tally.spelling);
  }

  const totals = totalsOf(sums);
  const missing = sums.filter(([, sum]) => !sum.covered).map(([dimension]) => dimension);
  const hasFloor = floor && !isCounter(definition);
  const unmet = sums.flatMap(([dimension, sum]) =>
    unmetRules(definition, dimension, sum, hasFloor),
  );
  // Beside a failure, the score says nothing that a reader needs.
  const anyFailed = sums.some(([dimension, sum]) => hasFailed(definition, dimension, sum));
  if (totals.value < definition.threshold && !anyFailed) {
    unmet.unshift(`a score of ${definition.threshold} (now ${totals.value})`);
  }
  return {
    ...definition,
    decision: unmet.length === 0 ? "ship" : "wait",
    score: totals.value,
    coverage_score: sums.length - missing.length,
    missing_basis: missing,
    waiting_for: unmet,
    pn_counter: totals,
    ...(definition.max_per_basis !== undefined && { remaining: remainingOf(definition, sums) }),
  };
}

/** Each source's totals, on the dimensions of the basis that it has reported on. */
export function totalsBySource(basis: string[], tallies: readonly Tally[]): Record<string, Totals> {
  const declared = spellings(basis);
  const sources = new Map<string, { spelling: string; sums: [string, Tally][] }>();
  for (const tally of tallies) {
    const dimension = declared.get(tally.dimension);
    if (dimension === undefined) continue;
    const source = sources.get(tally.source) ?? { spelling: tally.spelling, sums: [] };
    if (tally.spelling !== tally.source) source.spelling = tally.spelling;
    source.sums.push([dimension, tally]);
    sources.set(tally.source, source);
  }
  return Object.fromEntries(
    [...sources.values()].map((each) => [each.spelling, totalsOf(each.sums)]),
  );
}

/** The dimensions on which evidence is held but not counted. */
export function offBasis(basis: string[], tallies: readonly Tally[]): string[] {
  const declared = spellings(basis);
  const dimensions = new Set(tallies.map((tally) => tally.dimension));
  return [...dimensions].filter((dimension) => !declared.has(dimension));
}

export function viewOf(standing: Standing, tallies: Tally[], revoked: string[]): NodeView {
  return {
    ...standing,
    sources: totalsBySource(standing.basis, tallies),
    revoked,
    off_basis: offBasis(standing.basis, tallies),
  };
}

/** A template, or a node that it has yet to make. */
export function emptyView(definition: Definition): NodeView {
  return viewOf(decide(definition, []), [], []);
}
