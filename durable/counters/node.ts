import type { NodePart } from "../../src/base/core/backup.ts";
import { type Answer, MemoryFusionError, outcomeOf, unwrap } from "../../src/base/core/errors.ts";
import { sameName } from "../../src/base/core/input/names.ts";
import type { Day, NodeStatus, NodeSummary, NodeView } from "../../src/counters/core/decision.ts";
import type { Definition, Rules } from "../../src/counters/core/definition.ts";
import type { Split } from "../../src/counters/core/fuse.ts";
import type { Sender } from "../../src/counters/core/gate.ts";
import type { LogEntry } from "../../src/counters/core/log.ts";
import type { MergeReply } from "../../src/counters/core/merge.ts";
import type { Receipt } from "../../src/counters/core/receipt.ts";
import type { Incoming, State } from "../../src/counters/core/state.ts";
import { type Lent, Listing } from "../base/listing.ts";
import { isCreated } from "../base/migrate.ts";
import { setAlarm } from "../base/open-objects.ts";
import { ReleaseObject } from "../base/release.ts";
import type { Paging } from "../base/rows.ts";
import { Turns } from "../base/turns.ts";
import { dump, load } from "./backup.ts";
import { Outbox } from "./outbox.ts";
import { Replica } from "./replica.ts";

/** The platform gives up on an alarm that keeps throwing, so a failed one is set again instead. */
const ALARM_RETRY_MS = 10_000;

/** Each reply holds the node's status, and so many dimensions of the largest kind fit in one message. */
const SHARED_DIMENSIONS = 1_000;

/** Who is writing. */
export interface Writer extends Sender {
  keyId: string;
  /** Whether the tenant has webhooks. Without any, events are not stored. */
  hasWebhooks: boolean;
}

export interface FuseCall {
  stated: Partial<Rules>;
  reports: unknown[];
  by: Writer;
  split: Split | undefined;
}

export interface Fused {
  status: NodeStatus;
  receipts: Receipt[];
}

/** One tenant's node. Every call answers `undefined` while there is no such node. */
export class FusionNode extends ReleaseObject {
  #loaded: Replica | undefined;
  #outbox: Outbox | undefined;
  readonly #listing = new Listing("node", this.ctx, this.env);
  /** Readers waiting for `ship`. */
  readonly #waiting = new Set<() => void>();
  #keepsEvents = false;
  /** The alarm that this instance last set. */
  #alarm: number | undefined;
  readonly #turns = new Turns<FuseCall, Answer<Fused>>();

  get #replica(): Replica | undefined {
    const { storage } = this.ctx;
    if (!this.#loaded && isCreated(storage)) {
      // The epoch ends up in slot keys and cursors, so it is kept short and plain.
      const epoch = `${this.env.REPLICA_EPOCH ?? ""}`.replace(/\W/g, "").slice(-32);
      this.#loaded = new Replica(storage, epoch, {
        beforeChange: () => this.#listing.beforeChange(),
        hear: (events) => {
          if (this.#keepsEvents) for (const event of events) this.#outbox?.add(event);
        },
      });
      this.#outbox ??= new Outbox(storage);
    }
    return this.#loaded;
  }

  #read<T>(work: (replica: Replica) => T): Answer<T> {
    const replica = this.#replica;
    return replica && outcomeOf(() => work(replica));
  }

  #transact<T>(replica: Replica, work: (replica: Replica) => T): T {
    try {
      const result = replica.transact(() => work(replica));
      this.#setAlarm();
      if (replica.standing.decision === "ship") this.#wake();
      return result;
    } catch (error) {
      // These two come before any write. After anything else, memory may be ahead of storage.
      const early = error instanceof MemoryFusionError || Listing.isWaiting(error);
      if (!early) this.#loaded = undefined;
      throw error;
    }
  }

  #write<T>(by: Pick<Writer, "hasWebhooks">, work: (replica: Replica) => T): Promise<Answer<T>> {
    return this.#listing.write(() => {
      this.#keepsEvents = by.hasWebhooks;
      return this.#read((replica) => this.#transact(replica, work));
    });
  }

  /** A write that answers with the node as it then is. */
  #change(by: Writer, work: (replica: Replica) => void): Promise<Answer<NodeView>> {
    return this.#write(by, (replica) => {
      work(replica);
      return replica.view;
    });
  }

  /** A request that is refused has changed nothing, so the others in its transaction go on. */
  async #fuseTogether(calls: FuseCall[]): Promise<Answer<Fused>[]> {
    const answer = await this.#write({ hasWebhooks: false }, (replica) => {
      // If a later request were the first to wait for the list, it would roll back the earlier ones.
      if (calls.length > 1) this.#listing.beforeChange();
      return calls.map(({ stated, reports, by, split }) =>
        outcomeOf(() => {
          this.#keepsEvents = by.hasWebhooks;
          const receipts = replica.fuse(stated, reports, by, split);
          return { status: replica.status, receipts };
        }),
      );
    });
    return answer ? unwrap(answer) : [];
  }

  #wake(): void {
    for (const wake of this.#waiting) wake();
  }

  /** It shares the commit of the write before it, so that no stored event is left without one. */
  #setAlarm(due = this.#loaded?.announcer.quietUntil ?? this.#outbox?.due): void {
    if (due === this.#alarm) return;
    if (due === undefined) void this.ctx.storage.deleteAlarm();
    else setAlarm(this.ctx, this.env, due);
    this.#alarm = due;
  }

  override async alarm(): Promise<void> {
    try {
      await this.#write({ hasWebhooks: true }, (replica) => replica.giveUpOnSyncs());
      if (this.#replica?.announcer.isCatchingUp === false && this.#outbox?.due !== undefined)
        await this.#outbox.handOver(this.#listing.tenant);
      // The alarm that is running is used up, even if the next one is for the same time.
      this.#alarm = Number.NaN;
      this.#setAlarm();
    } catch (error) {
      console.error(`The alarm of the node ${this.ctx.id.name} failed.`, error);
      this.#setAlarm(Date.now() + ALARM_RETRY_MS);
    }
  }

  /** It throws if the data cannot be read. */
  hasData(): boolean {
    return this.#replica !== undefined;
  }

  /** One that exists keeps its definition. */
  create(definition: Definition): void {
    const { storage } = this.ctx;
    if (isCreated(storage)) return;
    storage.transactionSync(() => Replica.create(storage, definition));
    this.#listing.start();
  }

  redefine(definition: Definition, by: Writer): Promise<Answer<NodeView>> {
    return this.#change(by, (replica) => replica.redefine(definition, by.source));
  }

  /** The requests of one turn are judged one by one, and share a transaction and its wait for the disk. */
  fuse(calls: FuseCall[]): Promise<Answer<Fused>[]> {
    return Promise.all(
      calls.map((call) => this.#turns.join("", call, (all) => this.#fuseTogether(all))),
    );
  }

  /** As `fuse`, unless the replies might not fit in one message. Each request must then come alone. */
  async fuseShared(calls: FuseCall[]): Promise<(Answer<Fused> | "alone")[]> {
    const dimensions = calls.length * (this.#replica?.definition.basis.length ?? 0);
    return dimensions > SHARED_DIMENSIONS ? calls.map(() => "alone") : this.fuse(calls);
  }

  merge(incoming: Incoming, by: Writer): Promise<Answer<MergeReply>> {
    return this.#write(by, (replica) => replica.merge(incoming, by.source, by.keyId));
  }

  revoke(source: string, by: Writer): Promise<Answer<NodeView>> {
    return this.#change(by, (replica) => replica.revoke(source, by.source));
  }

  seal(by: Writer): Promise<Answer<NodeView>> {
    return this.#change(by, (replica) => replica.seal(by.source));
  }

  /** Gives it the name that its tenant lists. Before 0.3.0, a PUT in another case changed only this one. */
  spellAs(name: string): void {
    const definition = this.#replica?.definition;
    if (!definition || sameName(definition.node, name)) return;
    this.ctx.storage.kv.put("definition", { ...definition, node: name });
    this.#loaded = undefined;
  }

  summary(name: string): Answer<Lent<NodeSummary>> {
    this.spellAs(name);
    // The mark of a sync ends by itself, with no write that would withdraw the summary.
    return this.#read(({ summary }) =>
      this.#listing.lend(summary, summary.catching_up ? 0 : undefined),
    );
  }

  /** Answers as soon as the node ships with no sync under way, and otherwise after `waitMs`. */
  async read(waitMs: number): Promise<Answer<NodeView>> {
    const deadline = Date.now() + waitMs;
    for (let replica = this.#replica; replica && Date.now() < deadline; replica = this.#replica) {
      const ships = replica.standing.decision === "ship";
      if (ships && !replica.announcer.isCatchingUp) break;
      const until = Math.min(deadline, (ships && replica.announcer.quietUntil) || deadline);
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.#waiting.delete(wake);
          resolve();
        };
        const timer = setTimeout(wake, until - Date.now());
        this.#waiting.add(wake);
      });
    }
    return this.#read((replica) => replica.view);
  }

  state(since: string | undefined, limit: number): Answer<State> {
    return this.#read((replica) => replica.state(since, limit));
  }

  log(paging: Paging): Answer<{ entries: LogEntry[]; cursor: string | null }> {
    return this.#read((replica) => replica.log.page(paging));
  }

  days(paging: Paging): Answer<{ days: Day[]; cursor: string | null }> {
    return this.#read((replica) => replica.days.page(paging, replica.standing.pn_counter));
  }

  dump(cursor: string | undefined): Answer<ReturnType<typeof dump>> {
    return this.#read((replica) => dump(replica, cursor));
  }

  load(part: NodePart): Promise<Answer<void>> {
    return this.#write({ hasWebhooks: false }, (replica) =>
      load(replica, this.ctx.storage.kv, part),
    );
  }

  async erase(): Promise<void> {
    await this.ctx.blockConcurrencyWhile(async () => {
      if (this.#outbox) this.#outbox.closed = true;
      this.#loaded = this.#outbox = this.#alarm = undefined;
      await this.ctx.storage.deleteAlarm();
      await this.ctx.storage.deleteAll();
    });
    this.#wake();
  }
}
