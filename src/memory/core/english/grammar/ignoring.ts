// Sentences that state nothing. What is ignored is not stored, so each test here is a narrow one.
import {
  FICTIONS,
  HYPOTHETICAL_OPENERS,
  QUESTION_WORDS,
  SMALL_TALK,
  SUBJECT_PRONOUNS,
} from "../knowledge/function-words.ts";
import { isFiniteAuxiliary, mainVerb } from "./main-verb.ts";
import { among, is, isAuxiliary, isPunctuation, type Word } from "./word.ts";

function isQuestion(sentence: readonly Word[], words: readonly Word[]): boolean {
  if (sentence.slice(-2).some((word) => is(word, "?", "？", "؟"))) return true;
  const [first, second] = words;
  const order = is(first, "do", "have") && is(second, "it");
  if (isAuxiliary(first) && (among(second, SUBJECT_PRONOUNS) || is(second, "there")))
    return !order && !is(first, "had", "were");
  // A writer who ends with a full stop would have used a question mark for a question.
  if (is(sentence.at(-1), ".")) return false;
  const opensWithVerb =
    is(first, "is", "are", "was", "does", "did", "should") &&
    (second?.name === true || is(second, "the", "my", "our")) &&
    words.length > 3;
  return opensWithVerb || (among(first, QUESTION_WORDS) && isAuxiliary(second));
}

/** "If it were…" and "It would… if", but not "is allergic and could die if" or a polite wish. */
function isCounterfactual(words: readonly Word[]): boolean {
  const polite = words.some(
    (word, at) =>
      is(word, "would") &&
      words
        .slice(at + 1, at + 3)
        .some((each) => is(each, "prefer", "like", "love", "appreciate", "rather", "grateful")),
  );
  if (polite || !words.some((word) => is(word, "if"))) return false;
  const main = is(words[0], "if") ? words : [words[mainVerb(words)?.at ?? 0]];
  return main.some((word) => is(word, "would", "could"));
}

/** "In the story I am writing, …", "a scenario where…", "had a dream that…". */
function isFiction(words: readonly Word[]): boolean {
  const comma = words.findIndex((word) => is(word, ","));
  return words.some((word, at) => {
    if (is(word, "thought")) return is(words[at + 1], "experiment");
    if (word.name || !among(word, FICTIONS) || is(words[at - 1], "real", "user")) return false;
    const sets = is(words[0], "in") && (at < comma || is(words[at - 1], "ideal", "perfect"));
    const dreamt = is(word, "dream", "nightmare") && is(words[at + 1], "that");
    return sets || dreamt || (is(word, "scenario", "world") && is(words[at + 1], "where"));
  });
}

export function isSupposition(words: readonly Word[]): boolean {
  const [first, second, third] = words;
  const supposes = (word: Word, at: number): boolean =>
    among(word, HYPOTHETICAL_OPENERS) &&
    !word.name &&
    (at === 0 || is(words[at - 1], ",", "just", "please")) &&
    // "Assume metric units" is an instruction.
    !(
      is(word, "assume") &&
      !words.slice(at + 1, at + 6).some(isFiniteAuxiliary) &&
      !is(words[at + 1], "that", "we", "i")
    );
  return (
    words.some(supposes) ||
    (is(first, "what") && is(second, "if")) ||
    (is(first, "let") && is(third, "say", "suppose", "assume", "imagine", "pretend"))
  );
}

/** Why a sentence states nothing, if it does not. `words` is what it says, without its openers. */
export function reasonToIgnore(
  sentence: readonly Word[],
  words: readonly Word[],
): string | undefined {
  if (isQuestion(sentence, words)) return "question";
  const idle = (word: Word): boolean =>
    isPunctuation(word) || among(word, SMALL_TALK) || !/[\p{L}\p{N}]/u.test(word.text);
  if (words.every(idle)) return "small_talk";
  return [isSupposition, isCounterfactual, isFiction].some((test) => test(words))
    ? "hypothetical"
    : undefined;
}
