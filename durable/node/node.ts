import { DurableObject } from "cloudflare:workers";
import { type Answer, MemoryFusionError, outcomeOf } from "../../src/core/errors.ts";
import type {
  CatchingUp,
  NodeSummary,
  NodeView,
  Standing,
} from "../../src/core/fusion/decision.ts";
import type { Definition, Rules } from "../../src/core/fusion/definition.ts";
import type { Sender } from "../../src/core/fusion/gate.ts";
import type { LogEntry } from "../../src/core/fusion/log.ts";
import type { MergeReply } from "../../src/core/fusion/merge.ts";
import type { Incoming, State } from "../../src/core/fusion/state.ts";
import type { Verdict } from "../../src/core/fusion/verdict.ts";
import type { DurableBindings } from "../bindings.ts";
import { isCreated } from "../migrate.ts";
import type { Paging } from "../rows.ts";
import { Replica } from "./replica.ts";

/** How long the next page of a sync is waited for, before it is taken to have broken off. */
const NEXT_PAGE_MS = 30_000;

/** One tenant's node. */
export class FusionNode extends DurableObject<DurableBindings> {
  #loaded: Replica | undefined;
  /** Readers waiting for `ship`. */
  readonly #waiting = new Set<() => void>();
  /** The evidence against may be on a later page, so no reader is told `ship` early until then. */
  #catchingUpUntil = 0;
  #turn: Promise<void> | undefined;

  /** Every call answers `undefined` while there is no such node. */
  #read<T>(work: (replica: Replica) => T): Answer<T> {
    if (!this.#loaded && isCreated(this.ctx.storage)) {
      // The epoch ends up in slot keys and cursors, so it is kept short and plain.
      const epoch = `${this.env.REPLICA_EPOCH ?? ""}`.replace(/\W/g, "").slice(-32);
      this.#loaded = new Replica(this.ctx.storage, epoch);
    }
    const replica = this.#loaded;
    return replica && outcomeOf(() => work(replica));
  }

  #write<T>(work: (replica: Replica) => T): Answer<T> {
    return this.#read((replica) => {
      try {
        const result = this.ctx.storage.transactionSync(() => work(replica));
        if (this.#waiting.size > 0 && this.#ships(replica)) this.#wake();
        return result;
      } catch (error) {
        // A refusal comes before any write. After anything else, memory may be ahead of storage.
        if (!(error instanceof MemoryFusionError)) this.#loaded = undefined;
        throw error;
      }
    });
  }

  /**
   * Writes that run in one turn of the event loop share one commit, and so one wait for the disk.
   * Each is still its own transaction, and no reply leaves before that commit.
   */
  #nextTurn(): Promise<void> {
    this.#turn ??= scheduler.wait(0).then(() => {
      this.#turn = undefined;
    });
    return this.#turn;
  }

  #ships(replica: Replica): boolean {
    return Date.now() >= this.#catchingUpUntil && replica.standing.decision === "ship";
  }

  #marked<T extends NodeSummary>(decided: T): T & CatchingUp {
    return Date.now() < this.#catchingUpUntil ? { ...decided, catching_up: true } : decided;
  }

  #view(): Answer<NodeView> {
    return this.#read((replica) => this.#marked(replica.view));
  }

  #wake(): void {
    for (const answer of this.#waiting) answer();
  }

  /** Whether the node is new. */
  create(definition: Definition): boolean {
    const { storage } = this.ctx;
    if (isCreated(storage)) return false;
    storage.transactionSync(() => Replica.create(storage, definition));
    return true;
  }

  redefine(definition: Definition): Answer<NodeView> {
    return this.#write((replica) => {
      replica.redefine(definition);
      return this.#marked(replica.view);
    });
  }

  async fuse(
    stated: Partial<Rules>,
    reports: unknown[],
    sender: Sender,
  ): Promise<Answer<{ standing: Standing & CatchingUp; verdicts: Verdict[] }>> {
    await this.#nextTurn();
    return this.#write((replica) => {
      const verdicts = replica.fuse(stated, reports, sender);
      return { standing: this.#marked(replica.standing), verdicts };
    });
  }

  merge(incoming: Incoming, by: string): Answer<MergeReply> {
    return this.#write((replica) => {
      const reply = replica.merge(incoming, by);
      this.#catchingUpUntil = incoming.more ? Date.now() + NEXT_PAGE_MS : 0;
      return reply;
    });
  }

  revoke(source: string, by: string): Answer<NodeView> {
    return this.#write((replica) => {
      replica.revoke(source, by);
      return this.#marked(replica.view);
    });
  }

  summary(): Answer<NodeSummary> {
    return this.#read(({ standing: { node, decision, score, threshold } }) =>
      this.#marked({ node, decision, score, threshold }),
    );
  }

  /** Answers as soon as the node ships, and otherwise after `waitMs`. */
  async read(waitMs: number): Promise<Answer<NodeView>> {
    const now = this.#view();
    if (waitMs <= 0 || !this.#loaded || this.#ships(this.#loaded)) return now;
    return new Promise((resolve) => {
      const answer = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(answer);
        resolve(this.#view());
      };
      const timer = setTimeout(answer, waitMs);
      this.#waiting.add(answer);
    });
  }

  state(since: string | undefined, limit: number): Answer<State> {
    return this.#read((replica) => replica.state(since, limit));
  }

  log(paging: Paging): Answer<{ entries: LogEntry[]; cursor: string | null }> {
    return this.#read((replica) => replica.log.page(paging));
  }

  async erase(): Promise<void> {
    await this.ctx.blockConcurrencyWhile(async () => {
      this.#loaded = undefined;
      this.#catchingUpUntil = 0;
      await this.ctx.storage.deleteAll();
    });
    this.#wake();
  }
}
