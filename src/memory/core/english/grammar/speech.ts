// What surrounds a statement: its openers, who reported it, and whether it states anything.
import {
  CORRECTING,
  OPENERS,
  PUNCTUATED_OPENERS,
  REPORT_PADDING,
  REPORTING,
  SUBJECT_PRONOUNS,
} from "../knowledge/function-words.ts";
import { OCCUPATIONS, PEOPLE } from "../knowledge/nouns.ts";
import { admitsMistake, preambleIn } from "./admissions.ts";
import { mainVerb } from "./main-verb.ts";
import {
  among,
  impliedWord,
  is,
  isAdverb,
  isAuxiliary,
  isDeterminer,
  keyIn,
  type Word,
} from "./word.ts";

export const USER = impliedWord("user", "the user");

export interface Speech {
  /** The statement itself. */
  words: Word[];
  /** The words that attribute it to somebody other than the user, which are worth keeping. */
  attribution: Word[];
  speaker?: Word[] | undefined;
  /** The words are the speaker's own, as in a quotation. */
  direct?: boolean;
  corrects: boolean;
}

function trimmed(words: readonly Word[]): Word[] {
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
  let words = trimmed(sentence.slice(preambleIn(sentence)));
  let corrects = admitsMistake(sentence.slice(0, preambleIn(sentence)));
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
    const rest = trimmed(words.slice(recalls ? 2 : 1));
    corrects ||= opener === "correction" || admitsMistake(rest.slice(0, preambleIn(rest)));
    words = trimmed(rest.slice(preambleIn(rest)));
  }
  return { words, corrects };
}

const isUser = (words: readonly Word[]): boolean =>
  words.length > 0 && words.every((word) => is(word, "the", "user", "i"));

/** "S, the user said" and "User: S". */
function labelled(words: readonly Word[]): Speech | undefined {
  const said = { attribution: [], speaker: [USER], corrects: false };
  if (is(words[0], "user") && is(words[1], ":"))
    return { ...said, words: trimmed(words.slice(2)), direct: true };
  const verb = words.at(-1)?.verb ?? "";
  const comma = words.findLastIndex((word) => is(word, ","));
  if (comma < 0 || !REPORTING.has(verb) || !isUser(words.slice(comma + 1, -1))) return undefined;
  return { ...said, words: trimmed(words.slice(0, comma)), corrects: CORRECTING.has(verb) };
}

/** "The user asked me to V" is the order "V". */
function requested(words: readonly Word[]): Speech | undefined {
  const at = words.findIndex((word) => is(word, "asked", "told", "wants"));
  if (
    at < 1 ||
    !isUser(words.slice(0, at).filter((word) => !isAdverb(word) && !is(word, "has"))) ||
    !is(words[at + 1], "me", "us")
  )
    return undefined;
  if (!is(words[at + 2], "to") || !words[at + 3]) return undefined;
  return { words: words.slice(at + 3), attribution: words.slice(0, at + 3), corrects: false };
}

/** Splits "X told me that S" into who spoke and what was said. */
function reported(words: readonly Word[]): Speech | undefined {
  const at = words.findIndex(
    (word, index) =>
      index > 0 &&
      (word.form === "past" || word.form === "s") &&
      (REPORTING.has(word.verb ?? "") ||
        (is(words[index + 1], "to") && is(words[index + 2], "say"))),
  );
  const verb = words[at]?.verb;
  const before = words.slice(0, Math.max(0, at));
  const speaker = before.filter((word) => !isAdverb(word) && !is(word, "has", "have", "had"));
  const named =
    speaker.length > 0 &&
    speaker.length <= 4 &&
    !speaker.some(isAuxiliary) &&
    !isDeterminer(speaker.at(-1));
  // What a passport or a sign says may be out of date, unlike what somebody has just said.
  const somebody = speaker
    .slice(-1)
    .some(
      (word) =>
        word.name ||
        keyIn(word, PEOPLE) ||
        keyIn(word, OCCUPATIONS) ||
        among(word, SUBJECT_PRONOUNS),
    );
  if (
    !verb ||
    !named ||
    !(somebody || words[at]?.form === "past") ||
    before.some((word) => is(word, "not", "never"))
  )
    return undefined;

  let start = at + 1;
  while (among(words[start], REPORT_PADDING)) start++;
  // In "told Ann that S", what follows the verb is the listener.
  if (
    ["tell", "inform", "remind"].includes(verb) &&
    !words.slice(at, start).some((word) => is(word, "me", "us"))
  )
    return undefined;
  const direct = is(words[start], ":", ",") || is(words[start], '"', "“");
  const marked = is(words[start], "that", ":", ",");
  const said = trimmed(words.slice(start + Number(marked)));
  const plainly =
    marked ||
    among(said[0], SUBJECT_PRONOUNS) ||
    is(words[start - 1], "say") ||
    ["say", "tell", "mention", "confirm", "clarify"].includes(verb);
  if (!mainVerb(said)?.at || !plainly || is(words[start - 1], "to")) return undefined;
  const speech = { words: said, direct, corrects: CORRECTING.has(verb) };
  if (isUser(speaker)) return { ...speech, attribution: [], speaker: [USER] };
  return { ...speech, attribution: words.slice(0, start + Number(marked)), speaker };
}

export function speechOf(sentence: readonly Word[]): Speech {
  const outer = withoutOpeners(sentence);
  const speech = labelled(outer.words) ?? requested(outer.words) ?? reported(outer.words);
  if (!speech) return { ...outer, attribution: [] };
  const inner = withoutOpeners(speech.words);
  return {
    ...speech,
    words: inner.words,
    corrects: outer.corrects || speech.corrects || inner.corrects,
  };
}
