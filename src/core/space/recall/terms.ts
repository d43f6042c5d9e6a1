// Text to search terms. A term is letters and digits only, so no text can be query syntax.
import { stemmer } from "stemmer";
import { fold } from "../../text/fold.ts";
import { FIRST_PERSON, FUNCTION_WORDS, IRREGULAR } from "./english.ts";

/** Goes up whenever a text would give other terms, so that a space files its memories again. */
export const TERMS_VERSION = 1;

/** Scripts that put no spaces between words, or, as Korean does, join particles to them. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{sc=${script}}`)
  .join("");
const LETTER = `[[\\p{L}\\p{M}\\p{N}]--[${UNSPACED}ー]]`;
const PIECES = new RegExp(
  `([${UNSPACED}ー]+)|\\p{Extended_Pictographic}|${LETTER}+(?:\\+\\+|#(?!\\w))?`,
  "gv",
);
const CONTRACTION = /(?<=\p{L})(?:n['’]t|['’](?:s|d|m|ll|re|ve))\b/giu;
/** Where `camelCase`, `200M` and `v2` come apart. */
const SEAM = /(?<=\p{Ll})(?=\p{Lu})|(?<=\d)(?=\D)|(?<=[^\d])(?=\d)/u;
const OPTIONAL_MARKS = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}])\p{Mn}+/gu;
const LONGEST = 48;

function unspacedTerms(run: string): string[] {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, at) => `${characters[at]}${character}`);
  // One ideograph, or one Korean syllable, can be a whole word.
  const singles = characters.filter(
    (each) => pairs.length === 0 || /[\p{sc=Han}\p{sc=Hangul}]/u.test(each),
  );
  return [...pairs, ...singles];
}

function wordTerms(word: string): string[] {
  const folded = fold(word).slice(0, LONGEST).toWellFormed();
  const plain = /^[ -~]*$/.test(folded)
    ? folded
    : folded.normalize("NFD").replace(OPTIONAL_MARKS, "").normalize("NFC");
  if (/^[a-z]+$/.test(plain)) return [stemmer(IRREGULAR.get(plain) ?? plain)];
  // Endings change in these scripts and there is no stemmer for them, so a word's start stands in.
  if (/^[\p{sc=Cyrillic}\p{sc=Greek}]{5}/u.test(plain)) return [plain, plain.slice(0, 4)];
  return [plain.replaceAll("+", "＋").replaceAll("#", "＃")];
}

function terms(text: string, keep: (word: string) => boolean): string[] {
  const found: string[] = [];
  for (const [piece, run] of text.normalize("NFKC").replace(CONTRACTION, "").matchAll(PIECES)) {
    if (run) {
      found.push(...unspacedTerms(run));
    } else if (keep(piece)) {
      const parts = /[+#]$/.test(piece) ? [] : piece.slice(0, LONGEST).split(SEAM);
      found.push(
        ...wordTerms(piece),
        ...(parts.length > 1 ? parts.filter(keep).flatMap(wordTerms) : []),
      );
    }
  }
  return found;
}

export function termsOf(text: string): string[] {
  return terms(text, () => true);
}

/** What a question is about. Capitals save "US" and "IT" from being passed over. */
export function questionTerms(question: string): string[] {
  const shouted = question === question.toUpperCase();
  const content = terms(
    question,
    (word) => !FUNCTION_WORDS.has(word.toLowerCase()) || (!shouted && /^[A-Z]{2,}$/.test(word)),
  );
  if (content.length > 0) return content;
  const all = termsOf(question);
  // "Who am I?" asks about the one whom memories call the user.
  return all.some((term) => FIRST_PERSON.has(term)) ? [...all, ...termsOf("user")] : all;
}
