// Whether two claims are about the same thing.
import type { Claim } from "../grammar/claim.ts";
import { termsOf } from "../grammar/phrases.ts";
import { among, type Word } from "../grammar/word.ts";
import { SUBJECT_PRONOUNS } from "../knowledge/function-words.ts";
import {
  ATTRIBUTES,
  DISTINGUISHING,
  LIGHT_NOUNS,
  PEOPLE,
  SINGLING,
  SPEAKERS,
} from "../knowledge/nouns.ts";
import { type Certainty, MAYBE, NO, SURE, sureIf } from "./certainty.ts";

export function keysOf(words: readonly Word[]): Set<string> {
  return new Set(words.map(({ key }) => key));
}

/** The key of every word in a claim, whatever its place. */
export function mentioned(claim: Claim): Set<string> {
  return keysOf([...claim.subject, ...termsOf(claim.phrases)]).add(claim.relation);
}

export function missingFrom(keys: ReadonlySet<string>, words: readonly Word[]): Word[] {
  return words.filter(({ key }) => !keys.has(key));
}

/** The words that carry weight, or all of them if none does. */
export function weighty(words: readonly Word[]): Word[] {
  const heavy = words.filter(({ key }) => !LIGHT_NOUNS.has(key) && !SPEAKERS.has(key));
  return heavy.length > 0 ? heavy : [...words];
}

export function isSpeaker({ subject }: Claim): boolean {
  return subject.every(({ key }) => SPEAKERS.has(key) || key === "you");
}

export function isPerson(claim: Claim): boolean {
  return isSpeaker(claim) || PEOPLE.has(claim.head?.key ?? "");
}

/** "He" or "it", with nothing to say who is meant. */
export function isUnknown({ subject }: Claim): boolean {
  return (
    subject.length === 1 &&
    among(subject[0], SUBJECT_PRONOUNS) &&
    !SPEAKERS.has(subject[0]?.key ?? "")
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
  const beside = (word: Word, offset: number): Word | undefined =>
    subject[subject.indexOf(word) + offset];
  // A family name, or what somebody is before their name: "Ann Lee", "her cat Tom".
  const restatesName = (word: Word): boolean =>
    word.name
      ? Boolean(beside(word, -1)?.name) &&
        !extra.includes(beside(word, -1) as Word) &&
        (isOld || word.tags.length === 0)
      : !word.measure &&
        !word.owner &&
        !DISTINGUISHING.has(word.key) &&
        head?.name &&
        !extra.includes(head) &&
        subject.indexOf(word) < subject.indexOf(head);
  const rest = extra.filter((word) => !restatesName(word));
  if (rest.length === 0) return SURE;
  if (head && rest.includes(head)) return NO;
  if (rest.some((word) => word.owner && (!word.name || subject.some(({ key }) => key === "user"))))
    return NO;
  const tells = rest.some(({ key, name, measure }) => DISTINGUISHING.has(key) || name || measure);
  if (tells)
    return isOld &&
      changed &&
      !rest.some(({ key }) => /^(?:old|former|previous|original)$/.test(key))
      ? MAYBE
      : NO;
  // A second mention is often shorter than the first, and seldom longer.
  return rest.every(({ key }) => SINGLING.has(key) && key !== "favorite")
    ? SURE
    : sureIf(isOld && changed);
}

export function sameSubject(old: Claim, fresh: Claim): Certainty {
  if (isUnknown(old) || isUnknown(fresh)) return NO;
  if (isSpeaker(old) || isSpeaker(fresh)) {
    if (!isSpeaker(old) || !isSpeaker(fresh)) return NO;
    const [a, b] = [old.head?.key, fresh.head?.key];
    return sureIf(a === b || (a !== "user" && b !== "user") || !a || !b);
  }
  const [oldKeys, freshKeys] = [keysOf(old.subject), keysOf(fresh.subject)];
  if (
    !weighty(old.subject).some(({ key }) => freshKeys.has(key)) &&
    !weighty(fresh.subject).some(({ key }) => oldKeys.has(key))
  )
    return NO;

  const turned = (word: Word): boolean =>
    fresh.subject.some(
      ({ key, slot }) => key === word.key && slot && word.slot && slot !== word.slot,
    );
  if (old.subject.some(turned)) return NO;

  // "The price of X" is still about X when the other claim has the price in its predicate.
  const elsewhere = (claim: Claim, other: Claim, keys: Set<string>): Word[] => {
    const said = mentioned(other);
    return claim.subject.filter(
      (word) => !keys.has(word.key) && !(said.has(word.key) && !word.name && !PEOPLE.has(word.key)),
    );
  };
  const [oldOnly, freshOnly] = [elsewhere(old, fresh, freshKeys), elsewhere(fresh, old, oldKeys)];
  const lightHeads =
    old.head && fresh.head && oldOnly.includes(old.head) && freshOnly.includes(fresh.head);
  const heavy = (words: Word[]): Word[] =>
    words.filter(({ key }) => !LIGHT_NOUNS.has(key) && !SPEAKERS.has(key));
  const [oldExtra, freshExtra] = [heavy(oldOnly), heavy(freshOnly)];
  if (lightHeads || (oldExtra.length > 0 && freshExtra.length > 0)) return NO;
  // "The user's birthday" is not "Ann's birthday".
  const swapsOwner = (a: Word[], b: Word[]): boolean =>
    a.some(({ key }) => key === "user") && b.some(({ name, owner }) => name || owner);
  if (swapsOwner(oldOnly, freshExtra) || swapsOwner(freshOnly, oldExtra)) return NO;
  // The same words in another order: "Ann's boss's wife" and "Ann's wife's boss".
  if (
    old.head?.key !== fresh.head?.key &&
    [old, fresh].every(({ head }) => PEOPLE.has(head?.key ?? ""))
  )
    return NO;
  if (oldExtra.length > 0) return narrowing(old, oldExtra, true, fresh.changed);
  return freshExtra.length > 0 ? narrowing(fresh, freshExtra, false, fresh.changed) : SURE;
}

/** Whether a subject is a property, of which there is one: "the capital of X", "my favourite Y". */
export function isAttribute({ head, subject }: Claim): boolean {
  return (
    ATTRIBUTES.has(head?.key ?? "") || subject.some(({ key, name }) => SINGLING.has(key) && !name)
  );
}
