// How the outlines of an old clause and a new one fit, and what the new one says of change.
import { hasHappened, holdsNow, objectOf } from "../grammar/claim.ts";
import { isPast } from "../grammar/main-verb.ts";
import { type Outline, rootOf } from "../grammar/outline.ts";
import { isCalendar } from "../grammar/phrases.ts";
import { among, is, isAuxiliary, isDeterminer, keyIn, type Word } from "../grammar/word.ts";
import {
  ALTERATIONS,
  BARE_VERBS,
  CARRIERS,
  CESSATIONS,
  LOSSES,
  NOVELTIES,
} from "../knowledge/changes.ts";
import { MARKERS, NEGATIONS } from "../knowledge/function-words.ts";
import { ATTRIBUTES, LIGHT_NOUNS, PEOPLE } from "../knowledge/nouns.ts";
import type { Signal } from "../memory.ts";
import { distinguishes, isPerson, isSpeaker } from "./subjects.ts";

export interface Match {
  old: Outline;
  fresh: Outline;
  /** The old terms that the new clause has too, and those that it lacks. */
  shared: Word[];
  lacking: Word[];
  /** The new terms that the old clause lacks, but for those that tell of the change or date it. */
  extra: Word[];
  /** The new clause's words for something that has ended or changed. */
  turns: Word[];
  negated: boolean;
  corrects: boolean;
  /** Something says that things were otherwise before. */
  changed: boolean;
}

export function verbOf(word: Word): string {
  return word.verb ?? word.key;
}

function isTurn({ claim, words }: Outline, word: Word, at: number): boolean {
  const verb = verbOf(word);
  if (word.name || ![CESSATIONS, LOSSES, ALTERATIONS].some((table) => table.has(verb)))
    return false;
  if (verb === claim?.relation)
    return hasHappened(claim) || (claim.passive && !claim.negated) || claim.imperative;
  return isPast(word) && !isDeterminer(words[at - 1]) && !is(words[at - 1], "to");
}

/** "Is up to 9" and "went down to 3", but not "holds up to 9". */
export function reachesLevel({ words, claim }: Outline): boolean {
  return words.some((word, at) => {
    if (!is(word, "up", "down") || !is(words[at + 1], "to") || !words[at + 2]?.measure)
      return false;
    const moved = claim !== undefined && hasHappened(claim);
    return !claim?.modal && (moved || at === 0 || isAuxiliary(words[at - 1]));
  });
}

export function matchOf(old: Outline, fresh: Outline, signal: Signal | undefined): Match {
  const { claim, words } = fresh;
  const isNew = (word: Word): boolean => !old.roots.has(rootOf(word));
  const turns = words.filter((word, at) => isTurn(fresh, word, at) && isNew(word));
  // "A new boiler" is news of the boiler only, and "the back door" is none.
  const novelties = words.filter((word, at) => {
    const described = words
      .slice(at + 1, at + 3)
      .filter(({ tag }, index) => tag === "NOUN" || index === 0);
    const elsewhere = described.some(({ tag }) => tag === "NOUN") && described.every(isNew);
    const attributive = is(word, "back") && isDeterminer(words[at - 1]);
    return among(word, NOVELTIES) && !word.name && isNew(word) && !elsewhere && !attributive;
  });
  const dates = (word: Word): boolean =>
    isCalendar(word) &&
    turns.length > 0 &&
    !is(words[words.indexOf(word) - 1], "to", "for", "until") &&
    (word.measure === "date" || word.text.at(-1) !== "s");
  const said = (word: Word): boolean => fresh.roots.has(rootOf(word));
  const { head, subject = [] } = old.claim ?? {};
  // A second mention is shorter: "the permit" for "the parking permit", unless it has a word of its own.
  const shortened =
    head !== undefined &&
    said(head) &&
    is(words[words.findIndex((word) => word.key === head.key) - 1], "the");
  const goesWithoutSaying = (word: Word): boolean =>
    !word.name &&
    (keyIn(word, LIGHT_NOUNS) ||
      (shortened &&
        subject.includes(word) &&
        !distinguishes(word) &&
        !keyIn(word, PEOPLE) &&
        word.tag === "NOUN" &&
        !keyIn(head, ATTRIBUTES)));
  return {
    old,
    fresh,
    shared: old.terms.filter(said),
    lacking: old.terms.filter((word) => !said(word) && !goesWithoutSaying(word)),
    extra: fresh.terms.filter(
      (word) => isNew(word) && !turns.includes(word) && !novelties.includes(word) && !dates(word),
    ),
    turns,
    // "Has banned" is a denial to the grammar, and here a turn.
    negated:
      words.some((word) => among(word, NEGATIONS)) ||
      (claim?.negated === true && turns.length === 0),
    corrects: signal === "correction",
    changed:
      signal !== undefined ||
      (claim?.changed ?? words.some(({ lower }) => MARKERS.get(lower) === "changed")) ||
      turns.length + novelties.length > 0 ||
      reachesLevel(fresh),
  };
}

/** Whether an old clause tells how things are, so that news can end it. */
export function isStanding({ claim }: Outline): boolean {
  return !claim || (holdsNow(claim) && (!hasHappened(claim) || claim.relation === "be"));
}

export function inSubject({ claim }: Outline, word: Word): boolean {
  return claim?.subject.some(({ key }) => key === word.key) ?? false;
}

export const carries = (word: Word): boolean => !word.name && CARRIERS.has(verbOf(word));

/** What has no end of its own is ended by whoever had it: "smoking was banned" stops no smoker. */
export function sameAgent({ old: { claim: old }, fresh: { claim: fresh } }: Match): boolean {
  if (!old || !fresh) return true;
  if (old.head?.key === "team" && fresh.head?.key === "user") return false;
  if (old.head?.key === "user")
    return fresh.head?.key !== "team" && (isSpeaker(fresh) || fresh.subject[0]?.key === "user");
  // "Ann manages Cy" outlasts "Cy no longer manages Ann".
  const somebody = isPerson(old) || (old.head?.name && old.subject.length === 1);
  return !somebody || isSpeaker(old) || fresh.subject.some(({ key }) => key === old.head?.key);
}

/** Whether a word is the new clause's verb, and one that says next to nothing. */
export function isBare({ fresh: { claim } }: Match, word: Word): boolean {
  return BARE_VERBS.has(verbOf(word)) && (verbOf(word) === claim?.relation || word.tag !== "NOUN");
}

/** Whether a word only says who did it, as "the bank" does in "the bank froze the card". */
export function isAgent({ old, fresh }: Match, word: Word): boolean {
  const object = fresh.claim && hasHappened(fresh.claim) ? objectOf(fresh.claim) : undefined;
  return (
    inSubject(fresh, word) &&
    object !== undefined &&
    !object.possessed &&
    !old.claim?.subject.some(({ owner, name }) => owner && name) &&
    object.terms.some((term) => old.roots.has(rootOf(term)))
  );
}
