// News of a change is often put in other words than the fact that it changes: "the survey has 20
// questions", and then "trimmed the survey to 12". This rule looks past the verbs. It is sure only
// if two values are of one kind, and neither claim says anything else that the other does not.
import { type Claim, hasHappened, holdsNow, isList, valuesOf } from "../grammar/claim.ts";
import { isDating } from "../grammar/event.ts";
import { inSlot, isMoment, termsOf } from "../grammar/phrases.ts";
import { is, keyIn, type Word } from "../grammar/word.ts";
import { OPTIONS, PRODUCTS, STATES } from "../knowledge/alternatives.ts";
import { RESTYLING, SHIFTS } from "../knowledge/events.ts";
import { DISTINGUISHING, MEASURING } from "../knowledge/nouns.ts";
import { ATTITUDES, HOUSING, OFFERING, USING } from "../knowledge/relations.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { type Certainty, maybeIf, most, NO, SURE } from "./certainty.ts";
import { keysOf, mentioned, missingFrom } from "./subjects.ts";
import { differenceOf, phraseWith, type Rivals } from "./values.ts";

/** Whether a word stands where news puts its result: "is now 5", "cut it to 5", "painted it white". */
function isResult(fresh: Claim, word: Word): boolean {
  const phrase = phraseWith(fresh, word);
  // "Is down 5 kg" gives a difference, and "is in 5 minutes" a time to wait.
  const relative =
    is(phrase.terms[0], "up", "down") || (phrase.slot === "in" && word.measure === "duration");
  if (!hasHappened(fresh)) return holdsNow(fresh) && !relative;
  if (SHIFTS.has(fresh.relation)) return inSlot(phrase, "to", "onto", "until", "through");
  return RESTYLING.has(fresh.relation) && phrase.article === "the" && word === phrase.terms.at(-1);
}

/** The words that a claim adds to the other, apart from the `spare` ones and the date of an event. */
function addedBy(claim: Claim, other: Claim, spare: readonly string[]): Word[] {
  const phrases = claim.phrases.filter((phrase) => !(hasHappened(claim) && isDating(phrase)));
  const added = missingFrom(mentioned(other), [...claim.subject, ...termsOf(phrases)]);
  return added.filter((word) => !spare.includes(word.key) && !keyIn(word, MEASURING));
}

function shareTopic(old: Claim, fresh: Claim): boolean {
  const keys = [...old.subject, ...valuesOf(old)].map(({ key }) => key);
  return keys.some((key) => key !== "user" && key !== "we" && mentioned(fresh).has(key));
}

/** "Uses Slack" and "we moved to Teams", or "keeps notes in X" and "moved my notes to Y". */
function otherProduct(old: Claim, fresh: Claim, { before, after }: Rivals): Certainty {
  const [from, to] = [phraseWith(old, before), phraseWith(fresh, after)];
  const job = choiceBetween(PRODUCTS, before.lower, after.lower);
  const housed = HOUSING.has(old.relation) && from.slot !== "" && shareTopic(old, fresh);
  const rehoused =
    housed && before.name && after.name && (hasHappened(fresh) || from.slot === to.slot);
  const used = USING.has(old.relation) || (old.relation === "have" && job === "phone");
  // "The app is now on Android" may be one more, and "I'm in Lidl now" a visit.
  const visit = fresh.relation === "be" && !rehoused && (old.relation === "be" || to.slot !== "on");
  const usesNow = fresh.changed && USING.has(fresh.relation) && !fresh.implied && !visit;
  if (!(hasHappened(fresh) || usesNow) || !(rehoused || (job && used))) return NO;
  const names = termsOf([from, to]).filter(({ name, measure }) => name || measure);
  const spare = [...(job?.split(" ") ?? []), before.key, after.key, ...keysOf(names)];
  if (fresh.head?.key === "we") spare.push("team", "application", "project", "site");
  return addedBy(old, fresh, spare).length + addedBy(fresh, old, spare).length === 0 ? SURE : NO;
}

/** Two amounts of one measure, two options of one choice, or two opposite states. */
function otherAmount(old: Claim, fresh: Claim, { before, after }: Rivals): Certainty {
  const rivals = before.measure
    ? before.measure === after.measure && !(isMoment(after) && old.head?.key === "user")
    : [OPTIONS, STATES].some((table) => choiceBetween(table, before.key, after.key));
  const moved = hasHappened(fresh) || fresh.implied || is(fresh.phrases[0]?.head, "up", "down");
  // "Costs 5" and "is 6", or "is limited to 5" and "the limit is 6", need no word of change.
  const property = old.relation === "cost" ? old.head?.key : old.relation;
  const changed =
    fresh.changed || moved || (fresh.relation === "be" && fresh.head?.key === property);
  const related =
    shareTopic(old, fresh) ||
    (moved && ["weigh", "work"].includes(old.relation) && !keyIn(before, DISTINGUISHING));
  if (!rivals || !changed || !related) return NO;
  const spare = [before.key, after.key];
  const added = [addedBy(old, fresh, spare).length, addedBy(fresh, old, spare).length];
  const plainVerb =
    hasHappened(fresh) || MEASURING.has(fresh.relation) || mentioned(old).has(fresh.relation);
  // With the same verb, `differentValue` knows better whether both values can hold.
  if (plainVerb && old.relation !== fresh.relation && Math.max(...added) === 0) return SURE;
  return maybeIf(fresh.changed && before.measure !== undefined && added.includes(0));
}

export function rewordedValue(old: Claim, fresh: Claim): Certainty {
  if (old.negated || fresh.negated || fresh.additive || old.modal !== fresh.modal) return NO;
  if (old.tense !== "present" || isList(old)) return NO;
  if (ATTITUDES.has(old.relation) || OFFERING.has(old.relation)) return NO;
  const { removed, added } = differenceOf(old, fresh);
  // Every word is tried against every other, so a long run of names would cost much.
  if (removed.length > 6 || added.length > 6) return NO;
  const results = added.filter((word) => isResult(fresh, word));
  const pairs = removed.flatMap((before) => results.map((after) => ({ before, after })));
  return most(
    ...pairs.flatMap((pair) => [otherProduct(old, fresh, pair), otherAmount(old, fresh, pair)]),
  );
}
