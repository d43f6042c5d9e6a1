// From a sentence to its words, each with what the dictionary and its neighbours say of it.

import { STATES } from "../knowledge/alternatives.ts";
import {
  ARTICLES,
  MARKERS,
  OPENERS,
  PARTICLES,
  POSSESSIVES,
  SUBJECT_PRONOUNS,
} from "../knowledge/function-words.ts";
import { FIXED_IDIOMS, SYNONYMS, VERB_IDIOMS } from "../knowledge/idioms.ts";
import { isKnownNoun, NOT_VERBAL, TITLES } from "../knowledge/nouns.ts";
import { isKnownVerb } from "../knowledge/verbs.ts";
import type { Language } from "../language.ts";
import { withQuantities } from "./quantities.ts";
import { type Token, tokensOf } from "./tokens.ts";
import {
  among,
  is,
  isAuxiliary,
  isPreposition,
  isPunctuation,
  joined,
  keyIn,
  type Word,
} from "./word.ts";

const standard = (word: string): string => SYNONYMS.get(word) ?? word;

/** The dictionary lacks many verbs of the trades, but the tables may know their stem. */
function verbLemma(language: Language, lower: string): string {
  const lemma = language.lemma(lower, "VERB");
  // The dictionary takes "rent" for the past of "rend".
  if (lemma !== lower) return lower === "rent" ? lower : lemma;
  const stems = [
    lower.replace(/(?:ed|ing|s)$/, ""),
    lower.replace(/(?:ed|ing)$/, "e"),
    lower.replace(/(.)\1(?:ed|ing)$/, "$1"),
  ];
  const listed = lower.length > 4 ? stems.find(isKnownVerb) : undefined;
  return listed && !isKnownVerb(lower) && !isKnownNoun(lower) ? listed : lower;
}

function formOf(lower: string): Word["form"] {
  return lower.endsWith("ing") ? "ing" : lower.endsWith("s") ? "s" : "past";
}

function wordOf(language: Language, token: Token): Word {
  const { lower } = token;
  const known = language.tagsOf(lower).filter((tag) => tag !== "UNK");
  const asVerb = verbLemma(language, lower);
  const inflected =
    asVerb !== lower || (known.length === 0 && /^(?!un)[a-z]{4,}ed$/.test(token.text));
  const canBeVerb =
    inflected || known.includes("VERB") || (isKnownVerb(standard(lower)) && known[0] !== "ADJ");
  const form = inflected ? formOf(lower) : "base";

  // Outside the verb's place, "rose" and "left" are not forms of "rise" and "leave".
  const doing = form === "ing" && !NOT_VERBAL.has(lower);
  const verbal = doing || (form === "past" && known[0] !== "NOUN" && lower !== "left");
  const singular =
    isKnownNoun(standard(lower.slice(0, -1))) && lower.endsWith("s")
      ? lower.slice(0, -1)
      : language.lemma(lower, "NOUN");
  const key = standard(
    SYNONYMS.has(lower)
      ? lower
      : verbal || (form === "s" && singular === lower)
        ? asVerb
        : singular,
  );
  const guessed = /^un[a-z]+ed$/.test(token.text)
    ? ["ADJ"]
    : isKnownNoun(key) || SYNONYMS.has(lower)
      ? ["NOUN"]
      : canBeVerb
        ? ["VERB"]
        : [];
  const tags = known.length > 0 ? known : guessed;
  return {
    ...token,
    key,
    verb: canBeVerb && !token.bound ? standard(asVerb) : undefined,
    form,
    tag: tags[0] ?? "X",
    tags,
    name: /^[^']*\p{L}/u.test(lower) && (tags.length === 0 || tags[0] === "PROPN"),
    doing,
  };
}

function isGrammatical(word: Word): boolean {
  const tables = [ARTICLES, POSSESSIVES, SUBJECT_PRONOUNS, MARKERS, OPENERS];
  return (
    isAuxiliary(word) ||
    isPreposition(word) ||
    is(word, "me") ||
    tables.some((table) => among(word, table))
  );
}

const EMPHASIS = /^(?:NOT|NO|NEVER|NOW|ONLY|ALWAYS|IS|AND|OR|AM|OFF|ON|The)$/;

function isCapitalised(word: Word | undefined): boolean {
  return word !== undefined && /^\p{Lu}/u.test(word.text) && !is(word, "i", "user");
}

/** Any word has a capital at the start. It is a name there if it leads into one, as "Mount" does. */
function leadsName(words: readonly Word[], at: number): boolean {
  const word = words[at] as Word;
  if (
    !isCapitalised(words[at + 1]) ||
    isGrammatical(word) ||
    word.tags[0] === "ADV" ||
    TITLES.has(word.key)
  )
    return false;
  const after = words.slice(at + 1).find((each) => !isCapitalised(each));
  return (
    (word.form !== "past" && word.tags[0] !== "VERB" && !is(word, "use", "call", "email")) ||
    isAuxiliary(after)
  );
}

function markNames(words: readonly Word[]): void {
  const shouted = words.length > 2 && !words.some(({ text }) => /^\p{Ll}{2}/u.test(text));
  for (const [at, word] of words.entries()) {
    if (isGrammatical(word)) word.name = false;
    if (shouted || !isCapitalised(word)) continue;
    if (at === 0 || is(words[at - 1], ":", '"', "“", "(", "—", "–", "-")) {
      word.name ||= leadsName(words, at);
    } else if (!EMPHASIS.test(word.text)) {
      Object.assign(word, {
        name: true,
        verb: undefined,
        doing: false,
        bound: word.bound || isGrammatical(word),
      });
    }
  }
}

/** In "Ann's a nurse" and "Ann's moving to Hull", the "'s" is a verb and not an owner's mark. */
function verbIn(next: Word | undefined, after: Word | undefined): string | undefined {
  if (is(next, "been", "got")) return "has";
  if (is(next, "gone", "come", "become") && after) return "has";
  // "The pool's open again", but "the pool's open day".
  const ends = !after || isPunctuation(after) || isPreposition(after) || among(after, MARKERS);
  if (
    ends &&
    (among(next, PARTICLES) || next?.tags[0] === "ADJ" || keyIn(next, STATES)) &&
    next?.tags[0] !== "NOUN"
  )
    return "is";
  const participle = next?.tags[0] === "VERB" && (next.form === "ing" || next.form === "past");
  const predicate = participle && (isPreposition(after) || among(after, ARTICLES));
  return predicate || among(next, ARTICLES) || isPreposition(next) || is(next, "not", "now", "no")
    ? "is"
    : undefined;
}

const LONGEST_IDIOM = 4;
const IDIOM_STARTS = new Set(
  [...VERB_IDIOMS.keys(), ...FIXED_IDIOMS.keys()].map((idiom) => idiom.split("_")[0]),
);

function idiomOf(span: readonly Word[]): Word | undefined {
  const first = span[0] as Word;
  const rest = span
    .slice(1)
    .map(({ lower }) => lower)
    .join("_");
  const fixed = FIXED_IDIOMS.get(`${first.lower}_${rest}`);
  if (fixed)
    return joined(span, {
      lower: fixed,
      key: fixed,
      verb: undefined,
      form: "base",
      tag: "ADJ",
      tags: ["ADJ"],
      doing: false,
    });
  const verb =
    VERB_IDIOMS.get(`${first.lower}_${rest}`) ?? VERB_IDIOMS.get(`${first.verb}_${rest}`);
  if (!verb || first.name || first.bound) return undefined;
  return joined(span, {
    lower: verb,
    key: verb,
    verb,
    tag: "VERB",
    tags: isAuxiliary(first) ? ["VERB", "AUX"] : ["VERB"],
  });
}

function withIdioms(words: readonly Word[]): Word[] {
  const result: Word[] = [];
  for (let at = 0; at < words.length; ) {
    const word = words[at] as Word;
    const starts = IDIOM_STARTS.has(word.lower) || IDIOM_STARTS.has(word.verb);
    let length = starts ? Math.min(LONGEST_IDIOM, words.length - at) : 1;
    while (length > 1 && !idiomOf(words.slice(at, at + length))) length--;
    result.push(length > 1 ? (idiomOf(words.slice(at, at + length)) as Word) : word);
    at += length;
  }
  return result;
}

export function wordsOf(language: Language, sentence: string): Word[] {
  const words = tokensOf(sentence).map((token) => wordOf(language, token));
  markNames(words);
  const tags = language.tag(words.map(({ name, lower }) => (name ? "Zed" : lower)));
  for (const [at, word] of words.entries()) {
    const tag = tags.length === words.length ? (tags[at] as string) : word.tag;
    word.tag = word.name ? "PROPN" : word.tags.includes(tag) ? tag : word.tag;
    if (word.lower === "'s") word.lower = verbIn(words[at + 1], words[at + 2]) ?? "'s";
  }
  return withIdioms(withQuantities(words));
}
