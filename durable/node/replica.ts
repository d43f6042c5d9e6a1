import { countReports, joinSlots } from "../../src/core/fusion/count.ts";
import {
  decide,
  type NodeView,
  offBasis,
  type Standing,
  viewOf,
} from "../../src/core/fusion/decision.ts";
import {
  type Definition,
  define,
  type Rules,
  refuseOtherRules,
  sameDefinition,
} from "../../src/core/fusion/definition.ts";
import type { Change, Ledger, Tally } from "../../src/core/fusion/draft.ts";
import { gateFor, type Sender } from "../../src/core/fusion/gate.ts";
import { type LogEntry, logged } from "../../src/core/fusion/log.ts";
import type { MergeReply } from "../../src/core/fusion/merge.ts";
import { type SlotMaps, slotKey, writeSlot } from "../../src/core/fusion/slot.ts";
import type { Incoming, State } from "../../src/core/fusion/state.ts";
import type { Verdict } from "../../src/core/fusion/verdict.ts";
import { randomHex } from "../../src/core/random.ts";
import { fold } from "../../src/core/text/fold.ts";
import { migrate } from "../migrate.ts";
import { badCursor, PAGE_CHARACTERS } from "../rows.ts";
import { NodeLog } from "./log.ts";
import { MIGRATIONS } from "./migrations.ts";
import { SlotTable } from "./slots.ts";
import { TallyTable } from "./tallies.ts";

/** One replica of a node: loads from storage, asks the core, and saves. Call it in a transaction. */
export class Replica {
  readonly id: string;
  readonly log: NodeLog;
  definition: Definition;
  readonly #storage: DurableObjectStorage;
  readonly #tallies: TallyTable;
  readonly #slots: SlotTable;
  readonly #revoked: Set<string>;
  readonly #ledger: Ledger;

  static create(storage: DurableObjectStorage, definition: Definition): void {
    migrate(storage, MIGRATIONS);
    storage.kv.put("definition", definition);
    storage.kv.put("replica", randomHex(6));
  }

  constructor(storage: DurableObjectStorage, epoch: string) {
    migrate(storage, MIGRATIONS);
    this.#storage = storage;
    this.id = `${storage.kv.get<string>("replica")}${epoch}`;
    this.definition = storage.kv.get("definition") as Definition;
    this.log = new NodeLog(storage.sql);
    this.#revoked = new Set(storage.kv.get<string[]>("revoked"));
    this.#tallies = new TallyTable(storage.sql);
    this.#slots = new SlotTable(storage.sql, this.#tallies);
    this.#ledger = {
      tallies: this.#tallies.byKey,
      revoked: this.#revoked,
      held: (wanted) => this.#slots.held(wanted),
    };
  }

  get revoked(): string[] {
    return [...this.#revoked].sort();
  }

  get view(): NodeView {
    const spelt = this.#tallies.byNumber.filter(
      ({ source, spelling }) => this.#revoked.has(source) && spelling !== source,
    );
    const spellings = new Map(spelt.map(({ source, spelling }) => [source, spelling]));
    return viewOf(
      this.definition,
      this.counted,
      this.revoked.map((source) => spellings.get(source) ?? source),
    );
  }

  get counted(): Tally[] {
    return this.#tallies.byNumber.filter((tally) => !this.#revoked.has(tally.source));
  }

  get standing(): Standing {
    return decide(this.definition, this.counted);
  }

  #cursor(position = this.#slots.head): string {
    return `${this.id}.${position}`;
  }

  #save(change: Change, entry: Omit<LogEntry, "at">): void {
    if (change.slots.length === 0 && change.revoked.length === 0) return;
    this.#tallies.save(change.tallies);
    this.#slots.save(change.slots);
    const at = new Date().toISOString();
    if (change.revoked.length === 0) {
      this.log.append({ at, ...entry });
      return;
    }
    for (const source of change.revoked) this.#revoked.add(source);
    this.#storage.kv.put("revoked", this.revoked);
    this.log.append({ at, ...entry, revoked: change.revoked });
  }

  redefine(definition: Definition): void {
    this.#storage.kv.put("definition", definition);
    this.definition = definition;
  }

  fuse(stated: Partial<Rules>, reports: readonly unknown[], sender: Sender): Verdict[] {
    refuseOtherRules(this.definition, stated);
    const gated = reports.map(gateFor(this.definition, sender, this.id));
    const { verdicts, accepted, change } = countReports(this.#ledger, gated);
    const { source } = sender;
    this.#save(change, { source, reports: accepted.map((report) => logged(report, source)) });
    return verdicts;
  }

  revoke(source: string, by: string): void {
    this.#save(joinSlots(this.#ledger, [], [fold(source)]), { source: by, reports: [] });
  }

  merge(incoming: Incoming, by: string): MergeReply {
    const from = this.#slots.head === 0 ? null : this.#cursor();
    const change = joinSlots(this.#ledger, incoming.slots, incoming.revoked);
    this.#save(change, { source: by, reports: [], merged: change.slots.length });
    const { definition } = this;
    const { rules, cursor, more } = incoming;
    return {
      ...this.standing,
      changed: change.slots.length + change.revoked.length,
      replica: this.id,
      cursor,
      more,
      definition_differs: rules !== undefined && !sameDefinition(definition, define("", rules)),
      off_basis: offBasis(definition.basis, this.counted),
      learned: { from, to: this.#cursor() },
    };
  }

  #position(cursor: string | undefined): number {
    if (!cursor) return 0;
    const [, replica, digits] = /^(.+)\.(\d{1,15})$/.exec(cursor) ?? badCursor("since");
    // Another replica's positions mean nothing here, and neither do those of a lost future.
    return replica === this.id && Number(digits) <= this.#slots.head ? Number(digits) : 0;
  }

  /** What changed after a cursor, cut to fit in one merge request. */
  state(since: string | undefined, limit: number): State {
    const maps: SlotMaps = { positive: {}, negative: {} };
    let reached = this.#position(since);
    let [count, characters, more] = [0, 0, false];
    for (const [position, slot] of this.#slots.after(reached)) {
      more = count === limit || characters > PAGE_CHARACTERS;
      if (more) break;
      const key = slotKey(slot);
      writeSlot(maps, key, slot);
      count++;
      characters += (key.length + 20) * (slot.positive > 0 && slot.negative > 0 ? 2 : 1);
      reached = position;
    }
    return {
      crdt: "pn_counter",
      version: 1,
      ...this.definition,
      replica: this.id,
      ...maps,
      revoked: this.revoked,
      cursor: this.#cursor(reached),
      more,
    };
  }
}
