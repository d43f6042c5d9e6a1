// Finds the verb that a clause turns on. A tagger alone will not do: it reads "Ann banks with X"
// and "the plan costs 5" as strings of nouns.
import { COORDINATORS, RELATIVES, SUBJECT_PRONOUNS } from "../knowledge/function-words.ts";
import { isKnownVerb } from "../knowledge/verbs.ts";
import {
  among,
  is,
  isAdverb,
  isAuxiliary,
  isDeterminer,
  isPreposition,
  isPunctuation,
  type Word,
} from "./word.ts";

/** A score from which a word is taken for the verb, and one from which that is beyond doubt. */
const LIKELY = 1.5;
export const CERTAIN = 4;

const SAME_IN_THE_PAST =
  /^(?:quit|cut|put|set|shut|hit|let|cost|read|split|reset|shut_down|increase)$/;

export function isPast(word: Word): boolean {
  return (
    word.form === "past" ||
    (word.form === "base" && /^(?:quit|cut|put|set|shut|split|reset)\b/i.test(word.text))
  );
}

function isFiniteAuxiliary(word: Word | undefined): boolean {
  return (
    (isAuxiliary(word) && !is(word, "be", "been", "being")) ||
    Boolean(word?.verb && word.tags.includes("AUX") && word.key === "hate")
  );
}

function isPlural(word: Word): boolean {
  return (
    is(word, "i", "we", "you", "they", "people", "children", "staff") ||
    (word.lower.endsWith("s") && word.key !== word.lower)
  );
}

/** How much what follows a word looks like the rest of a predicate. */
function complementScore(next: Word | undefined): number {
  if (!next || isPunctuation(next)) return -0.5;
  if (isFiniteAuxiliary(next) || is(next, "'s")) return -8;
  if (is(next, "of") || among(next, COORDINATORS)) return -2;
  if (isDeterminer(next) || is(next, "me", "us", "him", "them", "it")) return 2;
  return next.measure || next.name || isPreposition(next) ? 1 : 0;
}

function agreementScore(word: Word, subject: readonly Word[]): number {
  const last = subject.at(-1) as Word;
  const certain =
    among(last, SUBJECT_PRONOUNS) || (last.lower === "user" && word.form !== "base") ? 3 : 0;
  if (word.form === "past" || SAME_IN_THE_PAST.test(word.lower)) return 1 + certain;
  const compound = subject.some((each) => isPreposition(each) || among(each, COORDINATORS));
  if (word.form === "s") return isPlural(last) && !last.name && !compound ? -1.5 : 1 + certain;
  if (isPlural(last)) return 1.5 + certain;
  return subject.some((each) => among(each, COORDINATORS)) || (compound && subject.some(isPlural))
    ? 0
    : -4;
}

function scoreAt(words: readonly Word[], at: number): number {
  const word = words[at] as Word;
  const subject = words.slice(0, at).filter((each) => !isAdverb(each) && !isPunctuation(each));
  const last = subject.at(-1);
  if (is(last, "to")) return 0;
  if (isFiniteAuxiliary(word))
    return isDeterminer(last) && !is(last, "this", "that", "these", "those") ? 0 : 6.5;
  if (!word.verb || word.measure || isAuxiliary(word) || isPreposition(word) || isAdverb(word))
    return 0;
  const next = words[at + 1];
  const own =
    Number(word.tag === "VERB") +
    Number(word.tags[0] === "VERB") +
    1.5 * Number(isKnownVerb(word.verb)) +
    complementScore(next);
  // With no subject it is an order or a note: "Use tabs", "Moved the desk", "Prefers tea".
  if (!last)
    return next && (!word.name || word.form === "past")
      ? own - (word.form === "past" || at > 0 ? 0 : word.form === "ing" ? 1.5 : 1)
      : 0;
  if (
    word.form === "ing" ||
    word.name ||
    isDeterminer(last) ||
    isPreposition(last) ||
    among(last, COORDINATORS)
  )
    return 0;
  const afterModifier =
    (last.tag === "ADJ" && !last.tags.includes("NOUN")) ||
    (last.measure && (subject.length === 1 || isDeterminer(subject.at(-2))));
  return (
    own + agreementScore(word, subject) - (afterModifier ? 3 : 0) + Number(isAdverb(words[at - 1]))
  );
}

export interface MainVerb {
  at: number;
  score: number;
}

function bestIn(words: readonly Word[], from: number, to: number): MainVerb | undefined {
  let best: MainVerb | undefined;
  for (let at = from; at < to; at++) {
    const score = scoreAt(words, at);
    // A later verb must be clearly better, since the first one governs what follows.
    if (score >= LIKELY && (!best || score > best.score + 0.75)) best = { at, score };
    if (best && (best.score >= 6 || isFiniteAuxiliary(words[at]))) break;
    if (
      best &&
      best.score >= 3 &&
      is(words[at], "that", "when", "if", "because", "while", "before", "after", "since")
    )
      break;
  }
  return best;
}

export function mainVerb(words: readonly Word[]): MainVerb | undefined {
  const relative = words.findIndex(
    (word, at) => at > 0 && among(word, RELATIVES) && !isPreposition(words[at - 1]),
  );
  if (relative < 0) return bestIn(words, 0, words.length);
  const early = bestIn(words, 0, relative);
  if (early && early.score >= 3) return early;
  // In "the firm that made it is X", the first verb is part of the subject.
  const inner = bestIn(words, relative + 1, words.length);
  const copula = words.findLastIndex((word) => is(word, "is", "are", "was", "were"));
  if (copula > relative + 1 && (!inner || copula >= inner.at)) return { at: copula, score: 6.5 };
  return (inner && bestIn(words, inner.at + 2, words.length)) ?? early ?? inner;
}
