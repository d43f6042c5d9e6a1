import {
  type Memory,
  STORES,
  type Status,
  type Store,
} from "../../src/memory/core/metabolism/memory.ts";
import {
  type Actor,
  actionsOf,
  requireMemory,
  sees,
  visibleTo,
} from "../../src/memory/core/space/actor.ts";
import { sidesOf } from "../../src/memory/core/space/edit.ts";
import { memoryNumber } from "../../src/memory/core/space/ids.ts";
import type { HistoryEntry } from "../../src/memory/core/space/log.ts";
import { recall } from "../../src/memory/core/space/recall/rank.ts";
import type { Conflict, SpaceView } from "../../src/memory/core/space/requests.ts";
import type { SpaceSummary } from "../../src/memory/core/space/summary.ts";
import { Timeline } from "../../src/memory/core/space/timeline.ts";
import { cursorNumber, type Paging, takePage } from "../base/rows.ts";
import { countConflicts, listConflicts } from "./conflicts.ts";
import type { Meaning } from "./encoder.ts";
import { indexOf } from "./search.ts";
import { shelvesFor } from "./shelves.ts";
import type { SpaceStore } from "./store.ts";

export interface Query extends Paging, Meaning {
  q?: string | undefined;
  store?: Store | undefined;
  status: Status | "all";
}

export function view(space: SpaceStore, actor: Actor): SpaceView {
  const { policy } = space.settings;
  return {
    space: space.name,
    ...space.settings,
    health: space.health(actor),
    context: actor.context.kind,
    may: { profile: actionsOf(actor, policy, "profile"), notes: actionsOf(actor, policy, "notes") },
  };
}

export function summary({ name, head, memories }: SpaceStore): SpaceSummary {
  const conflicts = {
    profile: countConflicts(head, ["profile"]),
    notes: countConflicts(head, ["notes"]),
    all: countConflicts(head, STORES),
  };
  return { space: name, census: head.census, lifespan: memories.lifespan, conflicts };
}

export function memories(
  space: SpaceStore,
  actor: Actor,
  query: Query,
): { memories: Memory[]; cursor: string | null; notices?: string[] | undefined } {
  const stores = STORES.filter(
    (store) => sees(actor, { store }) && store === (query.store ?? store),
  );
  const shelves = shelvesFor(query.status, stores);
  const position = cursorNumber(query.cursor);
  const { q, limit } = query;
  if (shelves.length === 0) return { memories: [], cursor: null };
  if (q?.trim()) {
    const index = indexOf(space.sql, space.head, shelves, (memory) => space.present(memory));
    const nearest = query.vector && space.memories.vectors.nearest(query.vector, shelves);
    const found = recall(index, q, position ?? 0, limit, nearest);
    return {
      memories: found.memories,
      cursor: found.more ? String((position ?? 0) + limit) : null,
      notices: query.notices,
    };
  }
  const newest = space.memories.below(position ?? Number.MAX_SAFE_INTEGER, shelves, limit + 1);
  const { rows, cursor } = takePage(newest, limit, ({ id }) => memoryNumber(id));
  return { memories: rows.map((memory) => space.present(memory)), cursor };
}

export function memory(
  space: SpaceStore,
  actor: Actor,
  id: string,
): Memory & { history: HistoryEntry[] } {
  const found = requireMemory(visibleTo(actor, space.memories), id);
  const dated = new Timeline(space.memories, space.history).dated(space.present(found));
  return { ...dated, history: space.history.of(id) };
}

export function conflicts(
  space: SpaceStore,
  actor: Actor,
  paging: Paging,
): { conflicts: Conflict[]; cursor: string | null } {
  const { ids, cursor } = listConflicts(space.sql, actor.stores, paging);
  const described = ids.map((id) => {
    const [older, newer] = sidesOf(space.memories, id);
    return { id, old: space.present(older), new: space.present(newer) };
  });
  return { conflicts: described, cursor };
}
