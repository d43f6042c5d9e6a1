import { fail } from "../../src/base/core/errors.ts";
import { randomHex } from "../../src/base/core/random.ts";
import { fold, quoted } from "../../src/base/core/text/fold.ts";
import { joinSlots } from "../../src/counters/core/count.ts";
import {
  decide,
  type NodeFlags,
  type NodeStatus,
  type NodeSummary,
  type NodeView,
  offBasis,
  type Standing,
  viewOf,
} from "../../src/counters/core/decision.ts";
import {
  type Definition,
  define,
  type Rules,
  refuseOtherRules,
  rulesIn,
  sameDefinition,
} from "../../src/counters/core/definition.ts";
import {
  type Change,
  type Ledger,
  NO_CHANGE,
  type Tally,
  tallyKey,
} from "../../src/counters/core/draft.ts";
import { eventsOf, type NodeEvent } from "../../src/counters/core/events.ts";
import type { Split } from "../../src/counters/core/fuse.ts";
import { gateFor, type Sender } from "../../src/counters/core/gate.ts";
import { type LogEntry, loggedReports, loggedTotals } from "../../src/counters/core/log.ts";
import type { MergeReply } from "../../src/counters/core/merge.ts";
import type { Receipt } from "../../src/counters/core/receipt.ts";
import { countRequest } from "../../src/counters/core/request.ts";
import { type Slot, type SlotMaps, slotKey, writeSlot } from "../../src/counters/core/slot.ts";
import type { Incoming, Seal, State } from "../../src/counters/core/state.ts";
import { migrate } from "../base/migrate.ts";
import { badCursor, PAGE_CHARACTERS } from "../base/rows.ts";
import { Announcer } from "./announcer.ts";
import { DayTable } from "./days.ts";
import { NodeLog } from "./log.ts";
import { MIGRATIONS } from "./migrations.ts";
import { SlotTable } from "./slots.ts";
import { TallyTable } from "./tallies.ts";

/** Late reports are logged for so many entries after a seal, lest they push out the record. */
const LOGGED_AFTER_SEAL = 1_000;

export interface Observer {
  /** Called before anything changes that a list of nodes shows. It may throw. */
  beforeChange(): void;
  hear(events: NodeEvent[]): void;
}

/** One replica of a node: loads from storage, asks the core, and saves. Change it inside `transact`. */
export class Replica {
  /** The part of its id that stays the same for as long as it is stored. */
  readonly lineage: string;
  readonly id: string;
  readonly slots: SlotTable;
  readonly ledger: Ledger;
  readonly log: NodeLog;
  readonly days: DayTable;
  readonly announcer: Announcer;
  definition: Definition;
  standing: Standing;
  readonly #storage: DurableObjectStorage;
  readonly #kv: SyncKvStorage;
  readonly #observer: Observer | undefined;
  readonly #tallies: TallyTable;
  readonly #revoked: Set<string>;
  /** The id that it had at its latest change. Cursors carry this one, so they outlast a restart. */
  #changedAs: string;
  /** The length of the log when it was sealed. */
  #sealedAt: number | undefined;
  #seal: Seal | undefined;

  static create(storage: DurableObjectStorage, definition: Definition): void {
    migrate(storage, MIGRATIONS);
    storage.kv.put("definition", definition);
    storage.kv.put("replica", randomHex(6));
    new DayTable(storage.sql).open(new Date().toISOString(), decide(definition, []).pn_counter);
  }

  constructor(storage: DurableObjectStorage, epoch: string, observer?: Observer) {
    migrate(storage, MIGRATIONS);
    const { kv, sql } = storage;
    this.#storage = storage;
    this.#kv = kv;
    this.#observer = observer;
    this.lineage = kv.get("replica") as string;
    this.id = this.lineage + epoch;
    if (!kv.get("changed_as")) kv.put("changed_as", this.id);
    this.#changedAs = kv.get("changed_as") as string;
    this.#sealedAt = kv.get("sealed_at");
    if (this.#sealedAt !== undefined) this.#seal = { floor: kv.get("floor") ?? false };
    this.definition = kv.get("definition") as Definition;
    this.log = new NodeLog(sql);
    this.days = new DayTable(sql);
    this.announcer = new Announcer(kv);
    this.#revoked = new Set(kv.get<string[]>("revoked"));
    this.#tallies = new TallyTable(sql);
    this.slots = new SlotTable(sql, this.#tallies);
    this.ledger = {
      tallies: this.#tallies.byKey,
      revoked: this.#revoked,
      held: (wanted) => this.slots.held(wanted),
    };
    this.standing = this.#decide();
  }

  #decide(): Standing {
    return decide(this.definition, this.#counted, this.#seal?.floor);
  }

  get sealed(): Seal | undefined {
    return this.#seal;
  }

  get revoked(): string[] {
    return [...this.#revoked].sort();
  }

  get view(): NodeView {
    const spelt = this.#tallies.byNumber.filter(
      ({ source, spelling }) => this.#revoked.has(source) && spelling !== source,
    );
    const spellings = new Map(spelt.map(({ source, spelling }) => [source, spelling]));
    const revoked = this.revoked.map((source) => spellings.get(source) ?? source);
    return { ...viewOf(this.standing, this.#counted, revoked), ...this.#flags };
  }

  get status(): NodeStatus {
    return { ...this.standing, ...this.#flags };
  }

  get summary(): NodeSummary {
    const { node, decision, score, threshold, pn_counter, remaining } = this.standing;
    const totals = { pn_counter, ...(remaining && { remaining }) };
    return { node, decision, score, threshold, ...totals, ...this.#flags, cursor: this.#cursor() };
  }

  get #isSealed(): boolean {
    return this.#seal !== undefined;
  }

  get #flags(): NodeFlags {
    return {
      ...(this.announcer.isCatchingUp && { catching_up: true }),
      ...(this.#isSealed && { sealed: true }),
    };
  }

  get #counted(): Tally[] {
    return this.#tallies.byNumber.filter((tally) => !this.#revoked.has(tally.source));
  }

  spellingOf(slot: Slot): string {
    return this.#tallies.byKey.get(tallyKey(slot))?.spelling ?? slot.source;
  }

  #cursor(position = this.slots.head): string {
    return `${this.#changedAs}.${position}`;
  }

  #refuseIfSealed(what: string): void {
    if (!this.#isSealed) return;
    fail("sealed", `The node ${quoted(this.definition.node)} is sealed, and takes no ${what}.`);
  }

  /** However many changes the work makes, they are written as one set of rows, or not at all. */
  transact<T>(work: () => T): T {
    return this.#storage.transactionSync(() => {
      const result = work();
      for (const table of [this.#tallies, this.slots, this.log]) table.write();
      return result;
    });
  }

  /** Stores a change to the counter or the rules, and moves the cursor even if there is none. */
  store({ slots, tallies, revoked }: Change, definition: Definition): void {
    this.#observer?.beforeChange();
    if (this.#changedAs !== this.id) this.#kv.put("changed_as", this.id);
    this.#changedAs = this.id;
    this.#tallies.save(tallies);
    this.slots.save(slots);
    for (const source of revoked) this.#revoked.add(source);
    if (revoked.length > 0) this.#kv.put("revoked", this.revoked);
    if (definition !== this.definition) this.#kv.put("definition", definition);
    this.definition = definition;
    this.standing = this.#decide();
  }

  markSealed(seal: Seal): void {
    this.#sealedAt ??= this.log.length;
    this.#seal = seal;
    this.#kv.put("sealed_at", this.#sealedAt);
    this.#kv.put("floor", seal.floor);
    this.standing = this.#decide();
  }

  /** Stores a change, and enters it in the days and the log. */
  #save(
    change: Change,
    entry: Omit<LogEntry, "at">,
    definition = this.definition,
    seal?: Seal,
  ): void {
    const before = this.standing;
    this.store(change, definition);
    this.days.open(new Date().toISOString(), before.pn_counter);
    if (seal) this.markSealed(seal);
    const { revoked } = change;
    const sealed = seal && { sealed: true as const };
    this.#record({ ...entry, ...(revoked.length > 0 && { revoked }), ...sealed }, before);
  }

  /** Logs an entry with any news of the decision or a quota, unless that leaves nothing to say. */
  #record(entry: Omit<LogEntry, "at">, before = this.standing): void {
    const news = this.announcer.news(before, this.standing);
    const totals = (news.decision || entry.sealed) && loggedTotals(this.standing, this.#counted);
    const { source, reports, ...rest } = { ...entry, ...news, ...totals };
    if (reports.length === 0 && Object.keys(rest).length === 0) return;
    const at = new Date().toISOString();
    this.log.append({ at, source, reports, ...rest });
    if (news.decision || news.limit_reached) this.#observer?.hear(eventsOf(news, at, this.status));
  }

  redefine(definition: Definition, source: string): void {
    const same = sameDefinition(definition, this.definition);
    if (!same) this.#refuseIfSealed("new rules");
    // Rules that differ only in order or spelling are saved too, unless the node is sealed.
    if (this.#isSealed || JSON.stringify(definition) === JSON.stringify(this.definition)) return;
    const rules = { rules: rulesIn(definition), previous_rules: rulesIn(this.definition) };
    this.#save(NO_CHANGE, { source, reports: [], ...rules }, definition);
  }

  fuse(
    stated: Partial<Rules>,
    reports: readonly unknown[],
    sender: Sender & { keyId?: string },
    split?: Split,
  ): Receipt[] {
    refuseOtherRules(this.definition, stated);
    const gated = reports.map(gateFor(this.definition, sender, this.id));
    const { receipts, change, isRefused } = countRequest(this.ledger, gated, this.definition, {
      now: Date.now(),
      isSealed: this.#isSealed,
      sender,
    });
    const { source, keyId } = sender;
    const entry: Omit<LogEntry, "at"> = {
      source,
      ...loggedReports(reports, gated, receipts, source),
    };
    if (isRefused) entry.reports = [];
    const counts = change.slots.length > 0;
    if (counts) this.#observer?.beforeChange();
    if (split && !isRefused) {
      const batch = `${keyId}#${split.id}`;
      if (!split.more) this.announcer.notePage(batch, false, this.standing);
      else if (counts && this.announcer.notePart(fold(source), batch, this.standing))
        entry.in_parts = split.id;
    }
    if (counts) {
      this.#save(change, entry);
    } else {
      const hasRoom = this.log.length - (this.#sealedAt ?? this.log.length) < LOGGED_AFTER_SEAL;
      this.#record(hasRoom ? entry : { source, reports: [] });
    }
    return receipts;
  }

  revoke(revoked: string, source: string): void {
    const change = joinSlots(this.ledger, [], [fold(revoked)]);
    if (change.revoked.length === 0) return;
    this.#refuseIfSealed("revocations");
    this.#save(change, { source, reports: [] });
  }

  seal(source: string): void {
    if (this.#isSealed) return;
    this.#save(NO_CHANGE, { source, reports: [] }, this.definition, { floor: true });
  }

  /** Tells what was held back for a sync that has since broken off. */
  giveUpOnSyncs(): void {
    this.#record({ source: "sync", reports: [] });
  }

  /** `keyId` tells apart senders whose states do not name their replica. */
  merge(incoming: Incoming, source: string, keyId = ""): MergeReply {
    const from = this.slots.head === 0 ? null : this.#cursor();
    const change = joinSlots(this.ledger, incoming.slots, incoming.revoked);
    // Of two seals the stricter wins, so that replicas agree whichever they hear first.
    const isNews = !this.#seal || (incoming.seal?.floor && !this.#seal.floor);
    const seal = isNews ? incoming.seal : undefined;
    const changed = change.slots.length + change.revoked.length + (seal ? 1 : 0);
    // A replica's state holds what it acknowledged before the seal. A foreign counter is new evidence.
    if (changed > 0 && incoming.replica === undefined) this.#refuseIfSealed("foreign counters");
    const { rules, cursor, more } = incoming;
    const sender = `${keyId}/${incoming.replica}`;
    // A page that was meant for another replica continues a state that this one may not have.
    const isPartial = more || (incoming.receiver ?? this.id) !== this.id;
    if (isPartial || changed > 0) this.#observer?.beforeChange();
    this.announcer.notePage(sender, isPartial, this.standing);
    const entry = { source, reports: [], merged: change.slots.length };
    if (changed > 0) this.#save(change, entry, this.definition, seal);
    else this.#record({ source, reports: [] });
    const { definition } = this;
    return {
      ...this.status,
      changed,
      replica: this.id,
      cursor,
      more,
      definition_differs: rules !== undefined && !sameDefinition(definition, define("", rules)),
      off_basis: offBasis(definition.basis, this.#counted),
      learned: { from, to: this.#cursor() },
    };
  }

  #position(cursor: string | undefined): number {
    if (!cursor) return 0;
    const [, replica, digits] = /^(.+)\.(\d{1,15})$/.exec(cursor) ?? badCursor("since");
    // Ignore another replica's cursor, and one past our head: storage was restored from a backup.
    return replica === this.#changedAs && Number(digits) <= this.slots.head ? Number(digits) : 0;
  }

  /** What changed after a cursor, cut to fit in one merge request. */
  state(since: string | undefined, limit: number): State {
    const maps: SlotMaps = { positive: {}, negative: {} };
    let reached = this.#position(since);
    let [count, characters, more] = [0, 0, false];
    for (const [position, slot] of this.slots.after(reached)) {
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
      ...this.#flags,
      ...(this.#seal?.floor && { floor: true }),
      cursor: more ? this.#cursor(reached) : this.#cursor(),
      more,
    };
  }
}
