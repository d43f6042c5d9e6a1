import type { Standing } from "../../src/counters/core/decision.ts";
import { type News, usedUp } from "../../src/counters/core/events.ts";

/** How long the next page of a sync is waited for, before it is taken to have broken off. */
const NEXT_PAGE_MS = 30_000;
/** How long one source's batches can hold the node, and how long it must pause to hold it again. */
const LONGEST_HOLD_MS = 300_000;
const PAUSE_MS = 2 * NEXT_PAGE_MS;

interface Syncs {
  /** For each sender with more pages to come, until when they are waited for. */
  until: Map<string, number>;
  /** The decision before the first of those pages, and the quotas that were used up then. */
  decision: Standing["decision"];
  usedUp?: string[];
}

/** For each source that is sending batches in parts, the times of its first part and its latest. */
type Runs = Map<string, [first: number, latest: number]>;

/**
 * Says when a node's decision has changed or a quota was used up. While a sync or a batch has pages
 * to come it says nothing, because the evidence against may be on a later page.
 */
export class Announcer {
  readonly #kv: SyncKvStorage;
  #syncs: Syncs | undefined;

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
    this.#syncs = kv.get("syncs");
  }

  /** When the last unfinished sync is given up on. It stays set until `news` is asked after that. */
  get quietUntil(): number | undefined {
    return this.#syncs && [...this.#syncs.until.values()].reduce((a, b) => Math.max(a, b), 0);
  }

  get isCatchingUp(): boolean {
    return (this.quietUntil ?? 0) > Date.now();
  }

  /** Notes a page of a sync. Only a sender's own last page ends the wait for it. */
  notePage(sender: string, more: boolean, before: Standing): void {
    if (!more && !this.#syncs?.until.has(sender)) return;
    this.#syncs ??= { until: new Map(), decision: before.decision, usedUp: usedUp(before) };
    const { until } = this.#syncs;
    for (const [other, time] of until) if (time <= Date.now()) until.delete(other);
    if (more) until.set(sender, Date.now() + NEXT_PAGE_MS);
    else until.delete(sender);
    this.#kv.put("syncs", this.#syncs);
  }

  /** Notes a part of a batch that has more to come. Says whether the node will wait for the next. */
  notePart(source: string, batch: string, before: Standing): boolean {
    const now = Date.now();
    const stored = [...(this.#kv.get<Runs>("runs") ?? [])];
    const runs: Runs = new Map(stored.filter(([, [, latest]]) => now - latest < PAUSE_MS));
    const [first = now] = runs.get(source) ?? [];
    this.#kv.put("runs", runs.set(source, [first, now]));
    const holds = now + NEXT_PAGE_MS <= first + LONGEST_HOLD_MS;
    if (holds) this.notePage(batch, true, before);
    return holds;
  }

  /** What there is to tell after a write. */
  news(before: Standing, after: Standing): News {
    if (this.isCatchingUp) return {};
    const told = this.#syncs?.decision ?? before.decision;
    const full = new Set(this.#syncs?.usedUp ?? usedUp(before));
    const reached = usedUp(after).filter((each) => !full.has(each));
    if (this.#syncs) this.#kv.delete("syncs");
    this.#syncs = undefined;
    return {
      ...(after.decision !== told && { decision: after.decision }),
      ...(reached.length > 0 && { limit_reached: reached }),
    };
  }
}
