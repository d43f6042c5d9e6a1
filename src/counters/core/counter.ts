// A PN-Counter: copies that are updated apart agree once merged, in any order and however often.
// Here it is a plain value, for programs that store and send it themselves.
import { fail } from "../../base/core/errors.ts";
import { nameProblem } from "../../base/core/input/names.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { fold } from "../../base/core/text/fold.ts";
import { countReports, joinSlots } from "./count.ts";
import { EMPTY_LEDGER, type Ledger, tallyKey } from "./draft.ts";
import { ANYONE, gateFor } from "./gate.ts";
import { asText, type Report } from "./report.ts";
import { decoded, isId, type Slot, type SlotMaps, slotKey, writeSlot } from "./slot.ts";
import { readSlots } from "./state.ts";

/** Two grow-only maps from slot to amount. A node's state is one too. */
export interface Counter extends SlotMaps {
  revoked?: string[];
}

const revokedIn = (counter: Counter): string[] => counter.revoked?.map(fold) ?? [];

function ledgerOf(counter: Counter): Ledger {
  const { slots, tallies, revoked } = joinSlots(
    EMPTY_LEDGER,
    readSlots(counter),
    revokedIn(counter),
  );
  return {
    tallies: new Map(tallies.map((tally) => [tallyKey(tally), tally])),
    revoked: new Set(revoked),
    held: () => slots,
  };
}

/**
 * A copy of the counter, and the part of it that bears on a report. The copy is all the work that an
 * immutable value needs, and parsing each slot's key would cost many times as much.
 */
function copyFor(counter: Counter, slot: Slot): { copy: Counter; part: Counter } {
  const copy = { ...counter, ...emptyCounter() };
  const part = { ...counter, ...emptyCounter() };
  const pair = `${slot.dimension}/${slot.source}/`;
  const id = slot.id.toLowerCase();
  let [size, sum, hasPair] = [0, slot.positive + slot.negative, false];
  for (const half of ["positive", "negative"] as const) {
    for (const key in counter[half]) {
      const amount = counter[half][key] as number;
      copy[half][key] = amount;
      const spelt = decoded(key).toLowerCase();
      if (spelt.startsWith(pair)) {
        hasPair = true;
        if (spelt.startsWith(id, pair.length + 1)) part[half][key] = amount;
      }
      sum += amount;
      size++;
    }
  }
  // Near a limit, every slot bears on whether the report fits.
  const hasRoom = sum <= LIMITS.sourceTotal && (hasPair || size < LIMITS.tallies);
  return { copy, part: hasRoom ? part : counter };
}

/**
 * A counter that has heard no report. It is plain JSON.
 *
 * @example
 * import { emptyCounter } from "memory-fusion";
 *
 * console.log(emptyCounter()); // { positive: {}, negative: {} }
 */
export function emptyCounter(): Counter {
  return { positive: {}, negative: {} };
}

/**
 * The counter after one replica has heard a report. No two writers may share a `replica`, and one
 * restored from a backup needs a new one. A repeat or a stale attempt changes nothing, and any other
 * report that is not counted throws. Verdicts are put in order by `now`, in milliseconds.
 *
 * @example
 * import { counterValue, emptyCounter, updateCounter } from "memory-fusion";
 *
 * const sale = { id: "order-7", basis: "sales", delta: 3 };
 * const once = updateCounter(emptyCounter(), "till-1", sale);
 * console.log(counterValue(updateCounter(once, "till-1", sale))); // 3
 */
export function updateCounter(
  counter: Counter,
  replica: string,
  report: Report,
  now = Date.now(),
): Counter {
  if (!isId(replica)) fail("bad_request", "replica must be a name for this copy of the counter.");
  const basis = asText(report.basis)?.trim() ?? "";
  const problem = nameProblem(basis);
  if (problem) fail("bad_request", `basis ${problem}.`);
  const gated = gateFor({ node: report.node ?? "", basis: [basis] }, ANYONE, replica)(report, 0);
  if ("reason" in gated) fail("bad_request", `${gated.detail ?? gated.reason}.`);
  const { copy, part } = copyFor(counter, gated.slot);
  const { receipts, change } = countReports(ledgerOf(part), [gated], { basis: [basis] }, now);
  for (const { reason, detail } of receipts.filter((receipt) => !receipt.accepted)) {
    if (reason === "id_conflict") fail(reason, `${detail}.`);
    if (reason === "revoked_source") fail("forbidden", "This report's source is revoked.");
  }
  for (const slot of change.slots) writeSlot(copy, slotKey(slot), slot);
  return copy;
}

/**
 * All that either counter has heard. This pointwise max is commutative, associative and idempotent.
 *
 * @example
 * import { counterValue, emptyCounter, mergeCounters, updateCounter } from "memory-fusion";
 *
 * const east = updateCounter(emptyCounter(), "east", { basis: "visits", delta: 2 });
 * const west = updateCounter(emptyCounter(), "west", { basis: "visits", delta: 5 });
 * const both = mergeCounters(east, west);
 * console.log(counterValue(both), counterValue(mergeCounters(both, west))); // 7 7
 */
export function mergeCounters(a: Counter, b: Counter): Counter {
  const slots = [...readSlots(a), ...readSlots(b)];
  const joined = joinSlots(EMPTY_LEDGER, slots, [...revokedIn(a), ...revokedIn(b)]);
  const merged = emptyCounter();
  for (const slot of joined.slots) writeSlot(merged, slotKey(slot), slot);
  return joined.revoked.length > 0 ? { ...merged, revoked: joined.revoked.sort() } : merged;
}

/**
 * The sum of the counted slots, on every dimension.
 *
 * @example
 * import { counterValue, emptyCounter, updateCounter } from "memory-fusion";
 *
 * const stocked = updateCounter(emptyCounter(), "shop", { basis: "stock", delta: 10 });
 * console.log(counterValue(updateCounter(stocked, "shop", { basis: "stock", delta: -4 }))); // 6
 */
export function counterValue(counter: Counter): number {
  const tallies = [...ledgerOf(counter).tallies.values()];
  return tallies.reduce((value, tally) => value + (tally.positive - tally.negative), 0);
}
