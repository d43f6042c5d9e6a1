// Walks through a text, carrying from one sentence to the next what the next may lean on.
import { ADMISSIONS } from "../knowledge/function-words.ts";
import type { Language } from "../language.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { mainVerb } from "./main-verb.ts";
import { type Referent, referentIn, resolved, speakerAsReferent } from "./pronouns.ts";
import { sentencesOf } from "./sentences.ts";
import { reasonToIgnore, speechOf, USER } from "./speech.ts";
import { among, is, isPunctuation, type Word } from "./word.ts";
import { wordsOf } from "./words.ts";

/** Parsing is worse than linear in a sentence's length, so a longer one is kept as it was said. */
export const LONGEST_PARSED = { characters: 500, words: 80 };

export interface Statement {
  sentence: string;
  /** None when the sentence is too long, is not English, or states nothing. */
  clauses: Clause[];
  attribution: Word[];
  corrects: boolean;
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

export function statementsOf(language: Language, text: string): Statement[] {
  let referent: Referent | undefined;
  let correcting = false;
  return sentencesOf(text).map((sentence): Statement => {
    const unparsed = { sentence, clauses: [], attribution: [], corrects: false };
    const words = sentence.length > LONGEST_PARSED.characters ? [] : wordsOf(language, sentence);
    if (words.length === 0 || words.length > LONGEST_PARSED.words) {
      referent = undefined;
      return /[?？]$/.test(sentence) ? { ...unparsed, ignored: "question" } : unparsed;
    }
    const speech = speechOf(words);
    const admits = words.some(
      (word, at) => among(word, ADMISSIONS) && words[at + 1]?.tag !== "NOUN",
    );
    const corrects = speech.corrects || correcting || admits;
    const ignored = reasonToIgnore(words, speech);
    // "Sorry, my mistake." says nothing itself, but makes a correction of what follows.
    correcting = (admits && words.length < 8) || (ignored === "small_talk" && corrects);
    if (ignored) return { ...unparsed, ignored };
    if (!isEnglish(speech.words)) return unparsed;

    if (speech.speaker) referent = speakerAsReferent(speech.speaker);
    const lastAttributing = speech.attribution.at(-1);
    const quoted = speech.speaker && lastAttributing && isPunctuation(lastAttributing);
    const speaker = quoted ? (speech.speaker as Word[]) : [USER];
    const clauses = clausesOf(speech.words).map((clause) => {
      const plain = resolved(clause.words, speaker, referent);
      const sameSpeaker = speech.speaker?.[0] === USER && plain[0]?.key === "user";
      referent = sameSpeaker ? speakerAsReferent([USER]) : referentIn(plain);
      return { ...clause, words: plain };
    });
    return {
      sentence,
      clauses,
      attribution: resolved(speech.attribution, [USER], undefined),
      corrects,
    };
  });
}
