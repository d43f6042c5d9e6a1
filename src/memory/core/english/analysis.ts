import { fold } from "../../../base/core/text/fold.ts";
import type { Signal } from "../metabolism/memory.ts";
import type { Claim } from "./grammar/claim.ts";
import { claimOf } from "./grammar/parse.ts";
import { readingsOf } from "./grammar/readings.ts";
import { isSelfContained } from "./grammar/self-contained.ts";
import { LONGEST_PARSED, statementsOf } from "./grammar/statements.ts";
import { isPunctuation, type Word } from "./grammar/word.ts";
import type { Language } from "./language.ts";

/** One clause of a memory. */
export interface Assertion {
  words: Word[];
  /** Every way to take it, the literal one first. None if it has no verb. */
  readings: Claim[];
  /** It could be a memory of its own, so it would be a loss if it fell with another. */
  independent: boolean;
  /** It is a statement that the rules can be trusted with. No other clause retires or disputes anything, or is disputed. */
  selfContained: boolean;
}

/** What the rules make of a memory's text, and of nothing else, so that it never has to be stored. */
export interface Analysis {
  /** The text without what a repeat may differ in: case, spacing, commas and the last stop. */
  wording: string;
  assertions: Assertion[];
  /** Some of it is beyond the rules, such as a sentence in another language. */
  partial: boolean;
  signal?: Signal | undefined;
}

function wordingOf(text: string): string {
  const plain = fold(text)
    .replaceAll("’", "'")
    .replace(/\s+|(?<=\p{L})-(?=\p{L})/gu, " ")
    .replaceAll(", ", " ");
  let end = plain.length;
  while (end > 1 && ".!。！ ".includes(plain.charAt(end - 1))) end--;
  return plain.slice(0, end);
}

/** What the reference MCP memory server calls the user. Imports keep their words. */
const IMPORTED_USER = /^default[_ -]user\b/i;

export function unparsed(text: string): Analysis {
  return { wording: wordingOf(text), assertions: [], partial: true };
}

function analyseAfresh(language: Language, text: string): Analysis {
  if (text.length > LONGEST_PARSED.characters) return unparsed(text);
  const statements = [...statementsOf(language, text.replace(IMPORTED_USER, "User"))];
  const assertions = statements.flatMap(({ clauses }) =>
    clauses.map((clause) => {
      const { words, independent } = clause;
      const claim = claimOf(words);
      const spoken = words.filter((word) => !isPunctuation(word));
      return {
        words: spoken,
        independent,
        selfContained: claim !== undefined && isSelfContained(clause, claim),
        readings: claim ? readingsOf(claim) : [],
      };
    }),
  );
  return {
    wording: wordingOf(text),
    assertions,
    partial:
      statements.some(({ clauses, ignored }) => clauses.length === 0 && ignored !== "small_talk") ||
      assertions.length === 0,
    signal: statements.find(({ signal }) => signal)?.signal,
  };
}

/** What any text costs in time and memory besides its length, in characters. */
const OVERHEAD = 20;

/** One ingest looks at the same few texts again and again: to fill in, to file and to compare. */
const recent = new Map<string, Analysis>();
/** An analysis takes some 150 bytes for each character. */
const RECENT_CHARACTERS = 60_000;
let characters = 0;

/** A text that is too long to parse is only folded. */
const weightOf = ({ length }: string): number =>
  OVERHEAD + (length > LONGEST_PARSED.characters ? length / 20 : length);

export function costOfAnalysing(text: string): number {
  return recent.has(text) ? 0 : weightOf(text);
}

export function analyse(language: Language, text: string): Analysis {
  const analysis = recent.get(text) ?? analyseAfresh(language, text);
  if (!recent.delete(text)) characters += weightOf(text);
  recent.set(text, analysis);
  for (const oldest of recent.keys()) {
    if (characters <= RECENT_CHARACTERS) break;
    recent.delete(oldest);
    characters -= weightOf(oldest);
  }
  return analysis;
}
