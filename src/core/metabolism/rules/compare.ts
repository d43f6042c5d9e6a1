// What a new text does to an old one.
import type { Analysis, Assertion } from "../analysis.ts";
import type { Claim } from "../grammar/claim.ts";
import { termsOf } from "../grammar/phrases.ts";
import { hasHappened } from "../grammar/readings.ts";
import { TASTES } from "../knowledge/relations.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { denial, opposition, rejection } from "./denial.ts";
import { overtaking, replacement, shift, targetOf } from "./events.ts";
import { saysTheSame } from "./repeat.ts";
import { rivalry } from "./rivalry.ts";
import { isPerson } from "./subjects.ts";

export type Effect = "contradicts" | "overtakes" | "disputes";

export interface Occasion {
  /** When the new text was observed. */
  at: number;
  /** It was introduced as a correction. */
  corrects: boolean;
}

/** Where a claim's dates put it. A date that is its value, as in "is due in May", puts it nowhere. */
function periodOf(claim: Claim, at: number): "long ago" | "to come" | undefined {
  if (claim.bygone) return "long ago";
  const dating = [...claim.phrases, ...claim.asides, ...(claim.dated ?? [])].filter(
    ({ slot }) => slot !== "to" && slot !== "since" && slot !== "until",
  );
  const today = new Date(at);
  for (const { slot, terms } of dating) {
    const [year, month, day] =
      terms
        .find(({ measure }) => measure === "date")
        ?.key.split("-")
        .map(Number) ?? [];
    const starts = /^(?:from|as_of|when)$/.test(slot);
    if (starts && terms.some(({ lower }) => lower === "next" || lower === "tomorrow"))
      return "to come";
    if (!year) continue;
    if (year < today.getUTCFullYear() - 1 && (claim.implied || hasHappened(claim)))
      return "long ago";
    if (starts && Date.UTC(year, (month || 1) - 1, day || 1) > at && !hasHappened(claim))
      return "to come";
  }
  return undefined;
}

const holdsNow = ({ tense }: Claim): boolean => tense === "present" || tense === "done";

function contradiction(old: Claim, fresh: Claim, at: number): Certainty {
  const period = periodOf(fresh, at);
  if (period === "to come") return NO;
  if (period || (targetOf(old) && periodOf(old, at)))
    return old.tense === "past" && !targetOf(old) ? rivalry(old, fresh) : NO;
  // "Used to smoke" says that it has stopped.
  if (fresh.tense === "former")
    return holdsNow(old) && !old.negated && !fresh.negated
      ? denial(old, {
          ...fresh,
          negated: true,
          changed: termsOf(old.phrases).length === termsOf(fresh.phrases).length,
        })
      : NO;
  const both =
    (holdsNow(old) || (old.tense === "future" && old.negated)) &&
    (holdsNow(fresh) || (fresh.tense === "future" && fresh.negated && fresh.changed));
  const corrected = old.tense === fresh.tense && (old.tense === "future" || fresh.corrects);
  // An event stays true as history, whatever a later one undoes.
  const history = old.implied && old.changed && fresh.implied;
  return most(
    history && old.negated !== fresh.negated ? NO : both || corrected ? denial(old, fresh) : NO,
    holdsNow(old) && fresh.tense !== "future" ? opposition(old, fresh) : NO,
    holdsNow(fresh) || corrected ? rejection(old, fresh) : NO,
    rivalry(old, fresh),
    shift(old, fresh),
    replacement(old, fresh),
  );
}

/** The state that an old shift left: after "moved to X", one is in X. */
function settled(old: Claim): Claim[] {
  const target = hasHappened(old) ? targetOf(old) : undefined;
  if (!target) return [];
  const dated = old.phrases.filter((phrase) => phrase !== target && phrase.slot !== "from");
  const moved = /^(?:move|emigrate)$/.test(old.relation) && !target.head?.measure;
  const relations = moved
    ? ["live", "be"]
    : /^(?:switch|migrate)$/.test(old.relation)
      ? ["use", "be"]
      : ["be"];
  return relations.map((relation) => ({
    ...old,
    relation,
    tense: "present",
    passive: false,
    implied: true,
    dated,
    phrases: [{ ...target, slot: moved ? "in" : "" }],
  }));
}

function judge(
  old: Assertion,
  fresh: Analysis,
  occasion: Occasion,
): { certainty: Certainty; overtaken: boolean } {
  let [contradicted, overtaken]: [Certainty, Certainty] = [NO, NO];
  const contrast = isContrast(fresh.assertions.map(({ readings }) => readings[0]));
  const before = [
    ...old.readings,
    ...old.readings.flatMap(settled).filter((state) => !periodOf(state, occasion.at)),
  ];
  for (const reading of fresh.assertions.flatMap(({ readings }) => readings)) {
    const claim = {
      ...reading,
      changed: reading.changed || occasion.corrects || contrast,
      corrects: occasion.corrects,
    };
    if (claim.modal === "unreal") continue;
    // What holds for a few days is no reason to forget what holds the rest of the time.
    const limit = claim.temporary ? maybeIf(!isPerson(claim)) : SURE;
    for (const known of before) {
      if (known.modal === "unreal" || known.tense === "former" || known.bygone) continue;
      if (known.implied && periodOf(known, occasion.at) === "long ago") continue;
      contradicted = most(contradicted, least(limit, contradiction(known, claim, occasion.at)));
      overtaken = most(overtaken, least(limit, overtaking(known, claim)));
    }
  }
  const [literal] = old.readings;
  const event =
    literal !== undefined && hasHappened(literal) && !literal.passive && !occasion.corrects;
  return {
    certainty: most(contradicted, overtaken),
    overtaken:
      overtaken > contradicted || overtaken === SURE || (event && targetOf(literal) !== undefined),
  };
}

export function effectOf(old: Analysis, fresh: Analysis, occasion: Occasion): Effect | undefined {
  const restated = (known: Assertion): boolean =>
    fresh.assertions.some((each) => saysTheSame(known, each));
  const open = old.assertions.filter((known) => !restated(known));
  const verdicts = open.map((known) => ({ known, ...judge(known, fresh, occasion) }));
  const strongest = most(...verdicts.map(({ certainty }) => certainty));
  if (strongest === NO) return undefined;

  // A memory falls whole, so every part that could stand alone has to be false or said again.
  // "Hates X and wants Y" is one preference, and falls with either half.
  const oneTaste = isContrast(old.assertions.map(({ readings }) => readings[0]));
  const whole =
    oneTaste || verdicts.every(({ known, certainty }) => certainty === SURE || !known.independent);
  if (least(strongest, sureIf(whole && !old.partial)) === MAYBE) return "disputes";
  return verdicts.some(({ certainty, overtaken }) => certainty === SURE && !overtaken)
    ? "contradicts"
    : "overtakes";
}

/** Whether two clauses reject one thing and ask for another. */
export function isContrast(claims: readonly (Claim | undefined)[]): boolean {
  const [a, b] = claims;
  if (!a || !b || claims.length !== 2 || a.head?.key !== b.head?.key || a.negated === b.negated)
    return false;
  return (
    TASTES.has(a.relation) && TASTES.has(b.relation) && (a.negated ? b : a).relation !== "like"
  );
}
