// From a sentence to its words. wink's own tokenizer is not used: it cuts up names with accents,
// versions and paths, and `$200M` loses its M.
import { fold } from "../../text/fold.ts";
import {
  ARTICLES,
  MARKERS,
  OPENERS,
  POSSESSIVES,
  SUBJECT_PRONOUNS,
} from "../knowledge/function-words.ts";
import { FIXED_IDIOMS, SYNONYMS, VERB_IDIOMS } from "../knowledge/idioms.ts";
import { isKnownVerb } from "../knowledge/verbs.ts";
import type { Language } from "../language.ts";
import { withQuantities } from "./quantities.ts";
import { among, isAuxiliary, isPreposition, joined, type Word } from "./word.ts";

const TOKEN =
  /(?:(?<![\p{L}\p{N}])[#@.~/+-](?=[\p{L}\p{N}]))?[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|[-_.@'’&](?=[\p{L}\p{N}])|(?<=\d)[,:](?=\d)|:?\/+(?=[\p{L}\p{N}]))*(?:\+\+?|#)?|°[CF]?|\S/gu;
const CONTRACTION =
  /^(.+?)(n['’]t|['’](?:s|m|re|ve|ll|d))$|^(do|does|did|is|are|was|were|has|have|ca|wo|would|should|could)(nt)$|^(can)(not)$|^(i)(m|ve)$/i;
const SPELLED_OUT = new Map(
  Object.entries({
    nt: "not",
    m: "am",
    re: "are",
    ve: "have",
    ll: "will",
    d: "would",
    s: "'s",
    ca: "can",
    wo: "will",
    sha: "shall",
  }),
);
const NEVER_OWNERS = /^(?:it|he|she|that|there|here|what|who|where|how)$/;

interface Token {
  text: string;
  gap: string;
  lower: string;
  bound?: boolean;
}

function piecesOf(text: string, gap: string): Token[] {
  const [stem, ending] = CONTRACTION.exec(text)?.slice(1).filter(Boolean) ?? [];
  if (stem && ending && text !== "IM") {
    const short = fold(ending).replace(/['’]/, "");
    const lower = short === "s" && NEVER_OWNERS.test(fold(stem)) ? "is" : SPELLED_OUT.get(short);
    const first =
      short === "nt"
        ? [{ text: stem, gap, lower: SPELLED_OUT.get(fold(stem)) ?? fold(stem) }]
        : piecesOf(stem, gap);
    return [...first, { text: ending, gap: "", lower: lower ?? short }];
  }
  // "3pm" and "16GB" are a number and its unit, and "$5/month" a rate.
  const rate = /^(\d[\d,.]*k?)\/([a-z]+)$/i.exec(text);
  if (rate)
    return [
      ...piecesOf(rate[1] ?? "", gap),
      { text: "/", gap: "", lower: "per" },
      ...piecesOf(rate[2] ?? "", ""),
    ];
  if (!/^[\p{L}\p{N}.]+(?:-[\p{L}\p{N}.]+)+$/u.test(text) || !/\p{L}/u.test(text))
    return [{ text, gap, lower: fold(text) }];
  return text
    .split("-")
    .map((part, at) => ({ text: part, gap: at ? "-" : gap, lower: fold(part), bound: true }));
}

function tokensOf(sentence: string): Token[] {
  let end = 0;
  const tokens = [...sentence.matchAll(TOKEN)].flatMap(({ 0: text, index }) => {
    const gap = index > end ? " " : "";
    end = index + text.length;
    return piecesOf(text, gap);
  });
  for (const [at, token] of tokens.entries()) {
    const plural = /^['’]$/.test(token.text) && !token.gap && tokens[at - 1]?.lower.endsWith("s");
    if (plural && tokens[at + 1]?.gap && !/(?:^|\s)['‘]/.test(sentence)) token.lower = "'s";
  }
  return tokens;
}

function wordOf(language: Language, token: Token): Word {
  const { lower } = token;
  const asVerb = language.lemma(lower, "VERB");
  const known = language.tagsOf(lower).filter((tag) => tag !== "UNK");
  const listed = isKnownVerb(SYNONYMS.get(asVerb) ?? asVerb);
  const inflected = asVerb !== lower;
  // The dictionary lacks many verbs of the trades, but "-ed" gives them away.
  const guessed = known.length === 0 && /^[a-z]{4,}ed$/.test(token.text);
  const canBeVerb =
    known.includes("VERB") || inflected || guessed || (listed && known[0] !== "ADJ");
  const tags = known.length === 0 && canBeVerb ? ["VERB"] : known;
  const form =
    !inflected && !guessed
      ? "base"
      : lower.endsWith("ing")
        ? "ing"
        : lower.endsWith("s")
          ? "s"
          : "past";
  const verbal = form === "ing" || (form === "past" && tags[0] !== "NOUN" && lower !== "left");
  const lemma = verbal ? asVerb : language.lemma(lower, "NOUN");
  const key = lemma === lower && form === "s" ? asVerb : lemma;
  return {
    ...token,
    key: SYNONYMS.get(lower) ?? SYNONYMS.get(key) ?? key,
    verb: canBeVerb && !token.bound ? (SYNONYMS.get(asVerb) ?? asVerb) : undefined,
    form,
    tag: tags[0] ?? "X",
    tags,
    name: /\p{L}/u.test(lower) && lower !== "'s" && (tags.length === 0 || tags[0] === "PROPN"),
    doing: form === "ing",
  };
}

function isGrammatical(word: Word): boolean {
  const tables = [ARTICLES, POSSESSIVES, SUBJECT_PRONOUNS, MARKERS, OPENERS];
  return isAuxiliary(word) || isPreposition(word) || tables.some((table) => among(word, table));
}

/** Capitals make a name, except at the start, for emphasis, or when the whole sentence has them. */
function markNames(words: Word[]): void {
  const capital = (word?: Word): boolean =>
    word !== undefined && /^\p{Lu}/u.test(word.text) && !/^(?:i|user)$/.test(word.lower);
  const shouted = words.length > 2 && !words.some(({ text }) => /^\p{Ll}{2}/u.test(text));
  for (const [at, word] of words.entries()) {
    if (isGrammatical(word)) word.name = false;
    if (shouted || !capital(word)) continue;
    if (at === 0 || /^[:"“(—–-]$/.test(words[at - 1]?.text ?? "")) {
      const next = words[at + 1];
      const leadsName = capital(next) && word.form !== "past" && word.tags[0] !== "VERB";
      if (leadsName && !isGrammatical(word) && word.tags[0] !== "ADV") word.name = true;
    } else if (!/^(?:NOT|NO|NEVER|NOW|ONLY|ALWAYS|IS|AND|OR|The|AM|OFF|ON)$/.test(word.text)) {
      Object.assign(word, {
        name: true,
        verb: undefined,
        doing: false,
        bound: word.bound || isGrammatical(word),
      });
    }
  }
}

const LONGEST_IDIOM = 4;
const IDIOM_STARTS = new Set(
  [...VERB_IDIOMS.keys(), ...FIXED_IDIOMS.keys()].map((idiom) => idiom.split("_")[0]),
);

function idiomAt(words: readonly Word[], at: number): [idiom: Word, length: number] | undefined {
  const first = words[at] as Word;
  if (!IDIOM_STARTS.has(first.lower) && !IDIOM_STARTS.has(first.verb)) return undefined;
  for (let length = Math.min(LONGEST_IDIOM, words.length - at); length > 1; length--) {
    const span = words.slice(at, at + length);
    const rest = span
      .slice(1)
      .map(({ lower }) => lower)
      .join("_");
    const fixed = FIXED_IDIOMS.get(`${first.lower}_${rest}`);
    if (fixed)
      return [
        joined(span, {
          lower: fixed,
          key: fixed,
          verb: undefined,
          form: "base",
          tag: "ADJ",
          tags: ["ADJ"],
          doing: false,
        }),
        length,
      ];
    const verb = VERB_IDIOMS.get(`${first.verb ?? first.lower}_${rest}`);
    if (verb && !first.name && !first.bound) {
      return [
        joined(span, {
          lower: verb,
          key: verb,
          verb,
          tag: "VERB",
          tags: first.lower === "can" ? ["VERB", "AUX"] : ["VERB"],
        }),
        length,
      ];
    }
  }
  return undefined;
}

function withIdioms(words: readonly Word[]): Word[] {
  const result: Word[] = [];
  for (let at = 0; at < words.length; ) {
    const [word, length] = idiomAt(words, at) ?? [words[at] as Word, 1];
    result.push(word);
    at += length;
  }
  return result;
}

export function wordsOf(language: Language, sentence: string): Word[] {
  const words = tokensOf(sentence).map((token) => wordOf(language, token));
  markNames(words);
  const tags = language.tag(words.map((word) => (word.name ? "John" : word.lower)));
  for (const [at, word] of words.entries()) {
    if (tags.length === words.length && word.tags.includes(tags[at] ?? ""))
      word.tag = tags[at] as string;
    if (word.name) word.tag = "PROPN";
    if (word.lower !== "'s") continue;
    // "Ann's a nurse" and "Ann's moving to Rome" hold a verb, not an owner.
    const [next, after] = [words[at + 1], words[at + 2]];
    const verbal =
      next?.tags[0] === "VERB" &&
      /ing|past/.test(next.form) &&
      (isPreposition(after) || among(after, ARTICLES));
    if (
      verbal ||
      among(next, ARTICLES) ||
      isPreposition(next) ||
      /^(?:not|now|no|been)$/.test(next?.lower ?? "")
    ) {
      word.lower = next?.lower === "been" || next?.lower === "got" ? "has" : "is";
    }
  }
  return withIdioms(withQuantities(words));
}
