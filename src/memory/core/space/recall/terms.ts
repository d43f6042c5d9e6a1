// Text to search terms. A term is letters and digits only, so no text can be query syntax.
import { stemmer } from "stemmer";
import { fold } from "../../../../base/core/text/fold.ts";
import { ANSWERED_BY, ASKER, FIRST_PERSON, FUNCTION_WORDS, IRREGULAR } from "./english.ts";

/** Goes up whenever a text would give other terms, so that a space files its memories again. */
export const TERMS_VERSION = 2;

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
const THOUSANDS = /(?<=\d),(?=\d{3}\b)/g;
/** `Node.js` and `e-mail` are also written as one word. */
const JOINED = /\b[a-z]{1,20}[.-][a-z]{2,20}\b/gi;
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

/** Letters that Unicode does not take apart into a plain one and a mark. */
const PLAIN_LETTERS: Record<string, string> = {
  ł: "l",
  ø: "o",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  æ: "ae",
  œ: "oe",
  þ: "th",
  ё: "е",
};

/** There is no stemmer for these scripts, so a word is also filed under a cut of itself. */
const CUTS: [script: RegExp, cut: (word: string) => string][] = [
  [
    /^[\p{sc=Cyrillic}\p{sc=Greek}]{4}/u,
    (word) => word.replace(/(?<=.{3})(?:[аеиоуыэюяьйαεηιουω]{1,2}[мхвσν]?)$/u, "").slice(0, 5),
  ],
  // Articles and prepositions are written as part of the next word.
  [/^\p{sc=Hebrew}{4}/u, (word) => word.replace(/^ו?[בהכלמש]?(?=.{3})/u, "")],
  [/^\p{sc=Arabic}{4}/u, (word) => word.replace(/^[وف]?(?:[بك]?ال|لل)?(?=.{3})/u, "")],
];

function unaccented(word: string): string {
  if (/^[ -~]*$/.test(word)) return word;
  const plain = word.normalize("NFD").replace(OPTIONAL_MARKS, "").normalize("NFC");
  return [...plain].map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
}

/** The stemmer leaves "allergy" apart from "allergic", "therapy" from "therapist" and "pregnancy" from "pregnant". */
function stemOf(word: string): string {
  return stemmer(IRREGULAR.get(word) ?? word)
    .replace(/(?<=.{4}[gmph])i$|(?<=.{5})ist$/, "")
    .replace(/(?<=.{4}[ae]n)ci?$/, "t");
}

function wordTerms(word: string): string[] {
  const plain = unaccented(fold(word).slice(0, LONGEST).toWellFormed());
  if (/^[a-z]+$/.test(plain)) return [stemOf(plain)];
  const cut = CUTS.find(([script]) => script.test(plain))?.[1](plain) ?? plain;
  return cut === plain ? [plain.replaceAll("+", "＋").replaceAll("#", "＃")] : [plain, cut];
}

function terms(text: string, keep: (word: string) => boolean): string[] {
  const found: string[] = [];
  const tidied = text.normalize("NFKC").replace(CONTRACTION, "").replace(THOUSANDS, "");
  for (const [joined] of tidied.matchAll(JOINED))
    found.push(...wordTerms(joined.replace(/[.-]/, "")));
  for (const [piece, run] of tidied.matchAll(PIECES)) {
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

/** A slash stays inside its word, so that "I/O" is not the asker. */
export function isAboutUser(question: string): boolean {
  return (question.toLowerCase().match(/[\p{L}\p{N}/]+/gu) ?? []).some((word) => ASKER.has(word));
}

/** What a question is about. Capitals save "US" and "IT" from being passed over. */
export function questionTerms(question: string): string[] {
  const shouted = question === question.toUpperCase();
  const content = terms(
    question,
    (word) => !FUNCTION_WORDS.has(word.toLowerCase()) || (!shouted && /^[A-Z]{2,}$/.test(word)),
  );
  if (content.length > 0)
    return content.flatMap((term) => [term, ...(ANSWERED_BY.get(term) ?? [])]);
  const all = termsOf(question);
  // "Who am I?" asks about the one whom memories call the user.
  return all.some((term) => FIRST_PERSON.has(term)) ? [...all, ...termsOf("user")] : all;
}
