import { randomHex } from "../../src/base/core/random.ts";
import { decide, type Standing } from "../../src/counters/core/decision.ts";
import type { Definition } from "../../src/counters/core/definition.ts";
import type { Tally } from "../../src/counters/core/draft.ts";
import type { Hold, Runs } from "../../src/counters/core/holds.ts";
import { after, type Ledger, type Plan } from "../../src/counters/core/ledger.ts";
import * as records from "../../src/counters/core/records/index.ts";
import type { Slot } from "../../src/counters/core/records/slot.ts";
import { migrate } from "../base/migrate.ts";
import { DayTable } from "./days.ts";
import { NodeLog } from "./log.ts";
import { MIGRATIONS } from "./migrations.ts";
import { Outbox } from "./outbox.ts";
import { SlotTable } from "./slots.ts";
import { TallyTable } from "./tallies.ts";

/** A node's ledger in its storage. It decides nothing: it saves plans, inside `transact`. */
export class StoredLedger implements Ledger {
  /** The part of the replica's id that stays the same for as long as it is stored. */
  readonly lineage: string;
  readonly replica: string;
  readonly tallies: ReadonlyMap<string, Tally>;
  readonly slots: SlotTable;
  readonly log: NodeLog;
  readonly days: DayTable;
  readonly outbox: Outbox;
  definition: Definition;
  marks: records.Marks;
  standing: Standing;
  hold: Hold | undefined;
  /** The id that it had at its latest change. Cursors carry this one, so they outlast a restart. */
  changedAs: string;
  readonly #storage: DurableObjectStorage;
  readonly #tallies: TallyTable;

  static create(storage: DurableObjectStorage, definition: Definition, now: number): void {
    migrate(storage, MIGRATIONS);
    storage.kv.put("definition", definition);
    storage.kv.put("replica", randomHex(6));
    new DayTable(storage.sql).open(now, decide(definition, []).pn_counter);
  }

  constructor(storage: DurableObjectStorage, epoch: string) {
    migrate(storage, MIGRATIONS);
    const { kv, sql } = storage;
    this.#storage = storage;
    this.lineage = kv.get("replica") as string;
    this.replica = this.lineage + epoch;
    if (!kv.get("changed_as")) kv.put("changed_as", this.replica);
    this.changedAs = kv.get("changed_as") as string;
    this.definition = kv.get("definition") as Definition;
    this.hold = kv.get("syncs");
    // Marks are stored as the fields that they have in a state, but a seal by the log's length then.
    const fields = Object.fromEntries(records.MARK_FIELDS.map((name) => [name, kv.get(name)]));
    const stored = records.RecordFields.parse({
      ...fields,
      sealed: kv.get("sealed_at") !== undefined,
    });
    this.marks = records.joinMarks(
      records.NO_MARKS,
      records.decode(stored) as records.Mark[],
    ).marks;
    this.log = new NodeLog(sql);
    this.days = new DayTable(sql);
    this.outbox = new Outbox(storage);
    this.#tallies = new TallyTable(sql);
    this.tallies = this.#tallies.byKey;
    this.slots = new SlotTable(sql, this.#tallies);
    this.standing = after(this, this.definition).standing;
  }

  held(wanted: readonly Slot[]): Slot[] {
    return this.slots.held(wanted);
  }

  runs(): Runs {
    return this.#storage.kv.get("runs") ?? new Map();
  }

  loggedSinceSeal(): number {
    return this.log.length - (this.#storage.kv.get<number>("sealed_at") ?? this.log.length);
  }

  cursor(position = this.slots.head): string {
    return `${this.changedAs}.${position}`;
  }

  /** However many plans the work saves, they are written as one set of rows, or not at all. */
  transact<T>(work: () => T): T {
    return this.#storage.transactionSync(() => {
      const result = work();
      for (const table of [this.#tallies, this.slots, this.log]) table.write();
      return result;
    });
  }

  save({ head, change, day, runs, entry, events = [] }: Plan): void {
    const { kv } = this.#storage;
    if (change) {
      if (this.changedAs !== this.replica) kv.put("changed_as", this.replica);
      this.changedAs = this.replica;
      this.#tallies.save(change.tallies);
      this.slots.save(change.slots);
    }
    if (day !== undefined) this.days.open(day, this.standing.pn_counter);
    if (head.marks !== this.marks) this.#saveMarks(head.marks);
    if (head.definition !== this.definition) kv.put("definition", head.definition);
    if (head.hold !== this.hold) head.hold ? kv.put("syncs", head.hold) : kv.delete("syncs");
    if (runs) kv.put("runs", runs);
    Object.assign(this, head);
    if (entry) this.log.append(entry);
    for (const event of events) this.outbox.add(event);
  }

  #saveMarks(marks: records.Marks): void {
    const { kv } = this.#storage;
    const {
      sealed,
      positive: _,
      negative: __,
      ...fields
    } = records.encode(records.listMarks(marks));
    for (const [name, value] of Object.entries(fields)) kv.put(name, value);
    if (sealed && kv.get("sealed_at") === undefined) kv.put("sealed_at", this.log.length);
  }
}
