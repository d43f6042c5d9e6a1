// What surrounds a statement: its openers, who reported it, and whether it states anything.
import {
  CORRECTING,
  HYPOTHETICAL_OPENERS,
  OPENERS,
  PUNCTUATED_OPENERS,
  QUESTION_WORDS,
  REPORTING,
  SMALL_TALK,
  SUBJECT_PRONOUNS,
} from "../knowledge/function-words.ts";
import { mainVerb } from "./main-verb.ts";
import {
  among,
  is,
  isAdverb,
  isAuxiliary,
  isDeterminer,
  isPunctuation,
  understood,
  type Word,
} from "./word.ts";

export const USER = understood("user", "the user");

export interface Speech {
  /** The statement itself. */
  words: Word[];
  /** The words that attribute it to somebody other than the user, which are worth keeping. */
  attribution: Word[];
  speaker?: Word[] | undefined;
  corrects: boolean;
}

export function trimmed(words: readonly Word[]): Word[] {
  const end = words.findLastIndex((word) => !/^[.!,;:…]+$/.test(word.text)) + 1;
  const inner = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !/^[,;:—–-]$/.test(word.text)),
    ),
    end,
  );
  const quotes = inner.filter((word) => /^["“”]$/.test(word.text));
  return quotes.length === 2 && quotes[0] === inner[0] && quotes[1] === inner.at(-1)
    ? trimmed(inner.slice(1, -1))
    : inner;
}

function withoutOpeners(sentence: readonly Word[]): { words: Word[]; corrects: boolean } {
  let words = trimmed(sentence);
  let corrects = false;
  for (let first = words[0]; first && !first.bound; first = words[0]) {
    const punctuated = words.length === 1 || is(words[1], ",", ":", "—", "–", "-");
    const recalls = is(first, "remember", "note") && is(words[1], "that");
    const opener = recalls
      ? "plain"
      : (OPENERS.get(first.lower) ??
        (punctuated ? PUNCTUATED_OPENERS.get(first.lower) : undefined));
    if (
      !opener ||
      (!punctuated && (isAuxiliary(words[1]) || (is(first, "also") && words[1]?.tag === "VERB")))
    )
      break;
    corrects ||= opener === "correction";
    words = trimmed(words.slice(recalls ? 2 : 1));
  }
  return { words, corrects };
}

const isUser = (words: readonly Word[]): boolean =>
  words.length > 0 && words.every((word) => is(word, "the", "user", "i"));

/** Splits "X told me that S" and "S, X said" into who spoke and what was said. */
function reported(words: readonly Word[]): Speech | undefined {
  const at = words.findIndex(
    (word, index) =>
      index > 0 && word.form !== "base" && word.form !== "ing" && REPORTING.has(word.verb ?? ""),
  );
  const verb = words[at];
  if (!verb) return undefined;
  const corrects = CORRECTING.has(verb.verb ?? "");
  const comma = words.findLastIndex((word) => is(word, ","));
  if (at === words.length - 1 && isUser(words.slice(comma + 1, at))) {
    return {
      words: trimmed(words.slice(0, Math.max(0, comma))),
      attribution: [],
      speaker: [USER],
      corrects,
    };
  }
  const speaker = words
    .slice(0, at)
    .filter((word) => !isAdverb(word) && !is(word, "has", "have", "had"));
  if (
    speaker.length > 4 ||
    speaker.some(isAuxiliary) ||
    isDeterminer(speaker.at(-1)) ||
    words.slice(0, at).some((word) => is(word, "not", "never"))
  )
    return undefined;
  let start = at + 1;
  while (is(words[start], "to", "me", "us", "today", "earlier", "again", "just", "now")) start++;
  const marked = is(words[start], "that", ":", ",");
  const said = trimmed(words.slice(start + Number(marked)));
  const inner = mainVerb(said);
  const plainly =
    marked ||
    among(said[0], SUBJECT_PRONOUNS) ||
    /^(?:say|tell|mention|confirm|clarify)$/.test(verb.verb ?? "");
  if (!inner || inner.at === 0 || !plainly || is(words[start - 1], "to")) return undefined;
  if (isUser(speaker)) return { words: said, attribution: [], speaker: [USER], corrects };
  return { words: said, attribution: words.slice(0, start + Number(marked)), speaker, corrects };
}

export function speechOf(sentence: readonly Word[]): Speech {
  const outer = withoutOpeners(sentence);
  const speech = reported(outer.words);
  if (!speech) return { ...outer, attribution: [] };
  const inner = withoutOpeners(speech.words);
  return {
    ...speech,
    words: inner.words,
    corrects: outer.corrects || speech.corrects || inner.corrects,
  };
}

/** Why a sentence states nothing, if it does not. */
export function reasonToIgnore(sentence: readonly Word[], { words }: Speech): string | undefined {
  const [first, second] = words;
  const inverted =
    isAuxiliary(first) &&
    (among(second, SUBJECT_PRONOUNS) || is(second, "there")) &&
    !is(first, "had", "were");
  const opensWithVerb =
    is(first, "is", "are", "was", "does", "did", "should") &&
    (second?.name === true || is(second, "the", "my", "our")) &&
    words.length > 3;
  const asks = among(first, QUESTION_WORDS) && isAuxiliary(second);
  if (
    sentence.slice(-2).some((word) => is(word, "?", "？", "؟")) ||
    inverted ||
    opensWithVerb ||
    asks
  )
    return "question";
  if (
    words.every(
      (word) => isPunctuation(word) || among(word, SMALL_TALK) || !/[\p{L}\p{N}]/u.test(word.text),
    )
  )
    return "small_talk";
  const counterfactual =
    words.some((word) => is(word, "if")) &&
    words.some((word) => is(word, "would", "were", "could"));
  const supposes =
    among(first, HYPOTHETICAL_OPENERS) ||
    (is(first, "what") && is(second, "if")) ||
    (is(first, "let") && is(words[2], "say", "suppose", "assume", "imagine", "pretend"));
  return supposes || counterfactual ? "hypothetical" : undefined;
}
