import { type Change, Draft, type Ledger } from "./draft.ts";
import { type Admitted, ignore } from "./gate.ts";
import type { Slot } from "./slot.ts";
import type { Ignored, Reason, Verdict } from "./verdict.ts";

/** Adds one admitted report to the draft, or says why it must not count. */
function add(draft: Draft, { slot, source }: Admitted): Reason | undefined {
  if (draft.isRevoked(slot.source)) return "revoked_source";
  const counted = draft.counted(slot);
  if (counted && slot.running) {
    const positive = counted.positive + slot.positive;
    draft.join({ ...slot, positive, negative: counted.negative + slot.negative }, source);
    return undefined;
  }
  if (counted && counted.attempt >= slot.attempt) {
    const held = draft.find(slot);
    if (!held) return "stale_attempt";
    // After a merge a slot may hold both signs, and a retry of either is still a retry.
    const same = slot.negative > 0 ? held.negative === slot.negative : sameGain(held, slot);
    return same ? "duplicate_report" : "id_conflict";
  }
  draft.join(slot, source);
  return undefined;
}

function sameGain(held: Slot, slot: Slot): boolean {
  return held.positive === slot.positive && (slot.positive > 0 || held.negative === 0);
}

export interface Counted {
  /** One for each report, in their order. */
  verdicts: Verdict[];
  accepted: Admitted[];
  change: Change;
}

/** Counts what came through the gate. */
export function countReports(ledger: Ledger, gated: readonly (Admitted | Ignored)[]): Counted {
  const wanted: Slot[] = [];
  for (const report of gated) if ("slot" in report) wanted.push(report.slot);
  const draft = new Draft(ledger, wanted);
  const accepted: Admitted[] = [];
  const verdicts = gated.map((report): Verdict => {
    if (!("slot" in report)) return report;
    const reason = add(draft, report);
    if (reason) return ignore(report.label, reason, { basis: report.basis });
    accepted.push(report);
    return { accepted: true, id: report.label, basis: report.basis, delta: report.delta };
  });
  return { verdicts, accepted, change: draft.finish() };
}

/** Joins another replica's slots and revocations. */
export function joinSlots(
  ledger: Ledger,
  slots: readonly Slot[],
  revoked: readonly string[],
): Change {
  const draft = new Draft(ledger, slots);
  for (const source of revoked) draft.revoke(source);
  for (const slot of slots) draft.join({ ...slot });
  return draft.finish();
}
