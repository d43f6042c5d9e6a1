// Finds the verb that a clause turns on. A tagger alone will not do: it reads "Ann banks with X"
// and "the plan costs 5" as strings of nouns. So each word that can be a verb gets a score.
import {
  COORDINATORS,
  RELATIVES,
  SUBJECT_PRONOUNS,
  SUBORDINATORS,
} from "../knowledge/function-words.ts";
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

/** From these scores a word is taken for the verb, and that is beyond doubt. */
const LIKELY = 1.5;
export const CERTAIN = 4;
const AUXILIARY = 6.5;

export interface MainVerb {
  at: number;
  score: number;
}

export function isPast(word: Word): boolean {
  return (
    word.form === "past" ||
    (word.form === "base" && /^(?:quit|cut|put|set|shut|split|reset|let)\b/i.test(word.text))
  );
}

/** An idiom that starts with one, such as "can't stand", counts too. */
export function isFiniteAuxiliary(word: Word | undefined): boolean {
  if (!word) return false;
  return isAuxiliary(word)
    ? !is(word, "be", "been", "being")
    : word.tags.includes("AUX") && word.text.includes(" ");
}

function isPlural(word: Word): boolean {
  return (
    is(word, "i", "we", "you", "they", "people", "children", "staff") ||
    (word.lower.endsWith("s") && word.key !== word.lower)
  );
}

/** How much what follows a word looks like the rest of a predicate. */
function complementScore(word: Word, next: Word | undefined): number {
  if (!next || isPunctuation(next)) return -0.5;
  if (isFiniteAuxiliary(next) || is(next, "'s")) return -8;
  if (is(next, "of") || among(next, COORDINATORS)) return -2;
  if (isDeterminer(next) || is(next, "me", "us", "him", "them", "it", "i", "we")) return 2;
  if (word.verb === "get" && isPast(next)) return 3;
  return next.measure || next.name || isPreposition(next) ? 1 : 0;
}

function agreementScore(word: Word, subject: readonly Word[], last: Word): number {
  const personal =
    among(last, SUBJECT_PRONOUNS) || (last.lower === "user" && word.form !== "base") ? 3 : 0;
  if (isPast(word) || is(word, "cost", "read", "hit", "let")) return 1 + personal;
  const listed = subject.some((each) => among(each, COORDINATORS));
  const compound = listed || subject.some(isPreposition);
  if (word.form === "s") return isPlural(last) && !last.name && !compound ? -1.5 : 1 + personal;
  if (isPlural(last)) return 1.5 + personal;
  return listed || (compound && subject.some(isPlural)) ? 0 : -4;
}

function scoreAt(words: readonly Word[], at: number): number {
  const [word, next] = [words[at] as Word, words[at + 1]];
  const finite = isFiniteAuxiliary(word);
  if (!finite && (!word.verb || isAuxiliary(word) || isPreposition(word) || isAdverb(word)))
    return 0;
  const subject = words.slice(0, at).filter((each) => !isAdverb(each) && !isPunctuation(each));
  const last = subject.at(-1);
  if (is(last, "to")) return 0;
  if (finite)
    return isDeterminer(last) && !is(last, "this", "that", "these", "those") ? 0 : AUXILIARY;

  const tagged = Number(word.tag === "VERB") + Number(word.tags[0] === "VERB");
  const own = tagged + (isKnownVerb(word.verb ?? "") ? 1.5 : 0) + complementScore(word, next);
  if (!last) {
    // With no subject it is an order or a note: "Use tabs", "Moved the desk", "Prefers tea".
    if (!next || (word.name && word.form !== "past")) return 0;
    if (word.form === "past") return own + Number(word.name);
    return at > 0 ? own : own - (word.form === "ing" ? 1.5 : 1);
  }
  if (word.form === "ing" || (word.name && word.form !== "past")) return 0;
  if (isDeterminer(last) || isPreposition(last) || among(last, COORDINATORS)) return 0;
  const describes = last.tag === "ADJ" && !last.tags.includes("NOUN");
  return (
    own +
    agreementScore(word, subject, last) -
    (describes ? 3 : 0) +
    Number(isAdverb(words[at - 1]))
  );
}

function bestIn(words: readonly Word[], from: number, to: number): MainVerb | undefined {
  let best: MainVerb | undefined;
  for (let at = from; at < to; at++) {
    const score = scoreAt(words, at);
    // A later verb must be clearly better, since the first one governs what follows.
    if (score >= LIKELY && (!best || score > best.score + 0.75)) best = { at, score };
    if (!best) continue;
    const subordinates = among(words[at], SUBORDINATORS);
    const takesObject = best.at === at && best.score >= CERTAIN && isDeterminer(words[at + 1]);
    if (
      best.score >= 6 ||
      isFiniteAuxiliary(words[at]) ||
      takesObject ||
      (subordinates && best.score >= 2.5)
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
  if (copula > relative + 1 && (!inner || copula >= inner.at))
    return { at: copula, score: AUXILIARY };
  return (inner && bestIn(words, inner.at + 2, words.length)) ?? early ?? inner;
}
