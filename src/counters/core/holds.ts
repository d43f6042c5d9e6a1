// While a sync or a batch has pages to come, a node tells nothing, because the evidence against may
// be on a later page. That wait is a hold.
import type { Standing } from "./decision.ts";
import { usedUp } from "./events.ts";

/** How long the next page is waited for, before its sender is taken to have broken off. */
const NEXT_PAGE_MS = 30_000;
/** How long one source's batches can hold the node, and how long it must pause to hold it again. */
const LONGEST_HOLD_MS = 300_000;
const PAUSE_MS = 2 * NEXT_PAGE_MS;

export interface Hold {
  /** For each sender with more pages to come, until when they are waited for. */
  until: ReadonlyMap<string, number>;
  /** The decision before the first of those pages, and the quotas that were used up then. */
  decision: Standing["decision"];
  usedUp?: string[];
}

/** For each source that is sending batches in parts, the times of its first part and its latest. */
export type Runs = ReadonlyMap<string, readonly [first: number, latest: number]>;

export function endOf(hold: Hold): number {
  return [...hold.until.values()].reduce((a, b) => Math.max(a, b), 0);
}

export const isHeld = (hold: Hold | undefined, now: number): boolean =>
  hold !== undefined && endOf(hold) > now;

/** The hold after a sender's page. Only its own last page ends the wait for it. */
export function afterPage(
  { hold, standing }: { hold: Hold | undefined; standing: Standing },
  sender: string,
  more: boolean,
  now: number,
): Hold | undefined {
  if (!more && !hold?.until.has(sender)) return hold;
  const until = new Map(
    [...(hold?.until ?? [])].filter(([each, time]) => time > now && each !== sender),
  );
  if (more) until.set(sender, now + NEXT_PAGE_MS);
  return { ...(hold ?? { decision: standing.decision, usedUp: usedUp(standing) }), until };
}

/** The runs after one more part from a source, and whether that part may still hold the node. */
export function afterPart(
  runs: Runs,
  source: string,
  now: number,
): { runs: Runs; mayHold: boolean } {
  const current = new Map([...runs].filter(([, [, latest]]) => now - latest < PAUSE_MS));
  const [first = now] = current.get(source) ?? [];
  return {
    runs: current.set(source, [first, now]),
    mayHold: now + NEXT_PAGE_MS <= first + LONGEST_HOLD_MS,
  };
}
