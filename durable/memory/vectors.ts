import { memoryNumber } from "../../src/memory/core/space/ids.ts";
import type { SpaceMemory } from "../../src/memory/core/space/memory.ts";
import {
  BLOCK,
  type Block,
  embeddedText,
  emptyBlock,
  nearest,
  setSlot,
  type Vectors,
} from "../../src/memory/core/space/recall/vectors.ts";
import { jsonRows } from "../base/rows.ts";
import { AT_ONCE } from "../base/schedule.ts";
import type { Head } from "./head.ts";
import { shelfOf } from "./shelves.ts";

type Slot = { memory: SpaceMemory; vector?: Int8Array | undefined };
type Row = { number: number; vector: ArrayBuffer };

const tagOf = (shelf: string): number => shelf.charCodeAt(0);

const WITHOUT_ROW = `FROM memories m WHERE number > ?
  AND NOT EXISTS (SELECT 1 FROM vectors WHERE number = m.number) ORDER BY number`;

/** The memories' vectors. Until a model has made one, nothing here reads or writes a row. */
export class VectorTable implements Vectors {
  readonly #sql: SqlStorage;
  readonly #head: Head;

  constructor(sql: SqlStorage, head: Head) {
    this.#sql = sql;
    this.#head = head;
  }

  *read(numbers: readonly number[]): Iterable<{ number: number; vector: Int8Array }> {
    const select = `SELECT number, vector FROM json_each(?) CROSS JOIN vectors ON number = value
                    WHERE vector IS NOT NULL`;
    for (const { number, vector } of this.#sql.exec<Row>(select, JSON.stringify(numbers)))
      yield { number, vector: new Int8Array(vector) };
  }

  *blocks(where = "", ...values: number[]): Iterable<Block> {
    const select = `SELECT first, block FROM signs ${where}`;
    for (const row of this.#sql.exec<{ first: number; block: ArrayBuffer }>(select, ...values))
      yield { first: row.first, bytes: new Uint8Array(row.block) };
  }

  #setSlots(slots: readonly Slot[]): void {
    const numbered = slots.map((slot) => ({ ...slot, number: memoryNumber(slot.memory.id) }));
    for (const [first, some] of Map.groupBy(numbered, ({ number }) => number - (number % BLOCK))) {
      const [stored] = [...this.blocks("WHERE first = ?", first)];
      const block = stored?.bytes ?? emptyBlock(this.#head.vectors?.dimensions ?? 0);
      for (const { memory, number, vector } of some)
        setSlot(block, number, tagOf(shelfOf(memory)), vector);
      this.#sql.exec("INSERT OR REPLACE INTO signs VALUES (?, ?)", first, block);
    }
  }

  /** Follows a memory's change. A vector never outlives the text that it was made from. */
  track(before: SpaceMemory | undefined, after: SpaceMemory | undefined): void {
    if (!this.#head.vectors) return;
    const number = memoryNumber((before ?? after)?.id ?? "");
    if (before && after && embeddedText(before) === embeddedText(after)) {
      if (shelfOf(before) === shelfOf(after)) return;
      this.#setSlots([...this.read([number])].map(({ vector }) => ({ memory: after, vector })));
      return;
    }
    if (before) {
      this.#sql.exec("DELETE FROM vectors WHERE number = ?", number);
      this.#setSlots([{ memory: before }]);
    }
    if (after && number <= this.#head.vectors.filled)
      this.#sql.exec("INSERT INTO vectors (number, due) VALUES (?, ?)", number, AT_ONCE);
  }

  /** When a memory next needs a vector of this model, or null if none does. */
  nextDue(model: string): number | null {
    const { vectors, memories, indexed } = this.#head;
    if (vectors?.model !== model) return indexed > 0 ? AT_ONCE : null;
    if (vectors.filled < memories) return AT_ONCE;
    const select = "SELECT min(due) AS due FROM vectors WHERE due IS NOT NULL";
    return this.#sql.exec<{ due: number | null }>(select).one().due;
  }

  /** Memories that need a vector by now. Those that the endpoint has refused before come last. */
  due(model: string, now: number, limit: number): SpaceMemory[] {
    const select = (from: string, ...values: number[]): SpaceMemory[] =>
      jsonRows(this.#sql, `SELECT memory ${from} LIMIT ?`, ...values, limit);
    const { vectors } = this.#head;
    if (vectors?.model !== model) return select("FROM memories ORDER BY number");
    const fresh = select(WITHOUT_ROW, vectors.filled);
    const queued = "FROM vectors CROSS JOIN memories USING (number) WHERE vectors.due <= ?";
    return fresh.length > 0 ? fresh : select(`${queued} ORDER BY vectors.due`, now);
  }

  /** Drops the vectors if another model made them, or one of other dimensions. Says whether it did. */
  adopt(model: string, dimensions: number): boolean {
    const { vectors } = this.#head;
    if (vectors?.model === model && vectors.dimensions === dimensions) return false;
    this.#sql.exec("DELETE FROM vectors; DELETE FROM signs");
    this.#head.vectors = { model, dimensions, filled: 0 };
    return true;
  }

  put(slots: readonly Slot[]): void {
    const insert = "INSERT OR REPLACE INTO vectors (number, vector) VALUES (?, ?)";
    for (const { memory, vector } of slots) this.#sql.exec(insert, memoryNumber(memory.id), vector);
    this.#setSlots(slots);
  }

  /** Sets a refused text aside for a minute, and twice as long each time, up to eleven days. */
  postpone(id: string, now: number): void {
    const upsert = `INSERT INTO vectors (number, due, refusals) VALUES (?1, ?2 + 60000, 1)
      ON CONFLICT DO UPDATE SET due = ?2 + (60000 << min(refusals, 14)), refusals = refusals + 1`;
    this.#sql.exec(upsert, memoryNumber(id), now);
  }

  /** Moves `filled` up to the first memory that has no row. */
  advance(): void {
    const { vectors, memories } = this.#head;
    if (!vectors) return;
    const select = `SELECT number ${WITHOUT_ROW} LIMIT 1`;
    const [next] = this.#sql.exec<Row>(select, vectors.filled).toArray();
    vectors.filled = next ? next.number - 1 : memories;
  }

  /** The numbers of the memories on these shelves that are nearest to a vector. */
  nearest(query: Int8Array, shelves: readonly string[]): number[] {
    return nearest(this, query, shelves.map(tagOf));
  }
}
