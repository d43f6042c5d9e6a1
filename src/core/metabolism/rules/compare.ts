// What a new text does to an old one: every rule, on every reading of every clause.
import type { Analysis, Assertion } from "../analysis.ts";
import { settled } from "../grammar/aftermath.ts";
import { type Claim, hasHappened, holdsNow, objectOf, valuesOf } from "../grammar/claim.ts";
import { targetOf } from "../grammar/event.ts";
import type { Outline } from "../grammar/outline.ts";
import { inSlot, isMoment, termsOf } from "../grammar/phrases.ts";
import { is } from "../grammar/word.ts";
import { UNDOING } from "../knowledge/events.ts";
import { MUTUAL, TASTES } from "../knowledge/relations.ts";
import type { Signal } from "../memory.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { isConvincing } from "./conviction.ts";
import { denial } from "./denial.ts";
import { raisesDoubt } from "./doubt.ts";
import { matchOf } from "./match.ts";
import { opposition } from "./opposition.ts";
import { endsOutright } from "./outright.ts";
import { overtaking } from "./overtaking.ts";
import { rejection, replacement } from "./rejection.ts";
import { saysTheSame } from "./repeat.ts";
import { revision } from "./revision.ts";
import { rivalry } from "./rivalry.ts";
import { shift } from "./shift.ts";
import { isPerson, isUnknown, mentioned } from "./subjects.ts";
import { suspicion } from "./suspicion.ts";

export type Effect = "contradicts" | "overtakes" | "disputes";

export interface Occasion {
  /** When the new text was observed. */
  at: number;
  signal: Signal | undefined;
}

/** Whether two clauses reject one thing and ask for another, which makes them one preference. */
export function isContrast(claims: readonly (Claim | undefined)[]): boolean {
  const [a, b] = claims;
  if (!a || !b || claims.length !== 2 || a.head?.key !== b.head?.key || a.negated === b.negated)
    return false;
  return (
    TASTES.has(a.relation) && TASTES.has(b.relation) && (a.negated ? b : a).relation !== "like"
  );
}

/** Where a claim's dates put it. A date that is its value, as in "is due in May", puts it nowhere. */
function periodOf(claim: Claim, at: number): "long ago" | "to come" | undefined {
  if (claim.bygone) return "long ago";
  for (const phrase of [...claim.phrases, ...claim.asides]) {
    if (inSlot(phrase, "to", "since", "until")) continue;
    const starts = inSlot(phrase, "from", "as_of", "when") && !hasHappened(claim);
    if (starts && phrase.terms.some((word) => is(word, "next", "tomorrow"))) return "to come";
    const [year, month, day] =
      phrase.terms
        .find(({ measure }) => measure === "date")
        ?.key.split("-")
        .map(Number) ?? [];
    if (!year) continue;
    if (year < new Date(at).getUTCFullYear() - 1 && (claim.implied || hasHappened(claim)))
      return "long ago";
    if (starts && Date.UTC(year, (month || 1) - 1, day || 1) > at) return "to come";
  }
  return undefined;
}

function contradiction(old: Claim, fresh: Claim, at: number): Certainty {
  const period = periodOf(fresh, at);
  // News of long ago can only dispute another account of long ago.
  if (period)
    return period === "long ago" && old.tense === "past"
      ? most(rivalry(old, fresh), rejection(old, fresh))
      : NO;
  // With nobody for its subject, it can only say that something is no longer done.
  if (fresh.agentless)
    return fresh.negated && holdsNow(old) && holdsNow(fresh) && !old.negated
      ? denial(old, fresh)
      : NO;
  // "Used to smoke" says that it has stopped, but one who "used to have a dog" may have another.
  if (fresh.tense === "former") {
    const another = objectOf(fresh)?.article === "a" && fresh.relation !== "be";
    const same = valuesOf(old).length === valuesOf(fresh).length && !another;
    return holdsNow(old) && !old.negated && !fresh.negated && same
      ? denial(old, { ...fresh, negated: true })
      : NO;
  }
  // "Is moving to Hull", with no date, may be all but done.
  if (fresh.tense === "future" && fresh.progressive) {
    const undated = ![...valuesOf(fresh), ...termsOf(fresh.asides)].some(
      (word) => word.measure === "date" || is(word, "next", "tomorrow", "soon"),
    );
    return undated || isMoment(targetOf(fresh)?.head)
      ? least(shift(old, { ...fresh, tense: "done" }), MAYBE)
      : NO;
  }
  const ceasing = fresh.tense === "future" && fresh.negated && fresh.changed;
  const sameTime =
    (holdsNow(old) && (holdsNow(fresh) || ceasing)) ||
    (old.tense === fresh.tense && (old.tense === "future" || fresh.corrects));
  // "Bought the house" stays true as history after "sold the house".
  const twoEvents = old.implied && old.changed && fresh.implied;
  return most(
    sameTime && !twoEvents ? denial(old, fresh) : NO,
    holdsNow(fresh) || old.tense === fresh.tense ? rejection(old, fresh) : NO,
    opposition(old, fresh),
    rivalry(old, fresh),
    shift(old, fresh),
    replacement(old, fresh),
    revision(old, fresh),
    suspicion(old, fresh),
  );
}

/** The most that any rule may conclude. */
function limitOf(old: Claim, fresh: Claim): Certainty {
  // What holds for a few days is no reason to forget what holds the rest of the time.
  if (fresh.temporary) return maybeIf(!isPerson(fresh));
  // Nor is what is false of one of several people a reason to forget it of the others.
  return sureIf(!old.members || fresh.members !== undefined || MUTUAL.has(old.relation));
}

interface Verdict {
  contradicted: Certainty;
  overtaken: Certainty;
}

function judge({ readings }: Assertion, news: readonly Claim[], at: number): Verdict {
  const verdict: Verdict = { contradicted: NO, overtaken: NO };
  const left = readings.flatMap(settled);
  for (const old of [...readings, ...left]) {
    if (old.joint || (old.agentless && !old.negated)) continue;
    if (
      old.modal === "unreal" ||
      old.tense === "former" ||
      old.bygone ||
      (old.implied && periodOf(old, at) === "long ago")
    )
      continue;
    for (const fresh of news) {
      const limit = limitOf(old, fresh);
      const contradicted = least(limit, contradiction(old, fresh, at));
      // An earlier move did happen, so a later one overtakes it without making it false.
      if (left.includes(old)) verdict.overtaken = most(verdict.overtaken, contradicted);
      else verdict.contradicted = most(verdict.contradicted, contradicted);
      verdict.overtaken = most(verdict.overtaken, least(limit, overtaking(old, fresh)));
    }
  }
  return verdict;
}

/** Whether a clause tells how things are from now on, and not of an idea, a spell or another time. */
function isNews({ claim, words }: Outline, at: number): boolean {
  if (is(words[0], "when", "once")) return false;
  if (!claim) return !words.some((word) => is(word, "also", "too", "another", "maybe"));
  const ahead = claim.tense === "future" && !claim.changed;
  const idea = claim.modal === "unreal" && (!claim.changed || claim.conditional);
  return !(
    idea ||
    ahead ||
    claim.additive ||
    claim.temporary ||
    claim.tense === "former" ||
    periodOf(claim, at)
  );
}

/** What the words alone say, where the readings have not settled it. */
function byOutline(old: Outline, news: readonly Outline[], signal: Signal | undefined): Certainty {
  const { claim } = old;
  if (
    claim &&
    (claim.modal === "unreal" || claim.tense === "former" || claim.bygone || isUnknown(claim))
  )
    return NO;
  return most(
    ...news.map((fresh) => {
      const match = matchOf(old, fresh, signal);
      const settled =
        fresh.claim?.modal !== "unreal" && fresh.claim?.tense !== "future" && !claim?.members;
      if (settled && endsOutright(match)) return SURE;
      if (!raisesDoubt(match)) return NO;
      return settled && isConvincing(match) ? SURE : MAYBE;
    }),
  );
}

const literal = ({ assertions }: Analysis): (Claim | undefined)[] =>
  assertions.map(({ readings }) => readings[0]);

export function effectOf(
  old: Analysis,
  fresh: Analysis,
  { at, signal }: Occasion,
): Effect | undefined {
  const corrects = [signal, fresh.signal].some((each) => each !== undefined && each !== "change");
  const retracts = signal === "retraction";
  const changed = (signal ?? fresh.signal) !== undefined || isContrast(literal(fresh));
  const news = fresh.assertions
    .flatMap(({ readings }) => readings)
    .filter(({ modal }) => modal !== "unreal")
    .map((claim) => ({
      ...claim,
      changed: claim.changed || changed,
      corrects,
      retracts,
      // In a correction, "should be" says what is.
      modal:
        retracts && claim.modal === "must" && claim.relation === "be" ? undefined : claim.modal,
    }));
  const outlines = fresh.assertions
    .map(({ outline }) => outline)
    .filter((each) => isNews(each, at));
  const verdicts = old.assertions
    .filter((known) => !fresh.assertions.some((each) => saysTheSame(known, each)))
    .map((known) => {
      const { contradicted, overtaken } = judge(known, news, at);
      const worded =
        most(contradicted, overtaken) === SURE
          ? NO
          : byOutline(known.outline, outlines, corrects ? "correction" : (signal ?? fresh.signal));
      return {
        independent: known.independent,
        contradicted: most(contradicted, worded),
        overtaken,
      };
    });
  const certaintyOf = ({ contradicted, overtaken }: Verdict): Certainty =>
    most(contradicted, overtaken);
  if (!verdicts.some(certaintyOf)) return undefined;

  // A memory falls whole, so each part of it that could stand alone has to be false or said again.
  const parts = verdicts.filter(({ independent }) => independent);
  const falls = (verdict: Verdict): boolean => certaintyOf(verdict) === SURE;
  const whole = isContrast(literal(old)) || parts.every(falls);
  const undone = literal(fresh)
    .slice(1)
    .some(
      (claim) =>
        claim && hasHappened(claim) && [...mentioned(claim)].some((key) => UNDOING.has(key)),
    );
  if (undone || !verdicts.some(falls) || !whole || old.partial) return "disputes";
  return verdicts.some(({ overtaken }) => overtaken === SURE) ? "overtakes" : "contradicts";
}
