import type { Actor } from "../../src/memory/core/space/actor.ts";
import { memoryNumber } from "../../src/memory/core/space/ids.ts";
import type { DatedMemory } from "../../src/memory/core/space/memory.ts";
import { Timeline } from "../../src/memory/core/space/timeline.ts";
import { memories, type Query } from "./reads.ts";
import type { SpaceStore } from "./store.ts";

export type DatedQuery = Query & { as_of?: string | undefined };

export interface DatedPage {
  memories: DatedMemory[];
  cursor: string | null;
  notices?: string[] | undefined;
}

const STEP = 500;
/** One page looks at no more memories than this. Its cursor carries on from there. */
const MOST_READ = 2_000;

/** Searches or lists, with the time that each retired memory held. With `as_of`, only what held then. */
export function datedMemories(
  space: SpaceStore,
  actor: Actor,
  { as_of, ...query }: DatedQuery,
): DatedPage {
  const timeline = new Timeline(space.memories, space.history);
  if (!as_of) {
    const page = memories(space, actor, query);
    return { ...page, memories: page.memories.map((memory) => timeline.dated(memory)) };
  }
  const held: DatedMemory[] = [];
  let cursor: string | null | undefined = query.cursor;
  for (let read = 0; cursor !== null && read < MOST_READ; read += STEP) {
    const page = memories(space, actor, { ...query, status: "all", cursor, limit: STEP });
    for (const [at, memory] of page.memories.entries()) {
      const then = timeline.at(memory, as_of);
      if (then && held.length === query.limit) {
        // A search's cursor counts the results before it, and a list's is the number to go below.
        const next = query.q?.trim() ? Number(cursor ?? 0) + at : memoryNumber(memory.id) + 1;
        return { memories: held, cursor: String(next), notices: query.notices };
      }
      if (then) held.push(then);
    }
    cursor = page.cursor;
  }
  return { memories: held, cursor: cursor ?? null, notices: query.notices };
}
