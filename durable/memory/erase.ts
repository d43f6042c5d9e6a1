import { excerpt } from "../../src/base/core/text/fold.ts";
import type { Steps } from "../../src/memory/core/metabolism/slices.ts";
import type { Actor } from "../../src/memory/core/space/actor.ts";
import { broughtBy, Erasure, plainly } from "../../src/memory/core/space/erase.ts";
import { changeId, memoryNumber } from "../../src/memory/core/space/ids.ts";
import type { ChangeRecord } from "../../src/memory/core/space/log.ts";
import type { SpaceMemory } from "../../src/memory/core/space/memory.ts";
import { judged, LOGGED_TEXT } from "../../src/memory/core/space/plan.ts";
import type { EraseReply } from "../../src/memory/core/space/requests.ts";
import { everyRow } from "../base/rows.ts";
import { REINDEXED_AT_ONCE } from "./memories.ts";
import { type Asked, dropReplies, findReplies } from "./replies.ts";
import { unindex, unindexMany } from "./search.ts";
import type { SpaceStore } from "./store.ts";

type Row = { change: number; json: string; present: string };

/** All that an erase will remove or rewrite. */
export interface ErasePlan {
  erasure: Erasure;
  states: [SpaceMemory, Row][];
  records: [ChangeRecord, Row][];
  replies: Asked[];
}

/** The rows that `clean` alters, each with what it makes of them. */
function* altered<T>(rows: Iterable<Row>, clean: (value: T, row: Row) => T): Steps<[T, Row][]> {
  const found: [T, Row][] = [];
  for (const row of rows) {
    const value: T = JSON.parse(row.json);
    const cleaned = clean(value, row);
    if (JSON.stringify(cleaned) !== JSON.stringify(value)) found.push([cleaned, row]);
    yield row.json.length;
  }
  return found;
}

const STATES = `SELECT v.rowid, v.change, v.memory AS json, m.memory -> 'unit' AS present
                FROM versions v CROSS JOIN memories m USING (number) WHERE v.rowid > +? ORDER BY v.rowid`;
const RECORDS =
  "SELECT number AS rowid, record AS json FROM changes WHERE number > +? ORDER BY number";

/** Looks for the texts in every table. It reads them all: erasing is rare, and must be sure. */
export function* planErase(
  { sql, memories, history }: SpaceStore,
  ids: readonly string[],
  otherTexts?: readonly string[],
): Steps<ErasePlan> {
  const erasure = yield* Erasure.of(memories, history, ids, otherTexts);
  const states = yield* altered<SpaceMemory>(everyRow<Row>(sql, STATES), (state, row) =>
    erasure.memories.has(state.id) ? state : erasure.cleaned(state, JSON.parse(row.present)),
  );
  const records = yield* altered<ChangeRecord>(everyRow<Row>(sql, RECORDS), (record) => ({
    ...record,
    writes: record.writes.map((write) => erasure.cleanedWrite(write)),
  }));
  const replies = yield* findReplies(sql, (reply) => erasure.taints(reply));
  return { erasure, states, records, replies };
}

const QUOTING = ["unit", "archived_reason", "note", "heading"] as const;

export function erase(
  space: SpaceStore,
  actor: Actor,
  { erasure, states, records, replies }: ErasePlan,
): EraseReply {
  const { sql, memories, history } = space;
  const redacted = new Set<string>();
  const gone = [...erasure.memories.values()];
  const writes = gone.map((memory) => ({
    store: memory.store,
    action: "delete" as const,
    id: memory.id,
  }));
  // Judged first, because a key's limits are checked against the memories while they are there.
  const plan = judged(space.scene(actor), "erase", [], writes);
  const quoting = [...new Set(states.map(([{ id }]) => id))].map((id) => {
    const before = memories.get(id) as SpaceMemory;
    return { before, after: erasure.cleaned(before, before.unit) };
  });
  // A heading's words are in the index too, and must not wait there for the alarm to file it again.
  const retitled = quoting.flatMap(({ before, after }) =>
    before.heading === after.heading ? [] : before,
  );
  const leaving = [...gone, ...retitled];
  if (leaving.reduce((sum, { unit }) => sum + unit.length, 0) > REINDEXED_AT_ONCE)
    unindexMany(
      sql,
      space.head,
      leaving.map(({ id }) => memoryNumber(id)),
    );
  else for (const { id } of retitled) unindex(sql, space.head, memoryNumber(id));
  for (const memory of gone) {
    memories.remove(memory, history.textsOf(memory.id));
    sql.exec("DELETE FROM versions WHERE number = +?", memoryNumber(memory.id));
  }

  for (const { after } of quoting) memories.put(after);
  for (const [state, row] of states) {
    history.putVersion(changeId(row.change), state);
    const was: SpaceMemory = JSON.parse(row.json);
    const { unit } = was;
    if (QUOTING.some((field) => was[field] !== state[field])) redacted.add(state.id);
    if (unit !== state.unit && plainly(unit) !== plainly(JSON.parse(row.present)))
      memories.forgetText(state.id, unit);
  }
  for (const [record] of records) {
    history.putChange(record);
    redacted.add(record.id);
  }
  dropReplies(sql, replies);

  const change = space.carryOut(plan, actor);
  const units = Object.fromEntries(gone.map(({ id, unit }) => [id, excerpt(unit, LOGGED_TEXT)]));
  return { erased: Object.keys(units), units, redacted: [...redacted], change };
}

/** `texts` is all that the change said, so that the reply can name memories that still say it. */
export type ChangeErasePlan = ErasePlan & { texts: string[] };

export function* planChangeErase(space: SpaceStore, id: string): Steps<ChangeErasePlan> {
  const { memories, history } = space;
  const record = history.record(id);
  const revisions = history.revisions({ changes: [id] }, space.head.changes);
  const { ids, otherTexts } = broughtBy(memories, history, record, revisions);
  const texts = [...otherTexts, ...record.writes.flatMap(({ unit }) => unit ?? [])];
  return { ...(yield* planErase(space, ids, otherTexts)), texts };
}

export function eraseChange(space: SpaceStore, actor: Actor, plan: ChangeErasePlan): EraseReply {
  const reply = erase(space, actor, plan);
  const holders = new Set(
    plan.texts.flatMap((text) => space.history.sayingLoosely(text).map(({ id }) => id)),
  );
  const notices = [...holders].map(
    (holder) => `${holder} has a text of this change, but did not come from it, so it stays.`,
  );
  return { ...reply, notices };
}
