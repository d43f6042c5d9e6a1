// Fits new facts into a graph. It only plans: the caller saves the changes, or refuses them.
import { fail } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { fold, quoted } from "../text/fold.ts";
import { analyse } from "./analysis.ts";
import { findRelated, findRepeated } from "./candidates.ts";
import { confidenceAt, rounded, slowerDecay } from "./decay.ts";
import { derivedFrom } from "./derive.ts";
import { Draft } from "./draft.ts";
import { type Arrival, memoryOf } from "./facts.ts";
import type { Effects, Graph } from "./graph.ts";
import { digest, indexKeys, topicKey } from "./keys.ts";
import type { Language } from "./language.ts";
import type { Fact, Memory, Store } from "./memory.ts";
import type { ImmuneEvent, Report } from "./reply.ts";
import { joinInConflict, retireInDraft, withId } from "./retire.ts";
import { type Effect, effectOf } from "./rules/compare.ts";
import {
  cited,
  conflictEvent,
  contradictionEvent,
  type Doubt,
  duplicateEvent,
  nutrientOf,
  staleEvent,
  summaryOf,
} from "./telling.ts";

export interface ReconcileOptions extends Arrival {
  lifespan?: number | undefined;
  mayCorrect(store: Store): boolean;
}

export interface Plan extends Pick<Effects, "changes" | "writes"> {
  /** For each fact, the memory that holds it. None only when a whole call of several facts is replayed. */
  ids: (string | undefined)[];
  report: Report;
}

/** A fact that contradicts more than this has more likely been misread than is true. */
export const MOST_RETIRED = 5;
/** Enough to put the question to somebody, without burying them in it. */
const MOST_DISPUTED = 10;
/** The share of its doubt that a memory loses when another source confirms it. */
const CORROBORATION = 0.3;
/** What is derived is a little less sure than what it comes from. */
const INFERENCE = 0.95;

interface Run extends ReconcileOptions {
  language: Language;
  graph: Graph;
  draft: Draft;
  observedAt: number;
  events: ImmuneEvent[];
  /** The digest of a call of several facts. */
  batch: Pick<Memory, "batch">;
}

const later = (time: string | undefined, instant: number): string =>
  new Date(Math.max(time ? Date.parse(time) : instant, instant)).toISOString();

function observedLater(run: Run, { observed_at }: Memory): boolean {
  return observed_at !== undefined && Math.min(Date.parse(observed_at), run.now) > run.observedAt;
}

function confirm(run: Run, known: Memory, fact: Fact): Memory {
  const stranger = !known.sources.some((source) => fold(source) === fold(run.source));
  // With no sources on record, the memory may well be this caller's own.
  const raised = stranger && known.sources.length > 0;
  const base = rounded(
    known.base_confidence + (raised ? (1 - known.base_confidence) * CORROBORATION : 0),
  );
  run.events.push(duplicateEvent(known, raised));
  run.draft.writes.push({ store: known.store, action: "add", id: known.id, asked: true });
  const topic =
    known.topic === undefined && fact.topic !== undefined && run.mayCorrect(known.store)
      ? { topic: fact.topic }
      : {};
  if (topic.topic) run.draft.file(known.id, [topicKey(topic.topic)]);
  return run.draft.update(known, {
    confidence: base,
    base_confidence: base,
    sources: stranger ? [...known.sources, run.source] : known.sources,
    observed_at: later(known.observed_at, run.observedAt),
    confirmed_at: later(known.confirmed_at, run.now),
    ...topic,
    ...run.batch,
  });
}

function add(run: Run, fact: Fact, replaced: readonly Memory[], asked = true): Memory {
  const store = replaced.some((old) => old.store === "profile") ? "profile" : fact.store;
  const decay = replaced.map((old) => old.decay).reduce(slowerDecay, fact.decay);
  const memory = { ...memoryOf({ ...fact, store, decay }, run.graph.newId(), run), ...run.batch };
  run.draft.add(memory, indexKeys(run.language, memory));
  run.draft.writes.push({ store, action: "add", id: memory.id, asked });
  return memory;
}

function dispute(run: Run, old: Memory, fresh: Memory, doubt: Doubt): void {
  const current = run.draft.active(fresh.id);
  if (!current || !run.draft.active(old.id)) return;
  joinInConflict(run.draft, old.id, fresh.id);
  run.draft.update(current, { links: withId(current.links, old.id) });
  run.events.push(conflictEvent(old, fresh, doubt));
}

function replace(run: Run, old: Memory, fresh: Memory, effect: Effect | "asked"): void {
  // The cascade of an earlier replacement may have taken it already.
  if (!run.draft.active(old.id)) return;
  const asked = effect === "asked";
  const overtaken = effect === "overtakes";
  run.draft.writes.push({ store: old.store, action: "correct", id: old.id, asked });
  if (overtaken) run.draft.cascadeEffects.push(`${cited(old)} is overtaken by ${cited(fresh)}.`);
  else run.events.push(contradictionEvent(old, fresh, asked));
  // The reason names an id and quotes nothing, so that erasing a memory leaves none of its text.
  const reason = `${overtaken ? "Overtaken" : asked ? "Replaced" : "Contradicted"} by ${fresh.id} on ${new Date(run.observedAt).toISOString().slice(0, 10)}`;
  const spared = retireInDraft(run.draft, old, {
    reason,
    status: overtaken ? "SUPERSEDED" : "ARCHIVED",
    replacedBy: fresh.id,
    mayCorrect: run.mayCorrect,
  });
  run.events.push(...spared.map((memory) => conflictEvent(memory, fresh, "forbidden")));
}

function addAsHistory(run: Run, fact: Fact, current: Memory): Memory {
  const late = add(run, fact, []);
  run.events.push(staleEvent(current, late));
  const archived_reason = `Observed before ${current.id}, which replaces it`;
  return run.draft.update(late, {
    status: "ARCHIVED",
    confidence: 0,
    archived_reason,
    replaced_by: current.id,
    links: [current.id],
  });
}

/** A fact that names what it replaces is taken at its word, and the rules stay out of it. */
function absorbDirected(run: Run, fact: Fact): Memory {
  const named = (fact.supersedes ?? []).flatMap((id) => run.draft.active(id) ?? []);
  const topic = fold(fact.topic ?? "");
  const onTopic = topic
    ? run.draft
        .filedUnder(topicKey(topic), LIMITS.page)
        .filter((memory) => fold(memory.topic ?? "") === topic)
    : [];
  const repeated = findRepeated(run.language, run.draft, analyse(run.language, fact.unit));
  // A rewording that is meant to replace its original is no repeat, nor is one filed under another topic.
  const meant =
    repeated &&
    ((named.some(({ id }) => id === repeated.id) && repeated.unit !== fact.unit) ||
      (topic && repeated.topic !== undefined && fold(repeated.topic) !== topic));
  const known = meant ? undefined : repeated;
  const replaced = [...named, ...onTopic].filter(({ id }) => id !== known?.id);
  const newer = onTopic.find(
    (memory) =>
      memory.id !== known?.id &&
      observedLater(run, memory) &&
      !fact.supersedes?.includes(memory.id),
  );
  if (newer && !known) return addAsHistory(run, fact, newer);
  const fits =
    known &&
    replaced.every(
      (old) =>
        (old.store !== "profile" || known.store === "profile") &&
        slowerDecay(known.decay, old.decay) === known.decay,
    );
  const fresh = known && fits ? confirm(run, known, fact) : add(run, fact, replaced);
  for (const old of replaced) if (old !== newer) replace(run, old, fresh, "asked");
  return fresh;
}

function absorb(run: Run, fact: Fact): Memory {
  const { language, draft } = run;
  const analysis = analyse(language, fact.unit);
  const known = findRepeated(language, draft, analysis);
  if (known) return confirm(run, known, fact);

  const occasion = { at: run.observedAt, signal: fact.signal };
  const hits: { old: Memory; effect: Effect }[] = [];
  for (const old of findRelated(draft, analysis)) {
    if (fact.derived_from?.includes(old.id)) continue;
    const other = analyse(language, old.unit);
    if (!observedLater(run, old)) {
      const effect = effectOf(other, analysis, occasion);
      if (effect) hits.push({ old, effect });
      continue;
    }
    // The memory is the newer of the two, so the question is what it does to the fact.
    const effect = effectOf(analysis, other, { at: run.now, signal: undefined });
    if (effect === "disputes") hits.push({ old, effect });
    else if (effect || effectOf(other, analysis, occasion) === "contradicts")
      return addAsHistory(run, fact, old);
  }

  const certain = hits.filter(({ effect }) => effect !== "disputes");
  const doubtOf = ({ old, effect }: (typeof hits)[number]): Doubt | undefined =>
    effect === "disputes"
      ? "unsure"
      : certain.length > MOST_RETIRED
        ? "many"
        : run.mayCorrect(old.store)
          ? undefined
          : "forbidden";
  const retiring = hits.filter((hit) => !doubtOf(hit));
  const fresh = add(
    run,
    fact,
    retiring.map(({ old }) => old),
  );
  for (const { old, effect } of retiring) replace(run, old, fresh, effect);
  const unsure = hits.filter(({ effect }) => effect === "disputes").slice(0, MOST_DISPUTED);
  for (const hit of [...certain, ...unsure]) {
    const doubt = doubtOf(hit);
    if (doubt) dispute(run, hit.old, fresh, doubt);
  }
  derive(
    run,
    fresh,
    retiring.map(({ old }) => old),
  );
  return fresh;
}

function derive(run: Run, event: Memory, ended: readonly Memory[]): void {
  const { language, draft } = run;
  const unit = derivedFrom(
    analyse(language, event.unit),
    ended.map((old) => analyse(language, old.unit)),
  );
  if (!unit || findRepeated(language, draft, analyse(language, unit))) return;
  const confidence = Math.max(0.1, rounded(event.confidence * INFERENCE));
  const { store, decay, id } = event;
  const derived = add(
    run,
    { unit, store, decay, confidence, type: "derived", derived_from: [id] },
    [],
    false,
  );
  draft.cascadeEffects.push(`${cited(derived)} is derived from ${id}.`);
}

function checkIds(draft: Draft, fact: Fact, at: number): void {
  for (const field of ["supersedes", "derived_from"] as const) {
    for (const [index, id] of (fact[field] ?? []).entries()) {
      if (!draft.get(id))
        fail("bad_request", `facts[${at}].${field}[${index}] names no memory: ${quoted(id)}.`);
    }
  }
}

export function reconcile(
  language: Language,
  graph: Graph,
  facts: readonly Fact[],
  options: ReconcileOptions,
): Plan {
  const { now, source, lifespan } = options;
  const observedAt = Math.min(options.observedAt ?? now, now);
  const draft = new Draft(graph);
  const batch =
    facts.length > 1 ? { batch: digest(JSON.stringify([now, observedAt, source, facts])) } : {};
  const run: Run = { ...options, language, graph, draft, observedAt, events: [], batch };

  // "I live in A. I live in B." leaves B. Run again, its first half would bring A back and its
  // second retire A anew, so a call that has been here before is recognised, and only confirms.
  const repeated = (fact: Fact): Memory | undefined =>
    findRepeated(language, draft, analyse(language, fact.unit));
  const replayed =
    batch.batch !== undefined && facts.some((fact) => repeated(fact)?.batch === batch.batch);
  const ids = facts.map((fact, at) => {
    checkIds(draft, fact, at);
    if (!replayed)
      return (fact.topic || fact.supersedes?.length ? absorbDirected : absorb)(run, fact).id;
    const known = repeated(fact);
    return known && confirm(run, known, fact).id;
  });

  const { changes, writes, ...told } = draft.effects();
  const held = [...new Set(ids)].flatMap((id) => (id === undefined ? [] : (draft.get(id) ?? [])));
  const report = {
    ingestion_summary: summaryOf(facts.length, changes, run.events),
    nutrients_extracted: held.map((memory) =>
      nutrientOf({ ...memory, confidence: confidenceAt(memory, now, lifespan) }),
    ),
    immune_events: run.events,
    ...told,
  };
  return { changes, writes, ids, report };
}
