// A node in parts, for a backup that is taken while it goes on counting.
import type { NodePart } from "../../src/base/core/backup.ts";
import { fail } from "../../src/base/core/errors.ts";
import { fold } from "../../src/base/core/text/fold.ts";
import { Draft } from "../../src/counters/core/draft.ts";
import type { Slot } from "../../src/counters/core/slot.ts";
import type { Seal } from "../../src/counters/core/state.ts";
import { badCursor } from "../base/rows.ts";
import type { Replica } from "./replica.ts";

/** What one part may weigh, in characters. With its escapes it must fit in a request. */
const PART_CHARACTERS = 500_000;

type Stored = NonNullable<NodePart["slots"]>[number];

/** How far each table has been read, and where it ended at the moment that the backup is of. */
interface Place {
  /** Tells this node from one that was made under its name since. */
  lineage: string;
  part: number;
  running: number;
  journal: number;
  log: number;
  days: number;
  ends?: { journal: number; log: number; days: number; seal?: Seal };
}

/**
 * The next part. Running totals change in place, so they are read first, until none is left that
 * has changed. That is the moment of the backup: the other tables only grow, and are read up to
 * where they ended then. Gives nothing if the cursor is another node's.
 */
export function dump(
  replica: Replica,
  cursor: string | undefined,
): { part: NodePart; cursor: string | undefined } | undefined {
  const { lineage, slots, log, days } = replica;
  let place: Place = { lineage, part: 0, running: 0, journal: 0, log: 0, days: 0 };
  try {
    if (cursor) place = JSON.parse(cursor);
  } catch {
    badCursor();
  }
  if (place.lineage !== lineage) return undefined;
  const part: NodePart = { part: place.part++ };
  let room = PART_CHARACTERS;
  let isFull = false;

  function take<Row, Taken>(
    table: "running" | "journal" | "log" | "days",
    rows: Iterable<[position: number, row: Row]>,
    end: number,
    stored: (row: Row) => Taken,
  ): Taken[] {
    const taken: Taken[] = [];
    for (const [position, row] of isFull ? [] : rows) {
      if (position > end) break;
      isFull = room <= 0;
      if (isFull) break;
      taken.push(stored(row));
      room -= JSON.stringify(taken.at(-1)).length;
      place[table] = position;
    }
    return taken;
  }
  const storedSlot = (slot: Slot): Stored => {
    const { dimension, id, running, attempt, positive, negative } = slot;
    const source = replica.spellingOf(slot);
    const stored: Stored = [dimension, source, id, running ? 0 : attempt, positive, negative];
    if (slot.failed) stored.push(true);
    return stored;
  };

  part.slots = [];
  if (!place.ends) {
    Object.assign(part, { definition: replica.definition, revoked: replica.revoked });
    part.slots = take("running", slots.runningAfter(place.running), slots.head, storedSlot);
    room -= JSON.stringify([part.definition, part.revoked]).length;
    const seal = replica.sealed;
    if (!isFull) place.ends = { journal: slots.head, log: log.length, days: days.length, seal };
  }
  const { ends } = place;
  if (ends) {
    part.slots = part.slots.concat(
      take("journal", slots.journalAfter(place.journal), ends.journal, storedSlot),
    );
    part.log = take("log", log.after(place.log), ends.log, (json) => json);
    part.days = take("days", days.after(place.days), ends.days, (row) => row);
  }
  if (isFull || !ends) return { part, cursor: JSON.stringify(place) };
  return { part: { ...part, sealed: Boolean(ends.seal), ...ends.seal }, cursor: undefined };
}

/** Loads the next part into a node that was made for them. One that it has had is passed over. */
export function load(replica: Replica, kv: SyncKvStorage, part: NodePart): void {
  const expected = kv.get<number>("parts_loaded") ?? 0;
  if (part.part < expected) return;
  if (part.part > expected) fail("bad_request", `Part ${expected} of this node is missing.`);
  const slots = (part.slots ?? []).map(
    ([dimension, source, id, attempt, positive, negative, failed = false]): Slot => ({
      dimension: fold(dimension),
      source: fold(source),
      running: attempt === 0,
      id,
      attempt: attempt || 1,
      positive,
      negative,
      failed,
    }),
  );
  const draft = new Draft(replica.ledger, slots);
  for (const source of part.revoked ?? []) draft.revoke(source);
  for (const [at, slot] of slots.entries()) draft.join(slot, part.slots?.[at]?.[1]);
  replica.store(draft.finish(), part.definition ?? replica.definition);
  for (const json of part.log ?? []) replica.log.append(JSON.parse(json));
  // Making the node for the restore has entered today, which the older days must come before.
  if (part.part === 0) replica.days.clear();
  for (const row of part.days ?? []) replica.days.add(row);
  if (part.sealed) replica.markSealed({ floor: part.floor ?? false });
  kv.put("parts_loaded", expected + 1);
}
