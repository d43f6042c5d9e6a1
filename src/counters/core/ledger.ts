// What one replica of a node knows, and the views that follow from it.
import {
  decide,
  type NodeFlags,
  type NodeStatus,
  type NodeSummary,
  type NodeView,
  offBasis,
  type Standing,
  totalsBySource,
} from "./decision.ts";
import type { Definition } from "./definition.ts";
import { type Change, type Counts, type Tally, tallyKey } from "./draft.ts";
import type { NodeEvent } from "./events.ts";
import { type Hold, isHeld, type Runs } from "./holds.ts";
import type { LogEntry } from "./log.ts";
import type { Receipt } from "./receipt.ts";
import type { Marks } from "./records/index.ts";

/** The part of a ledger that a plan replaces. */
export interface Head {
  definition: Definition;
  marks: Marks;
  standing: Standing;
  hold: Hold | undefined;
}

export interface Ledger extends Counts, Head {
  replica: string;
  /** How many entries the log has gained since the seal. */
  loggedSinceSeal(): number;
  runs(): Runs;
}

/** What a command does to a ledger. */
export interface Plan {
  head: Head;
  /** The records and tallies to save. With any change, even an empty one, the node's cursor moves. */
  change?: Change | undefined;
  /** The time under which the change is entered in the daily totals. */
  day?: number | undefined;
  runs?: Runs | undefined;
  entry?: LogEntry | undefined;
  events?: NodeEvent[] | undefined;
  receipts?: Receipt[] | undefined;
}

export const isSealed = ({ marks }: Pick<Head, "marks">): boolean => marks.seal.size > 0;

/** The tallies of the sources that are not revoked, with the changed ones in their places. */
export function countedTallies(
  { tallies, marks }: Omit<Counts, "held">,
  changed: readonly Tally[] = [],
): Tally[] {
  const newer = new Map(changed.map((tally) => [tallyKey(tally), tally]));
  const all: Tally[] = [];
  for (const [key, tally] of tallies) all.push(newer.get(key) ?? tally);
  for (const [key, tally] of newer) if (!tallies.has(key)) all.push(tally);
  return marks.revocation.size > 0
    ? all.filter(({ source }) => !marks.revocation.has(source))
    : all;
}

/** The marks and the standing that a change leaves. */
export function after(
  ledger: Omit<Counts, "held">,
  definition: Definition,
  change?: Change,
): Omit<Head, "hold"> {
  const marks = change?.allMarks ?? ledger.marks;
  const counted = countedTallies({ tallies: ledger.tallies, marks }, change?.tallies);
  return { definition, marks, standing: decide(definition, counted, marks.seal.get("")?.floor) };
}

export function flagsOf(head: Head, now: number): NodeFlags {
  return {
    ...(isHeld(head.hold, now) && { catching_up: true }),
    ...(isSealed(head) && { sealed: true }),
  };
}

export const statusOf = (head: Head, now: number): NodeStatus => ({
  ...head.standing,
  ...flagsOf(head, now),
});

export function fullView(ledger: Ledger, now: number): NodeView {
  const spelt = [...ledger.tallies.values()].filter(({ source, spelling }) => spelling !== source);
  const spellings = new Map(spelt.map(({ source, spelling }) => [source, spelling]));
  const revoked = [...ledger.marks.revocation.keys()]
    .sort()
    .map((source) => spellings.get(source) ?? source);
  const [{ basis }, counted] = [ledger.definition, countedTallies(ledger)];
  const [sources, off_basis] = [totalsBySource(basis, counted), offBasis(basis, counted)];
  return { ...ledger.standing, sources, revoked, off_basis, ...flagsOf(ledger, now) };
}

export function summaryOf(head: Head, cursor: string, now: number): NodeSummary {
  const { node, decision, score, threshold, pn_counter, remaining } = head.standing;
  const totals = { pn_counter, ...(remaining && { remaining }) };
  return { node, decision, score, threshold, ...totals, ...flagsOf(head, now), cursor };
}
