// Walks through a text, carrying from one sentence to the next what the next may lean on.

import type { Signal } from "../../metabolism/memory.ts";
import type { Language } from "../language.ts";
import { admitsMistake } from "./admissions.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { type Frame, frameOf, introducesOtherVoice, isFirstPerson } from "./frames.ts";
import { isSupposition, reasonToIgnore } from "./ignoring.ts";
import { mainVerb } from "./main-verb.ts";
import { canRestate, type Referent, referentIn, resolved, speakerAsReferent } from "./pronouns.ts";
import { sentencesOf } from "./sentences.ts";
import { type Speech, speechOf, USER } from "./speech.ts";
import { is, type Word } from "./word.ts";
import { wordsOf } from "./words.ts";

/** Parsing is worse than linear in a sentence's length, so a longer one is kept as it was said. */
export const LONGEST_PARSED = { characters: 500, words: 80 };

export interface Statement {
  sentence: string;
  /** None when the sentence is too long, is not English, cannot be restated safely, or states nothing. */
  clauses: Clause[];
  attribution: Word[];
  signal?: Signal | undefined;
  /** Why it states nothing. */
  ignored?: string;
}

/** Names are unknown in any language, so only words in lower case are counted. */
function isEnglish(words: readonly Word[]): boolean {
  const plain = words.filter(({ text, bound }) => !bound && /^[\p{Ll}\p{Lo}]+$/u.test(text));
  const unknown = plain.filter(({ name }) => name).length;
  if (unknown <= plain.length / 2) return true;
  const verb = mainVerb(words);
  return (
    (verb !== undefined && verb.score >= 3 && (words[verb.at]?.text.length ?? 0) > 3) ||
    words.some((word) => is(word, "is", "are", "the"))
  );
}

/** What one sentence leaves to the next. */
interface Context {
  referent?: Referent | undefined;
  signal?: Signal | undefined;
  frame?: Frame | undefined;
}

function resolvedClauses(speech: Speech, narrator: Word[] | undefined, context: Context): Clause[] {
  // After `Ann said:`, the first person is Ann.
  const speaker =
    speech.direct && speech.speaker ? resolved(speech.speaker, narrator, undefined) : narrator;
  if (speech.speaker)
    context.referent = speakerAsReferent(resolved(speech.speaker, narrator, undefined));
  return clausesOf(speech.words).map((clause) => {
    const words = resolved(clause.words, speaker, context.referent);
    context.referent = referentIn(words, speech.speaker?.[0] === USER);
    return { ...clause, words };
  });
}

/** A text that mentions "the user" was written by the agent, so its "I" is not the user. */
function narratorOf(words: readonly Word[]): Word[] | undefined {
  const namesUser = (word: Word, at: number): boolean =>
    is(word, "user") && (at === 0 || is(words[at - 1], "the"));
  return words.some(namesUser) ? undefined : [USER];
}

function statementOf(language: Language, sentence: string, context: Context): Statement {
  const inherited = context.signal;
  context.signal = undefined;
  const asSaid = { sentence, clauses: [], attribution: [] };
  const words = wordsOf(language, sentence.slice(0, LONGEST_PARSED.characters));
  context.frame = frameOf(words, context.frame);
  if (context.frame && context.frame !== "supposed" && words.some(isFirstPerson))
    return { ...asSaid, ignored: "quoted" };
  if (sentence.length > LONGEST_PARSED.characters || words.length > LONGEST_PARSED.words) {
    context.referent = undefined;
    return /[?？]$/.test(sentence) ? { ...asSaid, ignored: "question" } : asSaid;
  }

  const speech = speechOf(words);
  const ignored = reasonToIgnore(words, speech.words);
  const admits = admitsMistake(words);
  const signal = speech.corrects || admits ? "correction" : undefined;
  // "Sorry, my mistake." says nothing itself, but makes a correction of what follows.
  if (ignored === "small_talk" || (admits && words.length < 10)) context.signal = signal;
  const otherVoice = introducesOtherVoice(speech.words);
  if (isSupposition(speech.words) || otherVoice) context.frame ??= "supposed";
  if (ignored) return { ...asSaid, ignored };
  if (otherVoice || !isEnglish(speech.words) || !canRestate(speech.words)) return asSaid;

  const narrator = narratorOf(words);
  return {
    sentence,
    clauses: resolvedClauses(speech, narrator, context),
    attribution: resolved(speech.attribution, narrator, undefined),
    signal: context.frame ? "supposition" : (signal ?? inherited),
  };
}

export function* statementsOf(language: Language, text: string): Iterable<Statement> {
  const context: Context = {};
  for (const paragraph of text.split(/\n[ \t\r]*\n/)) {
    for (const sentence of sentencesOf(paragraph)) yield statementOf(language, sentence, context);
    // A frame ends with its paragraph, unless that only introduces the next. A turn lasts until the next label.
    if (context.frame !== "assistant" && !/[:?]$/.test(paragraph.trimEnd()))
      context.frame = undefined;
  }
}
