// What a command does to a node, worked out before anything is saved. A command that is refused throws.
import { fail } from "../../base/core/errors.ts";
import { fold, quoted } from "../../base/core/text/fold.ts";
import {
  type Definition,
  type Rules,
  refuseOtherRules,
  rulesIn,
  sameDefinition,
} from "./definition.ts";
import { type Change, joinRecords, NO_CHANGE } from "./draft.ts";
import { eventsOf, newsOf } from "./events.ts";
import type { Split } from "./fuse.ts";
import { gateFor, type Sender } from "./gate.ts";
import { afterPage, afterPart, type Hold, isHeld } from "./holds.ts";
import { after, countedTallies, isSealed, type Ledger, type Plan, statusOf } from "./ledger.ts";
import { type LogEntry, loggedMarks, loggedReports, loggedTotals } from "./log.ts";
import type { Mark, NodeRecord } from "./records/index.ts";
import { countRequest } from "./request.ts";
import type { Incoming } from "./state.ts";

/** Late reports are logged for so many entries after a seal, lest they push out the record. */
const LOGGED_AFTER_SEAL = 1_000;

export interface Writer extends Sender {
  keyId: string;
  /** Whether the tenant has webhooks. Without any, no event is raised. */
  hasWebhooks: boolean;
}

export type Command = { by: Writer } & (
  | { type: "fuse"; stated: Partial<Rules>; reports: readonly unknown[]; split?: Split | undefined }
  | { type: "merge"; incoming: Incoming }
  | { type: "mark"; mark: Mark }
  | { type: "redefine"; definition: Definition }
  // Tells what was held back for a sync that has since broken off.
  | { type: "release" }
);

/** A command's own part of a plan. The decision, the news and the events then follow alike for all. */
interface Effect extends Pick<Plan, "change" | "runs" | "receipts"> {
  definition?: Definition;
  hold?: Hold | undefined;
  logged?: Partial<LogEntry>;
}

type Of<Type> = Extract<Command, { type: Type }>;

function refuseIfSealed(ledger: Ledger, what: string): void {
  if (isSealed(ledger))
    fail("sealed", `The node ${quoted(ledger.definition.node)} is sealed, and takes no ${what}.`);
}

/** The change that records make, if any of them is news. */
function newsIn(ledger: Ledger, records: readonly NodeRecord[]): Change | undefined {
  const change = joinRecords(ledger, records);
  return change.slots.length + change.marks.length > 0 ? change : undefined;
}

function fuse(ledger: Ledger, { stated, reports, by, split }: Of<"fuse">, now: number): Effect {
  refuseOtherRules(ledger.definition, stated);
  const gated = reports.map(gateFor(ledger.definition, by, ledger.replica));
  const { receipts, change, isRefused } = countRequest(ledger, gated, by, now);
  const logged: Partial<LogEntry> = loggedReports(reports, gated, receipts, by.source);
  if (isRefused) logged.reports = [];
  const effect: Effect = { receipts, logged };
  const batch = `${by.keyId}#${split?.id}`;
  if (split && !split.more && !isRefused) effect.hold = afterPage(ledger, batch, false, now);
  if (change.slots.length === 0) {
    const hasRoom = !isSealed(ledger) || ledger.loggedSinceSeal() < LOGGED_AFTER_SEAL;
    return hasRoom ? effect : { ...effect, logged: {} };
  }
  effect.change = change;
  if (split?.more) {
    const { runs, mayHold } = afterPart(ledger.runs(), fold(by.source), now);
    effect.runs = runs;
    if (mayHold) [effect.hold, logged.in_parts] = [afterPage(ledger, batch, true, now), split.id];
  }
  return effect;
}

function merge(ledger: Ledger, { incoming, by }: Of<"merge">, now: number): Effect {
  const change = newsIn(ledger, incoming.records);
  // A replica's state holds what it acknowledged before the seal. A foreign counter is new evidence.
  if (change && incoming.replica === undefined) refuseIfSealed(ledger, "foreign counters");
  // A page that was meant for another replica continues a state that this one may not have.
  const isPartial = incoming.more || (incoming.receiver ?? ledger.replica) !== ledger.replica;
  // The key tells apart senders whose states do not name their replica.
  const hold = afterPage(ledger, `${by.keyId}/${incoming.replica}`, isPartial, now);
  return { change, hold, logged: change && { merged: change.slots.length } };
}

function mark(ledger: Ledger, { mark }: Of<"mark">): Effect {
  if (mark.kind === "seal" && isSealed(ledger)) return {};
  const change = newsIn(ledger, [mark]);
  if (change) refuseIfSealed(ledger, `${mark.kind}s`);
  return { change };
}

function redefine(ledger: Ledger, { definition }: Of<"redefine">): Effect {
  if (!sameDefinition(definition, ledger.definition)) refuseIfSealed(ledger, "new rules");
  // Rules that differ only in order or spelling are saved too, unless the node is sealed.
  if (isSealed(ledger) || JSON.stringify(definition) === JSON.stringify(ledger.definition))
    return {};
  const logged = { rules: rulesIn(definition), previous_rules: rulesIn(ledger.definition) };
  return { definition, change: NO_CHANGE, logged };
}

const EFFECTS = { fuse, merge, mark, redefine, release: (): Effect => ({}) };

export function plan(ledger: Ledger, command: Command, now: number): Plan {
  const effectOf = EFFECTS[command.type] as (
    ledger: Ledger,
    command: Command,
    now: number,
  ) => Effect;
  const {
    definition = ledger.definition,
    hold = ledger.hold,
    logged,
    ...effect
  } = effectOf(ledger, command, now);
  const { change } = effect;
  const saved = { ...effect, day: change && now };
  const { marks, standing } = change ? after(ledger, definition, change) : ledger;

  const isQuiet = isHeld(hold, now);
  const head = { definition, marks, standing, hold: isQuiet ? hold : undefined };
  const news = isQuiet ? {} : newsOf(ledger.standing, standing, hold);
  const { reports = [], ...rest } = {
    ...logged,
    ...(change && loggedMarks(change.marks)),
    ...news,
  };
  if (reports.length === 0 && Object.keys(rest).length === 0) return { ...saved, head };

  const at = new Date(now).toISOString();
  const totals =
    (rest.decision || rest.sealed) &&
    loggedTotals(standing, countedTallies({ tallies: ledger.tallies, marks }, change?.tallies));
  const entry = { at, source: command.by.source, reports, ...rest, ...totals };
  const events = command.by.hasWebhooks ? eventsOf(news, at, statusOf(head, now)) : undefined;
  return { ...saved, head, entry, events };
}

/** Whether a list of nodes would show anything else after this plan. */
export function changesSummary(ledger: Ledger, { change, head }: Plan): boolean {
  return change !== undefined || (head.hold !== undefined && head.hold !== ledger.hold);
}
