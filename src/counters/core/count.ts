import { type Definition, demandOf, spellings } from "./definition.ts";
import { type Change, type Counts, Draft, type Tally, tallyKey } from "./draft.ts";
import { type Admitted, ignore } from "./gate.ts";
import type { Accepted, Ignored, Receipt } from "./receipt.ts";
import { EARLIEST_TIME, type Slot } from "./records/slot.ts";

export type Gated = readonly (Admitted | Ignored)[];
type Quotas = Pick<Definition, "basis" | "max_per_basis">;

export const KEY_REUSED =
  "This Idempotency-Key was used for another list of reports. Give each request its own";
/** Tells the retry of a report that was counted from an attempt that came too late to be. */
export const REPLACED = "It was counted, and a later attempt has replaced it";

const CLOCK_SKEW_MS = 60_000;

function conflict({ isKeyed, verdict }: Admitted, counted: Slot): string {
  if (isKeyed) return KEY_REUSED;
  const used = "This id was used for a different report. To replace that, send";
  if (verdict) return `${used} the verdict without an attempt`;
  const next = counted.attempt < EARLIEST_TIME ? `, or attempt: ${counted.attempt + 1}` : "";
  return `${used} verdict: "pass" or "fail"${next}`;
}

/** Why an admitted report must not be added to what the draft holds, if it must not. */
function reasonAgainst(draft: Draft, report: Admitted, slot: Slot): Ignored | undefined {
  const { label, basis } = report;
  if (draft.isRevoked(slot.source)) return ignore(label, "revoked_source", { basis });
  const counted = slot.kind === "total" ? undefined : draft.counted(slot);
  if (!counted || counted.attempt < slot.attempt) return undefined;
  const held = draft.find(slot);
  // A number cannot be put in order with a time, so nothing shows that this one is the older.
  const isOrdered = counted.attempt < EARLIEST_TIME || slot.attempt >= EARLIEST_TIME;
  if (!held && isOrdered) return ignore(label, "stale_attempt", { basis });
  // Sent to another replica, this objection would win the merge. Where it arrives must not matter.
  const isWorse = slot.negative > counted.negative || (slot.failed && !counted.failed);
  if (report.blocks && held === counted && isWorse) return undefined;
  if (!held || !repeats(held, slot)) {
    return ignore(label, "id_conflict", { basis, detail: conflict(report, counted) });
  }
  if (held === counted) return ignore(label, "duplicate_report", { basis });
  return ignore(label, "stale_attempt", { basis, detail: REPLACED });
}

/**
 * The slot that a report adds. Even a verdict that changes nothing here gets a new one, since it
 * must win over any that another replica has heard in the meantime.
 */
function slotOf(draft: Draft, { slot, verdict, isLatest }: Admitted, now: number): Slot {
  if (!verdict) return slot;
  const counted = draft.counted(slot)?.attempt ?? 0;
  // An attempt that lies in the future is of no run that began later, and must not silence those to come.
  const present = now > 0 ? now + CLOCK_SKEW_MS : Number.POSITIVE_INFINITY;
  if (!isLatest && !(counted > present && slot.attempt <= present)) return slot;
  const attempt = Math.max(now, EARLIEST_TIME, counted + 1);
  return { ...slot, attempt: Math.min(attempt, Number.MAX_SAFE_INTEGER) };
}

function add(
  draft: Draft,
  { source, label, basis, delta, verdict }: Admitted,
  slot: Slot,
): Accepted {
  const total = slot.kind === "total" && draft.counted(slot);
  const { positive, negative } = slot;
  draft.join(
    total
      ? { ...slot, positive: positive + total.positive, negative: negative + total.negative }
      : slot,
    source,
  );
  const receipt: Accepted = { accepted: true, id: label, basis, delta };
  if (verdict) receipt.verdict = verdict;
  return receipt;
}

/** After a merge a slot may hold both signs, and a retry of either is still a retry. */
function repeats(held: Slot, slot: Slot): boolean {
  if (slot.negative > 0) return held.negative === slot.negative;
  return held.positive === slot.positive && (slot.positive > 0 || held.negative === 0);
}

export interface Counted {
  /** One for each report, in their order. */
  receipts: Receipt[];
  change: Change;
}

function draftFor(counts: Counts, gated: Gated): Draft {
  const wanted: Slot[] = [];
  for (const report of gated) if ("slot" in report) wanted.push(report.slot);
  return new Draft(counts, wanted);
}

/** Whether the changed tallies raise some dimension's net total, and leave it past its quota. */
function isPastQuota(rules: Quotas, counts: Counts, changed: readonly Tally[]): boolean {
  if (rules.max_per_basis === undefined) return false;
  const net = (tally?: Tally): number => (tally ? tally.positive - tally.negative : 0);
  const [rises, totals] = [new Map<string, number>(), new Map<string, number>()];
  for (const tally of changed) {
    const rise = net(tally) - net(counts.tallies.get(tallyKey(tally)));
    rises.set(tally.dimension, (rises.get(tally.dimension) ?? 0) + rise);
  }
  for (const tally of counts.tallies.values()) {
    if (counts.marks.revocation.has(tally.source)) continue;
    totals.set(tally.dimension, (totals.get(tally.dimension) ?? 0) + net(tally));
  }
  return [...spellings(rules.basis)].some(([folded, dimension]) => {
    const rise = rises.get(folded) ?? 0;
    const quota = demandOf(rules.max_per_basis, dimension) ?? Number.POSITIVE_INFINITY;
    return rise > 0 && (totals.get(folded) ?? 0) + rise > quota;
  });
}

/** Counts nothing. The sender of a retry must still learn that its report was counted before. */
export function refuseReports(
  counts: Counts,
  gated: Gated,
  reason: "sealed" | "over_limit",
): Counted {
  const draft = draftFor(counts, gated);
  const receipts = gated.map((report) => {
    if (!("slot" in report)) return report;
    const { label, basis, slot, isLatest } = report;
    const standing = isLatest ? draft.counted(slot) : undefined;
    const isRepeat = standing?.failed === slot.failed && repeats(standing, slot);
    const own = reasonAgainst(draft, report, isRepeat ? standing : slotOf(draft, report, 0));
    const isKept = own && own.reason !== "id_conflict" && own.reason !== "revoked_source";
    return own && (isKept || reason === "over_limit") ? own : ignore(label, reason, { basis });
  });
  return { receipts, change: draft.finish() };
}

/** Counts what came through the gate, or none of it if that would pass a quota. */
export function countReports(counts: Counts, gated: Gated, rules: Quotas, now = 0): Counted {
  const draft = draftFor(counts, gated);
  const receipts = gated.map((report): Receipt => {
    if (!("slot" in report)) return report;
    const slot = slotOf(draft, report, now);
    return reasonAgainst(draft, report, slot) ?? add(draft, report, slot);
  });
  const change = draft.finish();
  const isOver = isPastQuota(rules, counts, change.tallies);
  return isOver ? refuseReports(counts, gated, "over_limit") : { receipts, change };
}
