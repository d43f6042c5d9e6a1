import { type Memory, STORES, type Store } from "../../src/memory/core/metabolism/memory.ts";
import { type Actor, sees } from "../../src/memory/core/space/actor.ts";
import { chooseForContext, contextOf } from "../../src/memory/core/space/context.ts";
import { withoutSecrets } from "../../src/memory/core/space/secrets/mask.ts";
import { memories, type Query } from "./reads.ts";
import type { SpaceStore } from "./store.ts";

export type ContextQuery = Omit<Query, "status" | "limit"> & { budget: number };

export type Context = ReturnType<typeof contextOf> & Pick<Query, "notices">;

/** So many of the best matches come before all else, so that a long profile cannot crowd them out. */
const BEST = 3;
const MATCHES = 100;
const SHORTEST_LINE = 20;
const MOST_READ = 1_000;

/** It reads the space at once, so the promise only waits for masking. */
export function context(
  space: SpaceStore,
  actor: Actor,
  { budget, ...query }: ContextQuery,
): Promise<Context> {
  const matches = query.q?.trim()
    ? memories(space, actor, { ...query, status: "ACTIVE", limit: MATCHES }).memories
    : [];
  const limit = Math.min(Math.ceil(budget / SHORTEST_LINE), MOST_READ);
  const observed = ({ observed_at = "" }: Memory): number => Date.parse(observed_at) || 0;
  const inOrder = (store: Store): Memory[] => [
    ...matches.filter((memory) => memory.store === store),
    ...memories(space, actor, { store, status: "ACTIVE", limit }).memories.sort(
      (a, b) => observed(b) - observed(a),
    ),
  ];
  const stores = STORES.filter((store) => sees(actor, { store }));
  const total = stores.reduce((sum, store) => sum + space.head.census.stores[store].active, 0);
  const ordered = [...matches.slice(0, BEST), ...stores.flatMap(inOrder)];
  return withoutSecrets(space.settings, chooseForContext(ordered, total, budget)).then(
    (chosen) => ({
      ...contextOf(chosen, total, budget),
      notices: query.notices,
    }),
  );
}
