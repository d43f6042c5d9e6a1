// An event that gives something a new value: "was moved to Hull", "rose to 12", "switched to Y".

import { type Claim, hasHappened, isList, phraseIn, valuesOf } from "../grammar/claim.ts";
import { targetOf } from "../grammar/event.ts";
import { inSlot, isMoment, isNamed, type Phrase, termsOf } from "../grammar/phrases.ts";
import { keyIn, type Word } from "../grammar/word.ts";
import { PRODUCTS } from "../knowledge/alternatives.ts";
import { CHOICES, DWELLINGS, REMAKING, SHIFTED, SHIFTS, type Shift } from "../knowledge/events.ts";
import { ATTRIBUTES, OCCUPATIONS, OFFICES, PLACE_SIZES } from "../knowledge/nouns.ts";
import { ATTITUDES, MANY_VALUED, ORIGINS } from "../knowledge/relations.ts";
import { RECURRENCES } from "../knowledge/units.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { distinctValues } from "./places.ts";
import { sameScope } from "./scope.ts";
import {
  contentWordsOrAll,
  distinguishingWords,
  isAttribute,
  isPerson,
  isSpeaker,
  keysOf,
  mentioned,
  missingFrom,
  sameSubject,
} from "./subjects.ts";
import { type Difference, includes, phraseWith, rivalOptions, rivalQuantities } from "./values.ts";

interface Move extends Difference {
  old: Claim;
  fresh: Claim;
  sort: Shift;
  target: Phrase;
}

/** Whether what has shifted is what the old claim is about, as its subject or elsewhere in it. */
function sameTheme(old: Claim, fresh: Claim): Certainty {
  const subject = sameSubject(old, fresh);
  if (subject === SURE || isSpeaker(fresh)) return subject;
  const theme = [
    ...new Set([...contentWordsOrAll(fresh.subject), ...distinguishingWords(fresh, fresh.subject)]),
  ];
  const absent = missingFrom(mentioned(old), theme);
  // "The price of X" may be what "X is 5" states, but it is not "the weight of X".
  const otherProperty =
    absent.some((word) => !keyIn(word, ATTRIBUTES)) || (absent.length > 0 && isAttribute(old));
  if (absent.length === theme.length || otherProperty) return subject;
  if (isSpeaker(old)) return sureIf(!theme.some(({ owner }) => owner));
  if (missingFrom(keysOf(fresh.subject), contentWordsOrAll(old.subject)).length === 0) return SURE;
  return most(subject, maybeIf(theme.some((word) => includes(valuesOf(old), word))));
}

function scopeOf({ old, fresh, target }: Move, replaced: readonly Word[]): Certainty {
  const course = fresh.phrases.filter(
    (phrase) => phrase === target || inSlot(phrase, "from", "by", "after", "how"),
  );
  const clock = isMoment(target.head) ? valuesOf(fresh).filter(isMoment) : [];
  return sameScope(old, fresh, [...replaced, ...termsOf(course), ...clock]);
}

function toQuantity(move: Move): Certainty | undefined {
  const { old, fresh, removed, added, target } = move;
  const [first] = rivalQuantities({ removed, added }, true);
  // The number in "12 Canal Street" is part of a name.
  if (!first || (target.head?.name && first.after.measure === "number")) return undefined;
  // "Has 3 rooms" is not what "grew to 12 people" changes.
  const counted = phraseWith(old, first.before).terms.filter(({ measure }) => !measure);
  const counting = added.some((word) => !word.measure && !keyIn(word, RECURRENCES));
  if (counting && first.before.measure !== first.after.measure) return NO;
  if (counting && counted.length > 0 && !counted.some(({ key }) => mentioned(fresh).has(key)))
    return NO;
  // "Ann moved to room 5" says nothing of "Ann is 30".
  const labelled = first.after !== target.terms[0] && counted.length === 0;
  return labelled ? NO : scopeOf(move, [first.before]);
}

function toName(move: Move): Certainty {
  const { old, fresh, sort, target, removed, added } = move;
  const value = old.phrases.find(({ terms }) => terms.some((word) => removed.includes(word)));
  if (!value || (value.head?.measure && !isNamed(value)) || added.every(({ measure }) => measure))
    return NO;
  if (sort === "role") {
    const titled = keyIn(value.head, OCCUPATIONS) || keyIn(value.head, OFFICES);
    return titled && old.relation === "be" && value.slot === "" ? SURE : NO;
  }
  // A switch from coffee to tea leaves no room for the first.
  const chosen = sort === "choice" && (CHOICES.has(old.relation) || old.relation === "be");
  if (chosen && rivalOptions(move)) return most(MAYBE, scopeOf(move, value.terms));
  const role =
    isAttribute(old) ||
    old.inverted ||
    (!isPerson(old) && !old.head?.name && isNamed(value) && isNamed(target) && sort !== "place");
  if (old.relation === "be" && value.slot === "" && role) return scopeOf(move, value.terms);
  if (sort === "name") return old.relation === "name" ? SURE : NO;

  // Only a rewrite changes "is written in X", and a rewrite changes no other relation.
  const made = ORIGINS.has(old.relation) || old.relation === "implement";
  if (made !== REMAKING.has(fresh.relation))
    return maybeIf(made && sort === "choice" && isNamed(value) && isNamed(target));
  const placed = inSlot(value, "in", "at", "on", "to", "into", "with", "under");
  if (sort === "place" && value.slot === "with") return maybeIf(old.relation === "live");
  if (SHIFTED[sort].has(old.relation) && placed) {
    if (isPerson(fresh) && old.relation === "be") return maybeIf(isNamed(value) && isNamed(target));
    const habitable = isNamed(target)
      ? !target.terms.some((word) => PRODUCTS.has(word.lower))
      : [PLACE_SIZES, DWELLINGS].some((table) => keyIn(target.head, table));
    if (old.relation === "live" && !habitable) return NO;
    // A person or a team switches all sorts of things.
    const vague =
      (sort === "choice" && isSpeaker(fresh)) ||
      (fresh.relation === "transfer" && old.relation === "live");
    const distinct = distinctValues({ ...value, slot: sort === "place" ? "in" : "" }, target, true);
    return least(distinct, scopeOf(move, value.terms), sureIf(!vague));
  }
  const chooses = sort === "choice" || fresh.relation === "transfer";
  const itself = old.head?.key === fresh.head?.key && value.slot !== "" && !isPerson(old);
  const comparable = isNamed(value) === isNamed(target) || !isSpeaker(fresh);
  return maybeIf(chooses && comparable && (CHOICES.has(old.relation) || itself));
}

/** "From X to Y" says outright that X is over. */
function fromValue(move: Move, theme: Certainty): Certainty | undefined {
  const { old, fresh, sort, target } = move;
  const left = missingFrom(
    keysOf(target.terms),
    contentWordsOrAll(phraseIn(fresh, "from")?.terms ?? []),
  );
  const values = valuesOf(old);
  if (left.length === 0 || !left.every((word) => includes(values, word))) return undefined;
  // Moving does not contradict "is from X".
  const moves =
    fresh.relation === "move" &&
    fresh.head?.key === "user" &&
    MANY_VALUED.has(old.relation) &&
    old.relation !== "work";
  if (old.phrases[0]?.slot === "from" || moves) return NO;
  const ours =
    left.some(({ name }) => name) && isSpeaker(fresh) && !isPerson(old) && sort !== "place";
  const scope = scopeOf(
    move,
    values.filter((word) => includes(left, word)),
  );
  return least(
    theme || (ours ? sureIf(!old.subject.some(({ name }) => name)) : NO),
    sureIf(!isList(old)),
    most(scope, MAYBE),
  );
}

export function changeOfValue(old: Claim, event: Claim): Certainty {
  const target = targetOf(event);
  const sort = SHIFTS.get(event.relation);
  if (!target || !sort || !hasHappened(event) || old.negated || old.tense === "past") return NO;
  if (targetOf(old) && hasHappened(old)) return NO;
  // Switching languages does not contradict "speaks X".
  if (old.relation === "speak") return NO;
  if (ATTITUDES.has(old.relation) && old.relation !== "prefer" && old.relation !== "want")
    return NO;

  const fresh = { ...event, changed: true, implied: true };
  const added = target.terms.filter((word) => !includes(valuesOf(old), word));
  const removed = missingFrom(keysOf([...fresh.subject, ...target.terms]), valuesOf(old));
  if (added.length === 0) return NO;
  const move = { old, fresh, sort, target, removed, added };
  const theme = sameTheme(old, fresh);
  return fromValue(move, theme) ?? (theme && least(theme, toQuantity(move) ?? toName(move)));
}
