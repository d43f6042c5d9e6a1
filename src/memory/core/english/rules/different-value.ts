// The same subject in the same relation, with another value.
import { type Claim, objectOf } from "../grammar/claim.ts";
import { inSlot, isMoment, isNamed, type Phrase, termsOf } from "../grammar/phrases.ts";
import { keyIn, type Word } from "../grammar/word.ts";
import { CHOICES } from "../knowledge/events.ts";
import { LIGHT_NOUNS, OCCUPATIONS } from "../knowledge/nouns.ts";
import {
  EQUIVALENT_RELATIONS,
  MANY_VALUED,
  ONCE_ONLY,
  ORIGINS,
  SINGLE_VALUED,
  TASTES,
} from "../knowledge/relations.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, sureIf } from "./certainty.ts";
import { options, quantities } from "./rival-choices.ts";
import { isRerouted, rivalNames } from "./rival-names.ts";
import { sameScope } from "./scope.ts";
import { isPerson, isSpeaker, sameSubject } from "./subjects.ts";
import {
  clash,
  type Difference,
  differenceOf,
  phraseWith,
  type Rivals,
  rivalOptions,
  rivalQuantities,
} from "./values.ts";

/** "Is kept in" and "is held on" say where and when; "keeps bees" does not. */
export function plainRelation({ relation, passive }: Claim): string {
  return passive || !["hold", "keep", "set"].includes(relation)
    ? (EQUIVALENT_RELATIONS.get(relation) ?? relation)
    : relation;
}

function sameRelation(old: Claim, fresh: Claim): boolean {
  const [a, b] = [old.relation, fresh.relation];
  if (a === b)
    return (
      old.passive === fresh.passive ||
      ![old, fresh].some((claim) => inSlot(claim.phrases[0], "by", ""))
    );
  if (TASTES.has(a) && TASTES.has(b)) return a !== "like" && (b !== "like" || fresh.changed);
  return plainRelation(old) === plainRelation(fresh);
}

/** Both are the value, or both describe the same noun. */
function haveSameRole(old: Claim, fresh: Claim, { before, after }: Rivals): boolean {
  const [a, b] = [phraseWith(old, before).head, phraseWith(fresh, after).head];
  return a?.key === b?.key || (a === before && b === after) || keyIn(a, LIGHT_NOUNS);
}

/** A name with "and" or a preposition in it runs on over several phrases. */
function wholeValue(claim: Claim, first: Phrase): Word[] {
  const continues = (phrase: Phrase): boolean =>
    isNamed(first) &&
    phrase.terms.every(({ name }) => name) &&
    !inSlot(phrase, "in", "on", "for", "at");
  return termsOf(claim.phrases.filter((phrase) => phrase === first || continues(phrase)));
}

function contest(old: Claim, fresh: Claim, difference: Difference): Certainty {
  const [first] = rivalQuantities(difference, fresh.changed);
  if (first) {
    // Only the first pair is the value: in "5 in 2020" and "8 in 2021", the second is the scope.
    return least(
      clash(first.before, first.after, fresh.changed),
      quantities(old, fresh, first),
      sameScope(old, fresh, [first.before, first.after]),
    );
  }
  const found = rivalOptions(difference);
  const chosen =
    found && (fresh.relation !== "be" || haveSameRole(old, fresh, found)) ? found : undefined;
  const byOption = chosen
    ? least(
        options(fresh, phraseWith(fresh, chosen.after), chosen.choice),
        sameScope(old, fresh, [chosen.before, chosen.after]),
      )
    : NO;

  const [before, after] = [
    phraseWith(old, difference.removed[0] as Word),
    phraseWith(fresh, difference.added[0] as Word),
  ];
  const scope = sameScope(old, fresh, [...wholeValue(old, before), ...wholeValue(fresh, after)]);
  if (before === old.phrases[0] && after === fresh.phrases[0]) {
    // A correction most likely concerns the memory that has the same shape.
    const corrected = maybeIf(
      fresh.corrects &&
        before.slot === after.slot &&
        !MANY_VALUED.has(fresh.relation) &&
        fresh.head?.key !== "user",
    );
    return most(byOption, least(most(rivalNames(old, fresh, before, after), corrected), scope));
  }
  const elsewhere =
    before.slot === after.slot && isNamed(before) && isNamed(after) && !TASTES.has(fresh.relation);
  const doubt =
    fresh.changed || (fresh.relation === "be" && keyIn(fresh.phrases[0]?.head, OCCUPATIONS));
  return most(byOption, least(elsewhere && doubt ? sureIf(isRerouted(fresh, after)) : NO, scope));
}

/** Two past events are two events, unless only one such can have happened, or one corrects the other. */
function inThePast(old: Claim, fresh: Claim, verdict: Certainty): Certainty {
  if (old.tense !== fresh.tense) return NO;
  // People tell of many things that they did, and seldom of the same one twice.
  if (isSpeaker(fresh) && !fresh.corrects && !ONCE_ONLY.has(fresh.relation)) return NO;
  const [before, after] = [old.phrases[0], fresh.phrases[0]];
  const sameSlot = before?.slot === after?.slot && !old.madePassive && !fresh.madePassive;
  if (fresh.corrects)
    return most(verdict, sameSlot ? sureIf(fresh.passive && old.phrases.length === 1) : NO);
  const origin = ORIGINS.has(fresh.relation) && !objectOf(fresh);
  if (ONCE_ONLY.has(fresh.relation) && origin && verdict) return verdict;
  const named = sameSlot && isNamed(before) && isNamed(after) && !ONCE_ONLY.has(fresh.relation);
  return maybeIf(origin && (named || verdict > NO));
}

/** One can be planning, trying or looking for any number of things at once, but be living in only one. */
function isActivity(claim: Claim): boolean {
  const { progressive, relation } = claim;
  return progressive && isSpeaker(claim) && !SINGLE_VALUED.has(relation) && !CHOICES.has(relation);
}

export function differentValue(old: Claim, fresh: Claim): Certainty {
  if (old.negated || fresh.negated || fresh.additive || !sameRelation(old, fresh)) return NO;
  // What should be, or can be, is no rival of what is.
  if (old.modal !== fresh.modal && !(old.modal === "must" && fresh.imperative)) return NO;
  if (isActivity(old) || isActivity(fresh)) return NO;
  const subject = sameSubject(old, fresh);
  const difference = differenceOf(old, fresh);
  if (!subject || difference.removed.length === 0 || difference.added.length === 0) return NO;

  const verdict = least(subject, contest(old, fresh, difference));
  if (old.tense === "past" || fresh.tense === "past")
    return least(subject, inThePast(old, fresh, verdict));
  if (old.tense !== "future" && fresh.tense !== "future") return verdict;
  // "Will be on Friday" moves a date, but "will cost 8" leaves today's price as it is.
  if (difference.added.every(isMoment) && !isPerson(fresh)) return verdict;
  return old.tense === fresh.tense ? least(verdict, MAYBE) : NO;
}
