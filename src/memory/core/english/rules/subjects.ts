// Whether two claims are about the same thing.
import { type Claim, valuesOf } from "../grammar/claim.ts";
import { among, keyIn, type Word } from "../grammar/word.ts";
import { SUBJECT_PRONOUNS } from "../knowledge/function-words.ts";
import {
  ATTRIBUTES,
  DISTINGUISHING,
  FORMER,
  LIGHT_NOUNS,
  PEOPLE,
  SPEAKERS,
  UNIQUENESS_WORDS,
  VAGUE_ATTRIBUTES,
} from "../knowledge/nouns.ts";
import { RECURRENCES } from "../knowledge/units.ts";
import { type Certainty, maybeIf, NO, SURE, sureIf } from "./certainty.ts";

export function keysOf(words: readonly Word[]): Set<string> {
  return new Set(words.map(({ key }) => key));
}

/** The key of every word in a claim, whatever its place. */
export function mentioned(claim: Claim): Set<string> {
  return keysOf([...claim.subject, ...valuesOf(claim)]).add(claim.relation);
}

export function missingFrom(keys: ReadonlySet<string>, words: readonly Word[]): Word[] {
  return words.filter(({ key }) => !keys.has(key));
}

export function contentWords(words: readonly Word[]): Word[] {
  return words.filter((word) => !keyIn(word, LIGHT_NOUNS) && !keyIn(word, SPEAKERS));
}

/** The words that carry weight, or all of them if none does. */
export function contentWordsOrAll(words: readonly Word[]): Word[] {
  const some = contentWords(words);
  return some.length > 0 ? some : [...words];
}

/** The user, "we", or nobody at all. */
export function isSpeaker({ subject }: Pick<Claim, "subject">): boolean {
  return subject.every((word) => keyIn(word, SPEAKERS) || word.key === "you");
}

export function isPerson(claim: Claim): boolean {
  return isSpeaker(claim) || keyIn(claim.head, PEOPLE);
}

/** "He", "it" or "their name", with nothing to say who is meant. */
function isUnknown({ subject: [first, second] }: Claim): boolean {
  return (
    among(first, SUBJECT_PRONOUNS) && !keyIn(first, SPEAKERS) && (!second || first?.owner === true)
  );
}

/** Whether a subject is a property, of which there is one: "the capital of X", "my favourite Y". */
export function isAttribute({ head, subject }: Claim): boolean {
  return (
    (keyIn(head, ATTRIBUTES) && !head?.name) ||
    subject.some((word) => keyIn(word, UNIQUENESS_WORDS) && !word.name)
  );
}

/** Whether a word tells its thing from others of the kind. */
function distinguishes(word: Word): boolean {
  return (
    keyIn(word, DISTINGUISHING) ||
    keyIn(word, RECURRENCES) ||
    word.name ||
    word.measure !== undefined
  );
}

/** A family name, or what somebody is before their name: "Ann Oke", "her cat Mog". */
function restatesName({ subject, head }: Claim, word: Word, extra: readonly Word[]): boolean {
  const at = subject.indexOf(word);
  const before = subject[at - 1];
  if (word.name) {
    // An ordinary word after a name may make another thing of it, as "Pro" or "Labs" does.
    const familyName = word.tags.length === 0 && /^(?![JS]r$)\p{Lu}\p{Ll}/u.test(word.text);
    return before?.name === true && !extra.includes(before) && familyName;
  }
  return (
    head?.name === true &&
    !extra.includes(head) &&
    at < subject.indexOf(head) &&
    !word.owner &&
    !distinguishes(word)
  );
}

/** Whether the words that only the longer subject has still leave it the same thing. */
function narrowing(
  longer: Claim,
  extra: readonly Word[],
  isOld: boolean,
  changed: boolean,
): Certainty {
  const { subject, head } = longer;
  const rest = extra.filter((word) => !restatesName(longer, word, extra));
  if (rest.length === 0) return SURE;
  const usersOwn = subject.some(({ key }) => key === "user");
  if (rest.some((word) => word === head || (word.owner && (usersOwn || !word.name)))) return NO;
  // News often shortens a known subject ("the billing API", then "the API"), and seldom lengthens it.
  const shortened = isOld && changed;
  if (rest.some(distinguishes))
    return maybeIf(shortened && !rest.some((word) => keyIn(word, FORMER)));
  return sureIf(shortened && !keyIn(head, VAGUE_ATTRIBUTES));
}

/** Subjects with the same words can still differ: "the train to Hull" and "the train from Hull". */
function differInArrangement(old: Claim, fresh: Claim): boolean {
  const turned = old.subject.some((a) =>
    fresh.subject.some((b) => a.key === b.key && a.slot && b.slot && a.slot !== b.slot),
  );
  return (
    turned ||
    (old.head?.key !== fresh.head?.key && keyIn(old.head, PEOPLE) && keyIn(fresh.head, PEOPLE))
  );
}

/** The words of a subject that the other claim lacks. "The price of X" lacks none in "X has a price". */
function onlyIn(claim: Claim, other: Claim): Word[] {
  const said = mentioned(other);
  return missingFrom(keysOf(other.subject), claim.subject).filter(
    (word) => !said.has(word.key) || word.name || keyIn(word, PEOPLE),
  );
}

/** The words of a subject that tell which one it is: "service" does in "service fee", not in "billing service". */
export function distinguishingWords({ head, subject }: Claim, words: readonly Word[]): Word[] {
  return words.filter((word) => {
    const leads = word === subject[0] && word !== head && !word.owner && !word.name && !head?.name;
    return word.key !== "user" && word.key !== "all" && (leads || !keyIn(word, LIGHT_NOUNS));
  });
}

export function sameSubject(old: Claim, fresh: Claim): Certainty {
  if (isUnknown(old) || isUnknown(fresh)) return NO;
  if (isSpeaker(old) || isSpeaker(fresh)) {
    if (!isSpeaker(old) || !isSpeaker(fresh)) return NO;
    const [a, b] = [old.head?.key, fresh.head?.key];
    // "We" takes in the user, but the user does not speak for the team.
    if ([a, b].includes("user") && [a, b].includes("team")) return NO;
    return sureIf(!a || !b || a === b || b === "we" || (a === "we" && b === "team"));
  }
  const shares = (a: Claim, b: Claim): boolean =>
    contentWordsOrAll(a.subject).some(({ key }) => keysOf(b.subject).has(key));
  if ((!shares(old, fresh) && !shares(fresh, old)) || differInArrangement(old, fresh)) return NO;

  const [oldOnly, freshOnly] = [onlyIn(old, fresh), onlyIn(fresh, old)];
  const [oldExtra, freshExtra] = [
    distinguishingWords(old, oldOnly),
    distinguishingWords(fresh, freshOnly),
  ];
  const otherHeads =
    oldOnly.some((word) => word === old.head) && freshOnly.some((word) => word === fresh.head);
  // "The user's manager" may be "the manager", but is not "the shop manager".
  const narrowed = ({ head }: Claim, own: Word[], extra: Word[]): boolean =>
    extra.length > 0 || own.some((word) => word !== head && !word.name && word.key !== "all");
  if (otherHeads || (narrowed(old, oldOnly, oldExtra) && narrowed(fresh, freshOnly, freshExtra)))
    return NO;
  if (oldExtra.length > 0) return narrowing(old, oldExtra, true, fresh.changed);
  return freshExtra.length > 0 ? narrowing(fresh, freshExtra, false, fresh.changed) : SURE;
}
