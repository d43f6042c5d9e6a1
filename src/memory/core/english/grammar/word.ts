import {
  ARTICLES,
  BE,
  DO,
  HAVE,
  MARKERS,
  MODALS,
  NEGATIONS,
  POSSESSIVES,
  PREPOSITIONS,
} from "../knowledge/function-words.ts";

/** A word, or several that act as one: an idiom, an amount, a date. */
export interface Word {
  /** As it was written. */
  text: string;
  /** What stood between it and the word before. */
  gap: string;
  /** Folded, with contractions spelled out. */
  lower: string;
  /** What it is compared by: its dictionary form, the same for its synonyms, or a quantity's value. */
  key: string;
  /** Its key as a verb, if it can be one. */
  verb?: string | undefined;
  form: "base" | "s" | "past" | "ing";
  /** Its likeliest part of speech here, and all that it can be. */
  tag: string;
  tags: readonly string[];
  /** A proper name, or a word that the dictionary lacks. */
  name: boolean;
  /** Part of a hyphenated word or of a title, where no word has a grammatical job. */
  bound?: boolean;
  /** For a quantity, what it measures: money, time, date, number and so on. */
  measure?: string;
  /** Copied from the clause before, whose subject this one shares. */
  borrowed?: boolean | undefined;
  /** In a subject, a preposition before it that gives a direction: "the train to Hull". */
  slot?: string;
  /** It owns the noun that follows. */
  owner?: boolean;
  /** It names an activity: fishing, as against fish. */
  doing?: boolean;
}

/** A word that was not written, but is understood. */
export function impliedWord(key: string, text = key): Word {
  return {
    text,
    gap: " ",
    lower: key,
    key,
    form: "base",
    tag: "NOUN",
    tags: ["NOUN"],
    name: false,
  };
}

export function verbOf(word: Word): string {
  return word.verb ?? word.key;
}

export function textOf(words: readonly Word[]): string {
  return words
    .map(({ gap, text }, at) => (at ? gap + text : text))
    .join("")
    .trim();
}

export function joined(words: readonly Word[], fields: Partial<Word>): Word {
  return { ...(words[0] as Word), text: textOf(words), name: false, bound: false, ...fields };
}

/** Whether a word is one of a closed class, and is free to do that job. */
export function among(word: Word | undefined, table: { has(word: string): boolean }): boolean {
  return word !== undefined && !word.bound && table.has(word.lower);
}

/** Whether a table knows a word by its key. */
export function keyIn(word: Word | undefined, table: { has(key: string): boolean }): boolean {
  return word !== undefined && table.has(word.key);
}

export function is(word: Word | undefined, ...spellings: string[]): boolean {
  return word !== undefined && !word.bound && spellings.includes(word.lower);
}

export const BE_OR_HAVE: ReadonlySet<string> = new Set([...BE, ...HAVE]);

export function isAuxiliary(word: Word | undefined): boolean {
  return [BE, HAVE, DO, MODALS].some((table) => among(word, table));
}

export function isDeterminer(word: Word | undefined): boolean {
  return among(word, ARTICLES) || among(word, POSSESSIVES) || is(word, "'s", "every", "each");
}

export function isPreposition(word: Word | undefined): boolean {
  return among(word, PREPOSITIONS);
}

const FREQUENCIES = /^(?:always|often|sometimes|only|even|once|first|long|later|rather|much|all)$/;

/** Whether a word can stand between a subject and its verb. */
export function isAdverb(word: Word | undefined): boolean {
  if (!word || word.bound || word.name || is(word, "there", "what", "no")) return false;
  if (MARKERS.has(word.lower) || NEGATIONS.has(word.lower)) return true;
  return FREQUENCIES.test(word.lower) || (word.lower.endsWith("ly") && word.tags[0] === "ADV");
}

export function isPunctuation(word: Word): boolean {
  return /^[.,;:!?…"'“”‘’`()[\]{}*_|/—–-]+$/.test(word.lower);
}

export function isAdjective(word: Word | undefined): boolean {
  return word !== undefined && !word.measure && (word.tag === "ADJ" || word.tags[0] === "ADJ");
}
