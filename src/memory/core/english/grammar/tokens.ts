// wink's own tokenizer is not used: it cuts up names with accents, versions and paths.
import { fold } from "../../../../base/core/text/fold.ts";
import type { Word } from "./word.ts";

export type Token = Pick<Word, "text" | "gap" | "lower" | "bound">;

const ALPHANUMERIC = String.raw`[\p{L}\p{N}]`;
/** The sign of `#12`, `@ann`, `.env` or `-5`. */
const PREFIX = `(?<!${ALPHANUMERIC})[#@.~/+-](?=${ALPHANUMERIC})`;
/** What holds `a.b@c.org`, `src/app.ts`, `1,000` or `9:30` together. */
const JOINT = String.raw`(?:[-_.@'’&]|:?/+)(?=${ALPHANUMERIC})|(?<=\d)[,:](?=\d)`;
const TOKEN = new RegExp(
  String.raw`(?:${PREFIX})?${ALPHANUMERIC}(?:${ALPHANUMERIC}|\p{M}|${JOINT})*(?:\+\+?|#)?|°[CF]?|\S`,
  "gu",
);

const CONTRACTIONS = [
  /^(.+?)(n['’]t|['’](?:s|m|re|ve|ll|d))$/i,
  /^(do|does|did|is|are|was|were|has|have|ca|wo|would|should|could)(nt)$/i,
  /^(can)(not)$/i,
  /^([Ii])(m|ve)$/,
];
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
const NEVER_OWNERS = /^(?:it|he|she|that|there|here|what|who|where|how)$/i;

function contracted(text: string, gap: string): Token[] | undefined {
  const [, stem, ending] = CONTRACTIONS.find((pattern) => pattern.test(text))?.exec(text) ?? [];
  if (!stem || !ending) return undefined;
  const short = fold(ending).replace(/['’]/, "");
  const lower = short === "s" && NEVER_OWNERS.test(stem) ? "is" : (SPELLED_OUT.get(short) ?? short);
  const verb = { text: stem, gap, lower: SPELLED_OUT.get(fold(stem)) ?? fold(stem) };
  return [...(short === "nt" ? [verb] : piecesOf(stem, gap)), { text: ending, gap: "", lower }];
}

function piecesOf(text: string, gap: string): Token[] {
  const contraction = contracted(text, gap);
  if (contraction) return contraction;
  const [, amount, period] = /^(\d[\d,.]*k?)\/([a-z]+)$/i.exec(text) ?? [];
  if (amount && period)
    return [
      ...piecesOf(amount, gap),
      { text: "/", gap: "", lower: "per" },
      ...piecesOf(period, ""),
    ];
  const hyphenated = /^[\p{L}\p{N}.]+(?:-[\p{L}\p{N}.]+)+$/u.test(text) && /\p{L}/u.test(text);
  if (!hyphenated) return [{ text, gap, lower: fold(text) }];
  return text
    .split("-")
    .map((part, at) => ({ text: part, gap: at ? "-" : gap, lower: fold(part), bound: true }));
}

export function tokensOf(sentence: string): Token[] {
  let end = 0;
  const tokens = [...sentence.matchAll(TOKEN)].flatMap(({ 0: text, index }) => {
    const gap = index > end ? " " : "";
    end = index + text.length;
    return piecesOf(text, gap);
  });
  if (/(?:^|\s)['‘]/.test(sentence)) return tokens;
  // With no opening quote in sight, the mark in "the twins' room" is a possessive.
  return tokens.map((token, at) =>
    /^['’]$/.test(token.text) && !token.gap && tokens[at - 1]?.lower.endsWith("s")
      ? { ...token, lower: "'s" }
      : token,
  );
}
