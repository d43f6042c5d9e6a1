// Signs that a rule may have misjudged two claims. They can only lower its certainty.
import { type Claim, hasHappened, valuesOf } from "../grammar/claim.ts";
import { isDating, isIncidental, targetOf } from "../grammar/event.ts";
import { inSlot, isMoment, isNamed, type Phrase } from "../grammar/phrases.ts";
import { keyIn, type Word } from "../grammar/word.ts";
import { LIGHT_NOUNS, PEOPLE, SEVERAL } from "../knowledge/nouns.ts";
import { MUTUAL, RESIDING } from "../knowledge/relations.ts";
import { type Certainty, MAYBE, NO, SURE } from "./certainty.ts";
import { contentWords, isPerson, isSpeaker, keysOf, mentioned, missingFrom } from "./subjects.ts";

/** A reading of a new clause, with the literal one, from which it may have dropped words. */
export interface News extends Claim {
  said: Claim;
}

type Veto = (old: Claim, fresh: News) => boolean;

/** What holds for a few days is no reason to forget what holds the rest of the time. */
const isTemporary: Veto = (_, fresh) => fresh.temporary;

/** What is false of one of several people may still be true of the others. */
const isAboutOneOfSeveral: Veto = (old, fresh) =>
  old.joint === true && !fresh.joint && !MUTUAL.has(old.relation);

/** "Ann's tutor has a van" is not about Ann, so news that never mentions the tutor leaves it alone. */
const isAboutSomebodyElse: Veto = (old, fresh) =>
  old.subject.some(({ owner }) => owner) &&
  !MUTUAL.has(fresh.relation) &&
  (keyIn(old.head, PEOPLE) || keyIn(old.head, SEVERAL)) &&
  !mentioned(fresh).has(old.head?.key ?? "");

/** "My friend works at X" and "my friend works at Y" may be two friends. */
const mayBeAnother: Veto = (_, { subject, head, changed }) =>
  !changed &&
  keyIn(head, SEVERAL) &&
  keyIn(head, PEOPLE) &&
  subject.some(({ owner }) => owner) &&
  !subject.some(({ name }) => name);

/** How a value is put: its preposition, its article, and whether it has a capital. */
function formOf({ phrases: [value] }: Claim): string {
  const capital = value?.terms.some(({ text }) => /^\p{Lu}/u.test(text));
  return [value?.slot, value?.article, capital].join();
}

/** Values of two forms, such as "on X" and "in Y", or "Paris" and "the Marais", may answer two questions. */
const changesForm: Veto = (old, fresh) =>
  !fresh.changed && !old.phrases[0]?.ofFrame && formOf(old) !== formOf(fresh);

/** "Y rather than Z" is weighed against Z, and says little of a memory that has no Z. */
const rejectsAnother: Veto = (old, fresh) =>
  !fresh.changed && missingFrom(mentioned(old), fresh.rejected).length > 0;

/** What somebody should do is often what they do not. */
const isOnlyADuty: Veto = (old, fresh) =>
  fresh.modal === "must" && old.modal !== "must" && isSpeaker(fresh) && !fresh.imperative;

/** To remove an app "from the home screen" ends less than to remove it. */
const endsOnlyPart: Veto = (old, fresh) =>
  fresh.negated &&
  fresh.phrases
    .slice(1)
    .filter((phrase) => inSlot(phrase, "from", "with", "in", "on", "at") && !isDating(phrase))
    .some(({ terms }) => !terms.some(({ key }) => key !== "user" && mentioned(old).has(key)));

/** How many parts of a claim (its subject, and each phrase) name a thing that the other claim lacks. */
function partsMissingFrom(other: Claim, claim: Claim): number {
  const said = new Set([...mentioned(other), ...keysOf(other.rejected)]);
  const isThing = ({ name, tag, measure }: Word): boolean =>
    name || tag === "NOUN" || measure !== undefined;
  // When an event happened, and who brought it about, are no part of what it changed.
  const isSetting = (phrase: Phrase): boolean =>
    isDating(phrase) || inSlot(phrase, "by") || phrase.terms.every(isMoment);
  const phrases = claim.phrases.filter((phrase) => !(hasHappened(claim) && isSetting(phrase)));
  return [claim.subject, ...phrases.map(({ terms }) => terms)].filter((words) =>
    missingFrom(said, contentWords(words)).some(isThing),
  ).length;
}

/** An update changes one thing. "Noon for infants" and "one o'clock for juniors" differ in two. */
const differsTwice: Veto = (old, fresh) =>
  partsMissingFrom(fresh, old) > 1 && partsMissingFrom(old, fresh) > 1;

/** The nouns that a claim narrows with a word that the other claim lacks. */
function narrowedNouns(claim: Claim, other: Claim): Word[] {
  const own = missingFrom(mentioned(other), contentWords([...claim.subject, ...valuesOf(claim)]));
  const narrowing = own.filter(({ owner, measure }) => !owner && !measure);
  return [claim.subject, ...claim.phrases.map(({ terms }) => terms)].flatMap((words) =>
    words.filter((_, at) => narrowing.includes(words[at - 1] as Word)),
  );
}

/** "Has a debit card", and "closed the credit card". */
const namesSibling: Veto = (old, fresh) => {
  const inOld = keysOf(narrowedNouns(old, fresh));
  return narrowedNouns(fresh, old).some(({ key }) => inOld.has(key));
};

/** "Stopped Docker to free some memory" and "replaced Redis in the tests" tell of one occasion or one part. */
const hasCircumstances: Veto = (old, fresh) =>
  fresh.said.phrases
    .slice(1)
    .filter((phrase) => phrase !== fresh.phrases[0] && phrase !== targetOf(fresh))
    .filter((phrase) => !isDating(phrase) && !inSlot(phrase, "", "from", "by", "as", "how", "per"))
    .filter((phrase) => !(hasHappened(fresh.said) && isIncidental(fresh.said, phrase)))
    .some(({ terms }) =>
      missingFrom(mentioned(old).add("user"), terms).some(({ name, measure }) => !name && !measure),
    );

/** A thing is "in" a format, a language, a department and a town at once, and names do not say which is which. */
const mayBeAnotherKind: Veto = (_, { said, changed }) =>
  !changed &&
  inSlot(said.phrases[0], "in") &&
  isNamed(said.phrases[0]) &&
  !said.phrases[0]?.ofFrame &&
  !RESIDING.has(said.relation);

/** With no word of change, "my meeting" need not be "the meeting", nor "Ann" be "Ann Marie". */
const rewordsSubject: Veto = (old, fresh) =>
  !fresh.changed &&
  !isSpeaker(old) &&
  (missingFrom(mentioned(old), fresh.subject).length > 0 ||
    missingFrom(mentioned(fresh), old.subject).length > 0);

/** "Is not driving" is about this moment, and "drives" about a habit. */
const isOfTheMoment: Veto = (old, fresh) => fresh.progressive && !old.progressive && !fresh.changed;

/** One cancels a class or leaves a town on some day, and is back on the next. */
const isOneOccasion: Veto = (old, { said }) =>
  [...said.phrases, ...said.asides].some((phrase) => isDating(phrase) || inSlot(phrase, "when")) &&
  (old.relation === "live" ||
    (["cancel", "drop"].includes(said.relation) && said.phrases[0]?.article === "the"));

/** "Orbis's support" and "the Redis server" are parts of Orbis and Redis, however light the noun. */
const isAboutAPart: Veto = (old, fresh) =>
  !isSpeaker(fresh) && keyIn(fresh.head, LIGHT_NOUNS) && !mentioned(old).has(fresh.head?.key ?? "");

const VETOES = [
  isAboutAPart,
  isTemporary,
  isAboutOneOfSeveral,
  isAboutSomebodyElse,
  differsTwice,
  hasCircumstances,
];

/** For the rules that give a thing a new value, a sibling is simply that value: "window seat", "aisle seat". */
const VETOES_BY_RULE: Record<string, Veto[]> = {
  denial: [namesSibling, endsOnlyPart, isOfTheMoment, isOneOccasion, isOnlyADuty],
  opposite_state: [namesSibling, rewordsSubject],
  final_event: [namesSibling],
  different_value: [mayBeAnother, changesForm, rejectsAnother, mayBeAnotherKind, rewordsSubject],
};

/** The most that a rule may conclude from two claims. */
export function limitOf(old: Claim, fresh: News, rule: string): Certainty {
  // People are away or off their habits all the time, so that is not even worth a question.
  if (isTemporary(old, fresh) && isPerson(fresh)) return NO;
  const vetoes = [...VETOES, ...(VETOES_BY_RULE[rule] ?? [])];
  return vetoes.some((veto) => veto(old, fresh)) ? MAYBE : SURE;
}
