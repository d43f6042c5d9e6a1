// The same subject in the same relation, with another value.
import { type Claim, holdsNow, objectOf } from "../grammar/claim.ts";
import { inSlot, isCalendar, isMoment, isNamed, type Phrase, termsOf } from "../grammar/phrases.ts";
import { keyIn, type Word } from "../grammar/word.ts";
import { COMBINABLE, MATTERS_OF_DEGREE, OCCASIONS, STYLES } from "../knowledge/alternatives.ts";
import { CHOICES } from "../knowledge/events.ts";
import { APPRENTICE, ATTRIBUTES, LIGHT_NOUNS, OCCUPATIONS } from "../knowledge/nouns.ts";
import {
  holdsOneValue,
  KINDRED,
  MANY_VALUED,
  OFFERING,
  ONCE_ONLY,
  ORIGINS,
  RECURRING,
  SCHEDULING,
  TASTES,
} from "../knowledge/relations.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { rivalNames } from "./rival-names.ts";
import { sameScope } from "./scope.ts";
import { isAttribute, isPerson, sameSubject } from "./subjects.ts";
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
    ? (KINDRED.get(relation) ?? relation)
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
  return (
    [a, b].every((each) => each === "live" || each === "base") ||
    plainRelation(old) === plainRelation(fresh)
  );
}

/** "Starts at 9" holds one time, but "swims on Mondays" leaves the other days free. */
function moments(fresh: Claim, moment: Word): Certainty {
  const { relation, changed } = fresh;
  const person = isPerson(fresh);
  if (moment.measure === "weekday" && (person || RECURRING.has(relation))) {
    if (relation === "open") return NO;
    return changed ? sureIf(!person && relation !== "close") : maybeIf(!person);
  }
  if (person && moment.measure === "date" && !ORIGINS.has(relation)) return maybeIf(changed);
  if (SCHEDULING.has(relation)) return SURE;
  return changed ? sureIf(moment.measure === "time") : maybeIf(!MANY_VALUED.has(relation));
}

/** "Has 2 cats" holds one number; "supports version 2" and "has a call at 9" do not. */
function quantities(old: Claim, fresh: Claim, rivals: Rivals): Certainty {
  const [before, after] = [phraseWith(old, rivals.before), phraseWith(fresh, rivals.after)];
  const { relation, changed } = fresh;
  const bounds = [before, after].some((phrase) =>
    inSlot(phrase, "from", "to", "until", "before", "after", "over", "under"),
  );
  if (before.slot !== after.slot && bounds && !changed) return NO;
  // "Is 41" is no rival of "is the youngest of 3", nor of "has been vegan for 6 years".
  const counts = (phrase: Phrase): boolean => phrase.terms.some(({ measure }) => !measure);
  const apart =
    counts(before) !== counts(after) ||
    (before === old.phrases[0]) !== (after === fresh.phrases[0]);
  if (
    (relation === "be" && apart && !isAttribute(fresh) && !isMoment(rivals.after)) ||
    (before.article === "a" && after.article !== "a" && relation === "have")
  )
    return NO;
  const object = objectOf(fresh);
  if (object?.article === "a" && object.head !== rivals.after && !keyIn(object.head, ATTRIBUTES)) {
    return relation === "be" && object === after ? sureIf(changed) : maybeIf(changed);
  }
  if (isMoment(rivals.after)) return moments(fresh, rivals.after);
  // A number after a noun is a label, as in "room 4", and one can have to do with many rooms.
  const label =
    rivals.after.measure === "rank" ||
    (rivals.after.measure === "number" && after.terms[0] !== rivals.after);
  if (label && !fresh.corrects && relation !== "be" && !holdsOneValue(relation, after.slot)) {
    if (!CHOICES.has(relation) && !["run", "need", "target"].includes(relation))
      return MANY_VALUED.has(relation) ? NO : changed ? SURE : maybeIf(!isPerson(fresh));
    return changed || (isNamed(after) && !isPerson(fresh)) ? SURE : maybeIf(isNamed(after));
  }
  if (OFFERING.has(relation) && !changed) return maybeIf(relation !== "like");
  return sureIf(changed || after.article !== "a");
}

function options(fresh: Claim, after: Phrase, choice: string): Certainty {
  const { relation, changed } = fresh;
  const leading = after === fresh.phrases[0];
  if (relation === "prefer") return sureIf(leading || changed || !OCCASIONS.has(choice));
  if (choice === "period") return sureIf(changed || !isPerson(fresh));
  // Further on in a statement, an option says when or where: "drinks tea in the morning".
  if (!leading && !STYLES.has(choice)) return maybeIf(changed);
  if (relation === "want" || fresh.imperative)
    return STYLES.has(choice) || changed ? SURE : maybeIf(choice === "channel");
  if (choice === "kin" && after.article === "a") return NO;
  if (relation === "be")
    return changed || isAttribute(fresh) || !MATTERS_OF_DEGREE.has(choice)
      ? SURE
      : maybeIf(choice !== "language");
  if (!MANY_VALUED.has(relation))
    return sureIf(changed || (holdsOneValue(relation, after.slot) && !OCCASIONS.has(choice)));
  const chosen = (CHOICES.has(relation) || relation === "run") && !COMBINABLE.has(choice);
  return chosen && changed ? SURE : maybeIf(chosen && (STYLES.has(choice) || choice === "hours"));
}

/** Both are the value, or both describe the same noun. */
function playOnePart(old: Claim, fresh: Claim, { before, after }: Rivals): boolean {
  const [a, b] = [phraseWith(old, before).head, phraseWith(fresh, after).head];
  return (
    a?.key === b?.key ||
    (a === before && b === after) ||
    keyIn(a, LIGHT_NOUNS) ||
    keyIn(b, LIGHT_NOUNS)
  );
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
  const [first, ...others] = rivalQuantities(difference, fresh.changed);
  if (first) {
    // Only the first pair is the value: in "5 in 2020" and "8 in 2021", the second is the scope.
    const rescheduled =
      fresh.changed && isCalendar(first.before)
        ? others.filter(({ before }) => before.measure === "time")
        : [];
    const contested = [first, ...rescheduled].flatMap(({ before, after }) => [before, after]);
    return least(
      clash(first.before, first.after, fresh.changed),
      quantities(old, fresh, first),
      sameScope(old, fresh, contested),
    );
  }
  const found = rivalOptions(difference);
  const chosen =
    found && (fresh.relation !== "be" || playOnePart(old, fresh, found)) ? found : undefined;
  const byOption = chosen
    ? least(
        options(fresh, phraseWith(fresh, chosen.after), chosen.choice),
        sameScope(old, fresh, [chosen.before, chosen.after]),
      )
    : NO;

  const [before, after] = [
    phraseWith(old, difference.gone[0] as Word),
    phraseWith(fresh, difference.come[0] as Word),
  ];
  const scope = sameScope(old, fresh, [...wholeValue(old, before), ...wholeValue(fresh, after)]);
  if (before === old.phrases[0] && after === fresh.phrases[0]) {
    // A correction corrects something, and what has the same shape is the likeliest.
    const shaped =
      fresh.corrects &&
      before.slot === after.slot &&
      before.article === after.article &&
      !MANY_VALUED.has(fresh.relation) &&
      fresh.head?.key !== "user";
    const corrected = shaped
      ? sureIf(
          before.head?.tag === after.head?.tag &&
            after.head?.tag !== "ADJ" &&
            (!fresh.head?.name || isNamed(after)),
        )
      : NO;
    return most(byOption, least(most(rivalNames(old, fresh, before, after), corrected), scope));
  }
  // The same thing from another source: "gets the bread from X", and now "from Y".
  const resourced = fresh.changed && inSlot(after, "from", "at", "through", "via");
  const elsewhere =
    before.slot === after.slot && isNamed(before) && isNamed(after) && !TASTES.has(fresh.relation);
  const doubt =
    fresh.changed || (fresh.relation === "be" && keyIn(fresh.phrases[0]?.head, OCCUPATIONS));
  return most(byOption, least(elsewhere && resourced ? SURE : maybeIf(elsewhere && doubt), scope));
}

/** Two past events are two events, unless only one such can have happened, or one corrects the other. */
function inThePast(old: Claim, fresh: Claim, verdict: Certainty): Certainty {
  if (old.tense !== fresh.tense) return NO;
  const [before, after] = [old.phrases[0], fresh.phrases[0]];
  const sameSlot = before?.slot === after?.slot && !old.turned && !fresh.turned;
  if (fresh.corrects)
    return most(verdict, sameSlot ? sureIf(fresh.passive && old.phrases.length === 1) : NO);
  const origin = ORIGINS.has(fresh.relation) && !objectOf(fresh);
  const byWhom =
    sameSlot &&
    fresh.passive &&
    after?.slot === "by" &&
    !isPerson(fresh) &&
    old.phrases.length + old.asides.length === 1;
  if (ONCE_ONLY.has(fresh.relation) && origin && verdict) return verdict;
  const named =
    sameSlot &&
    isNamed(before) &&
    (after?.ofFrame || (origin && isNamed(after) && !ONCE_ONLY.has(fresh.relation)));
  return maybeIf(byWhom || named || (origin && verdict > NO));
}

export function rivalry(old: Claim, fresh: Claim): Certainty {
  if (old.negated || fresh.negated || fresh.additive || !sameRelation(old, fresh)) return NO;
  // What should be, or can be, is no rival of what is.
  if (old.modal !== fresh.modal && !(old.modal === "must" && fresh.imperative)) return NO;
  const subject = sameSubject(old, fresh);
  const difference = differenceOf(old, fresh);
  if (!subject || difference.gone.length === 0) return NO;
  if (difference.come.length === 0) {
    // "Was a trainee nurse, and is now a nurse".
    const qualified =
      fresh.changed &&
      holdsNow(fresh) &&
      fresh.relation === "be" &&
      difference.gone.every((word) => keyIn(word, APPRENTICE));
    return qualified ? subject : NO;
  }

  const verdict = least(subject, contest(old, fresh, difference));
  if (old.tense === "past" || fresh.tense === "past")
    return least(subject, inThePast(old, fresh, verdict));
  if (old.tense !== "future" && fresh.tense !== "future") return verdict;
  // "Will be on Friday" moves a date, but "will cost 8" leaves today's price as it is.
  if (difference.come.every(isMoment) && !isPerson(fresh)) return verdict;
  return old.tense === fresh.tense ? least(verdict, MAYBE) : NO;
}
