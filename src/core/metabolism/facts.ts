import type { Language } from "./language.ts";
import type { Fact, GivenFact, Memory } from "./memory.ts";

/** Fills in what the caller left out of each fact. */
export function completeFacts(_language: Language, given: readonly GivenFact[]): Fact[] {
  return given.map((fact) => ({
    store: "notes",
    type: "fact",
    confidence: 0.9,
    decay: "SLOW_DECAY",
    ...fact,
  }));
}

export interface Arrival {
  now: number;
  /** By default now. A time in the future counts as now. */
  observedAt?: number | undefined;
  source: string;
}

/** The memory that holds a fact, with no reconciling. */
export function memoryOf(fact: Fact, id: string, { now, observedAt, source }: Arrival): Memory {
  return {
    id,
    unit: fact.unit,
    store: fact.store,
    type: fact.type,
    status: "ACTIVE",
    confidence: fact.confidence,
    decay: fact.decay,
    links: [],
    derived_from: [...new Set(fact.derived_from)],
    conflicts_with: [],
    sources: [source],
    version: 1,
    observed_at: new Date(Math.min(observedAt ?? now, now)).toISOString(),
    base_confidence: fact.confidence,
    confirmed_at: new Date(now).toISOString(),
    ...(fact.topic === undefined ? {} : { topic: fact.topic }),
  };
}

export function completeFact(language: Language, given: GivenFact): Fact {
  return completeFacts(language, [given])[0] as Fact;
}
