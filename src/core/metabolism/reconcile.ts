import { Draft } from "./draft.ts";
import { type Arrival, memoryOf } from "./facts.ts";
import type { Effects, Graph } from "./graph.ts";
import type { Language } from "./language.ts";
import type { Fact, Store } from "./memory.ts";
import type { Report } from "./reply.ts";

export interface ReconcileOptions extends Arrival {
  lifespan?: number | undefined;
  mayCorrect(store: Store): boolean;
}

export interface Plan extends Pick<Effects, "changes" | "writes"> {
  /** For each fact, the memory that holds it. None only when a whole call of several facts is replayed. */
  ids: (string | undefined)[];
  report: Report;
}

export function reconcile(
  _language: Language,
  graph: Graph,
  facts: readonly Fact[],
  options: ReconcileOptions,
): Plan {
  const draft = new Draft(graph);
  const ids = facts.map((fact) => {
    const memory = memoryOf(fact, graph.newId(), options);
    draft.add(memory, []);
    draft.writes.push({ store: fact.store, action: "add", id: memory.id, asked: true });
    return memory.id;
  });
  const { changes, writes, ...told } = draft.effects();
  return {
    changes,
    writes,
    ids,
    report: { ingestion_summary: "", nutrients_extracted: [], immune_events: [], ...told },
  };
}
