import { STORES, type Store } from "../metabolism/memory.ts";
import type { Health } from "../metabolism/reply.ts";
import { advance, type Census, healthFrom } from "./census.ts";

/** Enough of a space to list it with its health at a later time, for any key, without waking it. */
export interface SpaceSummary {
  space: string;
  census: Census;
  lifespan: number | undefined;
  /** The open conflicts that a key sees, by the stores that it may see. */
  conflicts: Record<Store | "all", number>;
}

export function healthAt(
  summary: SpaceSummary,
  now: number,
  stores: readonly Store[] = STORES,
): Health {
  const census = structuredClone(summary.census);
  advance(census, now, summary.lifespan);
  const seen = STORES.every((store) => stores.includes(store)) ? "all" : stores[0];
  return healthFrom(census, seen ? summary.conflicts[seen] : 0, stores);
}
