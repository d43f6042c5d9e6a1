// Two quantities, or two options of one choice. They differ; the question is whether both can hold.
import { type Claim, objectOf } from "../grammar/claim.ts";
import { inSlot, isMoment, isNamed, type Phrase } from "../grammar/phrases.ts";
import { keyIn, type Word } from "../grammar/word.ts";
import { COMBINABLE, MATTERS_OF_DEGREE, OCCASIONS, STYLES } from "../knowledge/alternatives.ts";
import { CHOICES } from "../knowledge/events.ts";
import { ATTRIBUTES } from "../knowledge/nouns.ts";
import {
  holdsOneValue,
  MANY_VALUED,
  OFFERING,
  ORIGINS,
  RECURRING,
  SCHEDULING,
} from "../knowledge/relations.ts";
import { type Certainty, maybeIf, NO, SURE, sureIf } from "./certainty.ts";
import { isAttribute, isPerson } from "./subjects.ts";
import { phraseWith, type Rivals } from "./values.ts";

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
export function quantities(old: Claim, fresh: Claim, rivals: Rivals): Certainty {
  const [before, after] = [phraseWith(old, rivals.before), phraseWith(fresh, rivals.after)];
  const { relation, changed } = fresh;
  const bounds = [before, after].some((phrase) =>
    inSlot(phrase, "from", "to", "until", "before", "after", "over", "under"),
  );
  const unlike = rivals.before.measure !== rivals.after.measure;
  if (
    before.slot !== after.slot &&
    (unlike ? bounds || !isMoment(rivals.after) : bounds && !changed)
  )
    return NO;
  // Two bare numbers in different places measure different things: "is 32", "is in 12345".
  if (before.slot !== after.slot && rivals.after.measure === "number" && !changed) return NO;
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

export function options(fresh: Claim, after: Phrase, choice: string): Certainty {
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
