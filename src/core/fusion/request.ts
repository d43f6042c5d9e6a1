// A durable node counts a request whole or not at all, so that 200 means that it was counted.
import { LIMITS, tooLarge } from "../limits.ts";
import { quoted } from "../text/fold.ts";
import { type Counted, countReports, type Gated, KEY_REUSED, refuseReports } from "./count.ts";
import type { Definition } from "./definition.ts";
import { type Ledger, NO_CHANGE, tallyKey } from "./draft.ts";
import { type Admitted, ignore } from "./gate.ts";
import type { Ignored } from "./receipt.ts";
import { refuses } from "./refusal.ts";
import type { Slot } from "./slot.ts";

export interface Circumstances {
  now: number;
  isSealed: boolean;
  /** Whether its idempotency key has been used here, with the same reports or with others. */
  key: "new" | "repeated" | "reused";
}

const isAdmitted = (report: Admitted | Ignored): report is Admitted => "slot" in report;
const reportKey = ({ dimension, id }: Slot): string => `${dimension}\n${id}`;

/** Under its sender's own source, a correction of another's report would be added to that report. */
function refuseStrayCorrections(ledger: Ledger, gated: Gated): Gated {
  const corrections = gated.filter(isAdmitted).flatMap((each) => (each.corrects ? each.slot : []));
  if (corrections.length === 0) return gated;
  const own = new Set(ledger.held(corrections).map(reportKey));
  const strays = corrections.filter((slot) => !own.has(reportKey(slot)));
  const counted = [...ledger.tallies.values()].filter(({ source }) => !ledger.revoked.has(source));
  const tallies = Map.groupBy(counted, ({ dimension }) => dimension);
  const sourcesOf = (slot: Slot): typeof counted => tallies.get(slot.dimension) ?? [];
  if (strays.reduce((count, slot) => count + sourcesOf(slot).length, 0) > LIMITS.idSearches) {
    const advice = "Give each report that has an attempt its source.";
    tooLarge("Finding whose ids these are", LIMITS.idSearches, "look-ups", advice);
  }
  const wanted = strays.flatMap((slot) =>
    sourcesOf(slot).map(({ source }) => ({ ...slot, source })),
  );
  const holders = new Map(ledger.held(wanted).map((slot) => [reportKey(slot), tallyKey(slot)]));
  return gated.map((report) => {
    if (!isAdmitted(report) || !report.corrects) return report;
    const holder = ledger.tallies.get(holders.get(reportKey(report.slot)) ?? "");
    if (!holder) return report;
    const source = quoted(holder.spelling);
    const detail = `This id is held by the source ${source}. To correct its report, an owner sends source: ${source}`;
    return ignore(report.label, "id_conflict", { basis: report.basis, detail });
  });
}

const keyReused = (report: Admitted | Ignored): Ignored =>
  ignore(isAdmitted(report) ? report.label : report.id, "id_conflict", { detail: KEY_REUSED });

/** A verdict has no attempt to show that it is a retry, and must not overturn a later one. */
const asRetry = (report: Admitted | Ignored): Admitted | Ignored =>
  isAdmitted(report) && report.isLatest
    ? ignore(report.label, "duplicate_report", { basis: report.basis })
    : report;

/** A key that was first used on another replica shows only in the ids that it gave. */
function isHalfKnown(gated: Gated, { receipts }: Counted): boolean {
  const keyed = receipts.filter((_, at) => (gated[at] as Admitted).isKeyed);
  const repeats = keyed.some((each) => !each.accepted && each.reason === "duplicate_report");
  return repeats && keyed.some(({ accepted }) => accepted);
}

/** With `isRefused`, the change is empty, and an accepted report is only one that would have counted. */
export function countRequest(
  ledger: Ledger,
  sent: Gated,
  definition: Definition,
  { now, isSealed, key }: Circumstances,
): Counted & { isRefused: boolean } {
  const gated = key === "repeated" ? sent.map(asRetry) : sent;
  const counted = isSealed
    ? refuseReports(ledger, gated, "sealed")
    : countReports(ledger, refuseStrayCorrections(ledger, gated), definition, now);
  const isReused = key === "reused" || (key === "new" && isHalfKnown(gated, counted));
  const receipts = isReused ? sent.map(keyReused) : counted.receipts;
  const isRefused = receipts.some((receipt) => refuses(receipt, definition));
  return { receipts, change: isRefused ? NO_CHANGE : counted.change, isRefused };
}
