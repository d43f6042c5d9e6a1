// A replica's records in the order in which it learned them, a page at a time.
import { flagsOf } from "../../src/counters/core/ledger.ts";
import { encode, listMarks, type NodeRecord } from "../../src/counters/core/records/index.ts";
import { type Slot, slotKey } from "../../src/counters/core/records/slot.ts";
import type { State } from "../../src/counters/core/state.ts";
import { badCursor, PAGE_CHARACTERS } from "../base/rows.ts";
import type { StoredLedger } from "./ledger.ts";

/** About how many characters a slot takes in a state. */
export const weightOf = (slot: Slot): number =>
  (slotKey(slot).length + 20) * (slot.positive > 0 && slot.negative > 0 ? 2 : 1);

function positionOf({ changedAs, slots }: StoredLedger, cursor: string | undefined): number {
  if (!cursor) return 0;
  const [, replica, digits] = /^(.+)\.(\d{1,15})$/.exec(cursor) ?? badCursor("since");
  // Ignore another replica's cursor, and one past our head: storage was restored from a backup.
  return replica === changedAs && Number(digits) <= slots.head ? Number(digits) : 0;
}

/** What changed after a cursor, cut to fit in one merge request. */
export function stateAfter(
  ledger: StoredLedger,
  since: string | undefined,
  limit: number,
  now: number,
): State {
  const slots: NodeRecord[] = [];
  let reached = positionOf(ledger, since);
  let [characters, more] = [0, false];
  for (const [position, slot] of ledger.slots.after(reached)) {
    more = slots.length === limit || characters > PAGE_CHARACTERS;
    if (more) break;
    slots.push(slot);
    characters += weightOf(slot);
    reached = position;
  }
  return {
    crdt: "pn_counter",
    version: 1,
    ...ledger.definition,
    replica: ledger.replica,
    ...encode(slots.concat(listMarks(ledger.marks))),
    ...flagsOf(ledger, now),
    cursor: more ? ledger.cursor(reached) : ledger.cursor(),
    more,
  };
}
