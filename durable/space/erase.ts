import type { Memory } from "../../src/core/metabolism/memory.ts";
import type { Actor } from "../../src/core/space/actor.ts";
import { Erasure, plainly } from "../../src/core/space/erase.ts";
import { changeId, memoryNumber } from "../../src/core/space/ids.ts";
import type { ChangeRecord } from "../../src/core/space/log.ts";
import { judged } from "../../src/core/space/plan.ts";
import type { EditReply } from "../../src/core/space/requests.ts";
import { dropReplies } from "./replies.ts";
import type { SpaceStore } from "./store.ts";

type Row = { change: number; json: string; present: string };

/** The rows that `clean` alters, gathered first since a table must not change under its cursor. */
function altered<T>(rows: Iterable<Row>, clean: (value: T, row: Row) => T): [T, Row][] {
  const found: [T, Row][] = [];
  for (const row of rows) {
    const value: T = JSON.parse(row.json);
    const cleaned = clean(value, row);
    if (JSON.stringify(cleaned) !== JSON.stringify(value)) found.push([cleaned, row]);
  }
  return found;
}

/** Removes a memory's text from every table. It reads them all: erasing is rare, and must be sure. */
export function erase(space: SpaceStore, actor: Actor, id: string): EditReply {
  const { sql, memories, history } = space;
  const erasure = new Erasure(memories, history, id);
  const gone = [...erasure.memories.values()];
  for (const memory of gone) {
    memories.remove(memory, history.textsOf(memory.id));
    sql.exec("DELETE FROM versions WHERE number = ?", memoryNumber(memory.id));
  }

  const states = `SELECT v.change, v.memory AS json, m.memory -> 'unit' AS present
                  FROM versions v JOIN memories m USING (number)`;
  const cleanState = (state: Memory, row: Row): Memory =>
    erasure.cleaned(state, JSON.parse(row.present));
  for (const [state, row] of altered(sql.exec<Row>(states), cleanState)) {
    history.putVersion(changeId(row.change), state);
    const current = memories.get(state.id) as Memory;
    memories.put(erasure.cleaned(current, current.unit));
    const { unit }: Memory = JSON.parse(row.json);
    if (unit !== state.unit && plainly(unit) !== plainly(current.unit))
      memories.forgetText(state.id, unit);
  }
  const cleanRecord = (record: ChangeRecord): ChangeRecord => ({
    ...record,
    writes: record.writes.map((write) => erasure.cleanedWrite(write)),
  });
  for (const [record] of altered(
    sql.exec<Row>("SELECT record AS json FROM changes"),
    cleanRecord,
  )) {
    history.putChange(record);
  }
  dropReplies(sql, (reply) => erasure.taints(reply));

  const writes = gone.map((memory) => ({
    store: memory.store,
    action: "delete" as const,
    id: memory.id,
  }));
  const change = space.carryOut(judged(space.scene(actor), "erase", [], writes), actor);
  return { memory: null, cascade_effects: [], erased: gone.map((memory) => memory.id), change };
}
