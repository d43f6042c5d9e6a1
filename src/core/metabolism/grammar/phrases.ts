// Groups the words round a verb into phrases, and keeps of each only the words with content.
import {
  ARTICLES,
  ASIDES,
  COORDINATORS,
  MARKERS,
  NEGATIONS,
  POSSESSIVES,
  RELATIVES,
} from "../knowledge/function-words.ts";
import { among, BE_OR_HAVE, is, isPreposition, isPunctuation, type Word } from "./word.ts";

export interface Phrase {
  /** The preposition that brings it in; "" for an object or a complement; "not" for what is ruled out. */
  slot: string;
  terms: Word[];
  /** The noun that the rest describe: the last word before any "of". */
  head?: Word | undefined;
  article?: "a" | "the" | undefined;
  /** Which item of a list it is part of, from 0. */
  item: number;
  /** It has the form "the N of X", which names one thing. */
  ofFrame?: boolean;
  /** It says when or why something changed, not what is so. */
  aside?: boolean;
}

const RECURRENCE = /^(?:hourly|daily|nightly|weekly|monthly|yearly|overnight)$/;
const TIME_WORDS = /^(?:today|yesterday|tonight|tomorrow|earlier)$/;
const SPANS =
  /^(?:week|month|year|quarter|night|morning|afternoon|evening|weekend|sprint|release|spring|summer|autumn|winter|season|term)$/;

export function isCalendar(word: Word | undefined): boolean {
  return word?.measure === "date" || word?.measure === "weekday";
}

function hasContent(word: Word): boolean {
  if (word.bound) return true;
  const empty = [ARTICLES, POSSESSIVES, MARKERS, NEGATIONS, RELATIVES, BE_OR_HAVE];
  return (
    !isPunctuation(word) &&
    !is(word, "'s", "of", "&", "own") &&
    !empty.some((table) => table.has(word.lower))
  );
}

/** The slot of the phrase that starts at a word, if one does, and whether the word is used up. */
function opening(
  words: readonly Word[],
  at: number,
  open: Phrase,
): [slot: string, consumed: boolean] | undefined {
  const [word, next] = [words[at] as Word, words[at + 1]];
  if (is(word, "instead_of") || (is(word, "not") && at > 0)) return ["not", true];
  if (is(word, "last", "this", "next") && next && (SPANS.test(next.lower) || isCalendar(next))) {
    return open.terms.length > 0 || open.slot === "" ? ["when", false] : undefined;
  }
  if (word.bound || word.name) return undefined;
  if (TIME_WORDS.test(word.lower))
    return open.terms.length > 0 || open.slot === "" ? ["when", false] : undefined;
  if (RECURRENCE.test(word.lower) || is(word, "every"))
    return open.terms.length > 0 && (next?.tag !== "NOUN" || is(word, "every"))
      ? ["per", false]
      : undefined;
  if (!isPreposition(word) || (is(word, "of") && open.terms.length > 0) || !next) return undefined;
  // "Likes to swim" is "likes swimming".
  if (
    is(word, "to") &&
    next.verb &&
    next.tag === "VERB" &&
    next.form === "base" &&
    open.terms.length === 0
  )
    return undefined;
  return [word.lower, true];
}

export function phrasesOf(words: readonly Word[]): Phrase[] {
  let open: Phrase = { slot: "", terms: [], item: 0 };
  const phrases = [open];
  let headed = false;
  const start = (slot: string, item: number): void => {
    const aside = ASIDES.has(slot) || slot === "when" || (open.aside === true && slot !== "not");
    // "Not in Rome" rules out Rome, whatever its preposition.
    open = {
      slot: open.slot === "not" && open.terms.length === 0 ? "not" : slot,
      terms: [],
      item,
      aside,
    };
    phrases.push(open);
    headed = false;
  };
  for (const [at, word] of words.entries()) {
    const [before, next] = [words[at - 1], words[at + 1]];
    const [slot, consumed] = opening(words, at, open) ?? [];
    if (slot !== undefined) start(is(word, "when") ? "while" : slot, open.item);
    if (consumed) continue;
    const listed = (among(word, COORDINATORS) && !is(word, "&")) || is(word, ",", "but");
    if (listed && open.terms.length > 0 && next) {
      // "Paris, France" is one place, and ", in Paris" no new item.
      const apposed =
        is(word, ",") &&
        before?.name &&
        next.name &&
        !words.slice(at).some((each) => is(each, "and", "or"));
      if (apposed) headed = true;
      else if (!isPreposition(next) || !is(word, ","))
        start(open.slot === "not" && !is(word, "or") ? "" : open.slot, open.item + 1);
    }
    if (open.terms.length === 0)
      open.article ??= word.bound
        ? undefined
        : (ARTICLES.get(word.lower) ?? (among(word, POSSESSIVES) ? "the" : undefined));
    if (is(word, "of") && open.terms.length > 0) {
      open.ofFrame ||= open.article === "the";
      headed = true;
    }
    if (is(word, "'s")) {
      for (const [index, term] of open.terms.entries())
        open.terms[index] = { ...term, owner: true };
      open.article = "the";
    }
    if (!hasContent(word) || listed || (is(word, "to") && next)) continue;
    const term =
      is(before, "to") && word.verb && word.tag === "VERB"
        ? { ...word, key: word.verb, doing: true }
        : word;
    open.terms.push(term);
    if (!headed) open.head = term;
  }
  return phrases.filter(({ terms }) => terms.length > 0);
}

export function termsOf(phrases: readonly Phrase[]): Word[] {
  return phrases.flatMap(({ terms }) => terms);
}
