// Memories as a forest that reads in the order things were learned: each hangs from the one it
// replaced, disputes or follows from. Nested lists need no measuring, and reflow on a phone.
import type { VNode } from "preact";
import type { Memory } from "../../memory/core/metabolism/memory.ts";
import { MemoryCard } from "./memory.tsx";

interface Branch {
  memory: Memory;
  isNew: boolean;
  /** How it stands to each earlier memory that it names, the one it hangs from first. */
  edges: string[];
  branches: Branch[];
}

function relation(memory: Memory, earlier: Memory): string {
  if (memory.derived_from.includes(earlier.id)) return "follows from";
  if (memory.conflicts_with.includes(earlier.id)) return "disputes";
  if (earlier.replaced_by !== memory.id) return "relates to";
  return earlier.status === "SUPERSEDED" ? "overtakes" : "replaces";
}

function forestOf(memories: Memory[], before: string[] | undefined): Branch[] {
  const roots: Branch[] = [];
  // Only memories already placed can be parents, so links that form a circle cannot loop.
  const placed = new Map<string, Branch>();
  for (const memory of memories) {
    const named = new Set([...memory.derived_from, ...memory.links, ...memory.conflicts_with]);
    const parents = [...named].flatMap((id) => placed.get(id) ?? []);
    const edges = parents.map((parent) => `${relation(memory, parent.memory)} ${parent.memory.id}`);
    const isNew = before?.includes(memory.id) === false;
    const branch: Branch = { memory, isNew, edges, branches: [] };
    (parents[0]?.branches ?? roots).push(branch);
    placed.set(memory.id, branch);
  }
  return roots;
}

function Branches({ branches }: { branches: Branch[] }): VNode {
  return (
    <ul>
      {branches.map(({ memory, isNew, edges, branches }) => (
        <li key={memory.id}>
          {edges.length > 0 && (
            <span class="edge">
              <span>{edges.join(", ")}</span>
            </span>
          )}
          <MemoryCard memory={memory} isNew={isNew} />
          {branches.length > 0 && <Branches branches={branches} />}
        </li>
      ))}
    </ul>
  );
}

export function Graph({ memories, before }: { memories: Memory[]; before?: string[] }): VNode {
  return (
    <figure class="graph" aria-label="The memory graph">
      <Branches branches={forestOf(memories, before)} />
    </figure>
  );
}
