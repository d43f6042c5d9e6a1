import { LIMITS, tooLarge } from "../../../base/core/limits.ts";
import type { BudgetedReader } from "../metabolism/budget.ts";
import { utcOffsetOf } from "../metabolism/local-time.ts";
import type { GivenFact } from "../metabolism/memory.ts";
import { extract } from "../metabolism/metabolize.ts";
import { reconcile } from "../metabolism/reconcile.ts";
import type { Steps } from "../metabolism/slices.ts";
import { isPlaceholder } from "../shield/placeholder.ts";
import { visibleTo } from "./actor.ts";
import { gateIngest, planDropped } from "./gate.ts";
import { judged, mayCorrect, type Plan, type Scene, type Write, writesOf } from "./plan.ts";
import type { IngestReply, IngestRequest } from "./requests.ts";
import { lifespanOf } from "./settings.ts";

export interface Ingest extends IngestRequest {
  space: string;
  /** What a model read in `new_information`, before the transaction began. */
  modelFacts?: GivenFact[] | undefined;
}

export interface IngestPlan {
  plan: Plan;
  /** What the basis kept out, as a refusal to log. */
  dropped: Plan | undefined;
  /** The memory that holds the first fact. */
  first: string | undefined;
  told: Omit<IngestReply, "updated_memory_graph" | "metabolism_health" | "change" | "notices">;
  notices: string[];
}

/** Gate, metabolism and shield, in that order. */
export function* planIngest(
  reader: BudgetedReader,
  scene: Scene,
  request: Ingest,
): Steps<IngestPlan> {
  const { actor, settings, now } = scene;
  const observedAt = Math.min(request.observed_at ? Date.parse(request.observed_at) : now, now);
  const localTime = observedAt + utcOffsetOf(request.observed_at);
  const gated = gateIngest({ name: request.space, basis: settings.basis }, actor, request);
  const modelFacts = settings.basis ? undefined : request.modelFacts;
  const readings = [];
  for (const { text, basis, isChat } of gated.texts) {
    const reading = yield* extract(
      reader,
      { new_information: text, isChat },
      localTime,
      modelFacts,
    );
    readings.push({ ...reading, facts: reading.facts.map((fact) => ({ ...fact, basis })) });
  }
  readings.push(yield* extract(reader, { facts: gated.facts }, localTime));
  const facts = readings.flatMap((reading) => reading.facts);
  if (facts.length > LIMITS.facts)
    tooLarge("This ingest", LIMITS.facts, "facts", "Send it in parts.");

  const reconciled = yield* reconcile(reader, visibleTo(actor, scene.graph), facts, {
    now,
    observedAt,
    source: actor.source,
    origin: request.origin,
    lifespan: lifespanOf(settings),
    mayCorrect: mayCorrect(scene),
  });
  const touched = new Map(reconciled.changes.map(({ after }) => [after.id, after]));
  // Replacing a memory with "n/a" is a way of deleting it.
  const writes = writesOf(reconciled).map((write): Write => {
    const replacement = touched.get(touched.get(write.id ?? "")?.replaced_by ?? "");
    const blanks = write.action === "correct" && replacement && isPlaceholder(replacement.unit);
    return blanks ? { ...write, action: "delete" } : write;
  });
  return {
    plan: judged(scene, "ingest", reconciled.changes, writes),
    dropped: planDropped(gated),
    first: reconciled.ids[0],
    notices: reader.takeNotices(),
    told: {
      ...reconciled.report,
      ignored: [...gated.ignored, ...readings.flatMap((reading) => reading.ignored)],
      extractor: readings[0]?.extractor ?? "given",
    },
  };
}
