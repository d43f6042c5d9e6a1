import type { Notes } from "../../src/counters/core/records/slot.ts";
import { pack } from "../base/rows.ts";
import { IdFilter } from "./id-filter.ts";
import { sharedMemory } from "./shared-memory.ts";
import type { Tables } from "./tables.ts";

/** A slot as it is stored. For a running total, `id` is the replica. Older releases stored only the first five or six. */
export type Stored = [
  tally: number,
  id: string,
  attempt: number,
  positive: number,
  negative: number,
  failed?: number,
  at?: number,
  /** A table gives them as JSON. */
  notes?: Notes | string | null,
];

// Each takes a plain list of ids, since picking fields out of JSON costs SQLite more than the seek.
// CROSS JOIN fixes the order of the loops, so each id is one seek whatever the node's size.
// Without the plus, SQLite would plan the statement again for each value that is bound.
const LATEST_ATTEMPTS = `
  SELECT r.* FROM json_each(?1) w CROSS JOIN reports r ON r.tally = +?2 AND r.id = w.value
  AND r.attempt = (SELECT max(attempt) FROM reports WHERE tally = +?2 AND id = w.value)`;
const EXACT_ATTEMPTS = `
  SELECT r.* FROM json_each(?) w CROSS JOIN reports r ON r.tally = +? AND r.id = w.value AND r.attempt = +?`;

/** What each column holds where a slot leaves it out. */
const ABSENT = [0, "", 0, 0, 0, 0, 0, null];

/** These bound the memory that the backlog takes, and how long it holds up callers to write it. */
const BACKLOG_SLOTS = 40_000;
const BACKLOG_BYTES = 20_000_000;
const BACKLOG_MS = 5_000;
/** A lookup reads all of an id's attempts in the backlog, and only two of those in the table. */
const BACKLOG_ATTEMPTS = 100;
/** About what a slot takes there, apart from its id. */
const SLOT_BYTES = 200;

const noteBytes = sharedMemory(24_000_000);

/**
 * Finds a node's reports by id, to tell a retry from a new one. A random id rewrites a whole page
 * of the table, so a busy node keeps a backlog in memory, and writes thousands at once, in order.
 * The journal already holds them, so the backlog is read from there after a restart, or after other
 * nodes have needed its memory.
 */
export class ReportIndex {
  isLoaded = false;
  readonly #tables: Tables;
  readonly #filter: IdFilter;
  /** For each tally and id, the slots that the table lacks, oldest first. */
  readonly #backlog = new Map<number, Map<string, Stored[]>>();
  #size = 0;
  #bytes = 0;
  #writtenAt = 0;

  constructor(tables: Tables) {
    this.#tables = tables;
    this.#filter = new IdFilter(tables);
  }

  /** Takes the journal's slots that the table lacks. */
  load(slots: Iterable<[position: number, slot: Stored]>): void {
    for (const [, slot] of slots) this.add(slot);
    this.isLoaded = true;
  }

  forget(): void {
    this.#clear(0);
    this.isLoaded = false;
  }

  #clear(writtenAt: number): void {
    this.#backlog.clear();
    this.#size = this.#bytes = 0;
    this.#writtenAt = writtenAt;
  }

  /** Runs a query once for each group of slots that give it the same values, with their ids first. */
  #byGroup(query: string, slots: Stored[], valuesOf: (slot: Stored) => number[]): Stored[] {
    const groups = Map.groupBy(slots, (slot) => valuesOf(slot).join());
    return [...groups.values()].flatMap((group) =>
      pack(group.map(([, id]) => id).sort()).flatMap(({ json }) => [
        ...this.#tables.read<Stored>(query, json, ...valuesOf(group[0] as Stored)),
      ]),
    );
  }

  /** Of these slots, the ones that are held, and the latest attempt of each. Later ones are newer. The table has no more than `most`. */
  find(wanted: Stored[], most: number): Stored[] {
    noteBytes(this, this.#bytes);
    const asked = this.#filter.perhapsHeld(wanted, most);
    const latest = this.#byGroup(LATEST_ATTEMPTS, asked, ([tally]) => [tally]);
    // An earlier attempt can only be held where a later one is, which is rare.
    const least = asked.some(([, , attempt]) => attempt === 0) ? 0 : 1;
    const earlier = latest.some(([, , attempt]) => attempt > least)
      ? this.#byGroup(EXACT_ATTEMPTS, asked, ([tally, , attempt]) => [tally, attempt])
      : [];
    const recent = new Set(wanted.map(([tally, id]) => this.#backlog.get(tally)?.get(id)));
    return [...latest, ...earlier, ...[...recent].flatMap((slots) => slots ?? [])];
  }

  add(slot: Stored): void {
    const [tally, id] = slot;
    const byId = this.#backlog.get(tally) ?? new Map<string, Stored[]>();
    this.#backlog.set(tally, byId);
    const attempts = byId.get(id)?.push(slot);
    if (!attempts) byId.set(id, [slot]);
    else if (attempts > BACKLOG_ATTEMPTS) this.#writtenAt = 0;
    this.#size++;
    this.#bytes +=
      SLOT_BYTES +
      2 * (id.length + (typeof slot[7] === "object" ? 50 + (slot[7]?.tags?.length ?? 0) : 0));
  }

  /** Writes the backlog if it is due, as it is at a quiet node's every write. Says whether it did. */
  catchUp(): boolean {
    const isDue =
      this.#size >= BACKLOG_SLOTS ||
      this.#bytes >= BACKLOG_BYTES ||
      Date.now() - this.#writtenAt >= BACKLOG_MS;
    if (isDue) this.#write();
    noteBytes(this, this.#bytes);
    return isDue;
  }

  #write(): void {
    for (const byId of this.#backlog.values()) {
      const slots = [...byId.keys()].sort().flatMap((id) => byId.get(id) as Stored[]);
      this.#filter.add(slots);
      this.#insert(slots);
    }
    this.#clear(Date.now());
  }

  /**
   * Most columns are alike in all of these, and such a one is bound once in place of being picked out
   * of each row. Of two versions of a slot, the later one holds all that the earlier did.
   */
  #insert(slots: Stored[]): void {
    const valueAt = (slot: Stored, column: number): unknown => slot[column] ?? ABSENT[column];
    const [picked, alike]: [number[], unknown[]] = [[], []];
    const columns = ABSENT.map((_, column) => {
      const value = valueAt(slots[0] as Stored, column);
      // An id always goes through JSON, as it does when it is looked up.
      const isPlain = value === null || typeof value === "number";
      const isAlike = isPlain && slots.every((slot) => valueAt(slot, column) === value);
      return isAlike ? `?${1 + alike.push(value)}` : `value->>${picked.push(column) - 1}`;
    });
    const insert = `INSERT OR REPLACE INTO reports SELECT ${columns} FROM json_each(?1)`;
    for (const { json } of pack(slots.map((slot) => picked.map((column) => valueAt(slot, column)))))
      this.#tables.write(insert, json, ...(alike as SqlStorageValue[]));
  }
}
