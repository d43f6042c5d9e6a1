// Dates, times and amounts become one word each, whose key is the same however it was spelled.
import { RATES } from "../knowledge/units.ts";
import { amountAt, type Found } from "./amounts.ts";
import { dateAt, ordinalAt, timeAt } from "./moments.ts";
import { is, joined, type Word } from "./word.ts";

function quantityAt(words: readonly Word[], at: number): Found | undefined {
  const [before, word] = [words[at - 1], words[at] as Word];
  const ahead = words.slice(at, at + 9).map(({ lower }) => lower);
  if (ahead.slice(0, 3).join(" ") === "the week of") {
    const [measure, key, length] =
      dateAt(ahead.slice(3), words[at + 3] ?? word, words[at + 2]) ?? [];
    if (measure === "date" && length) return [measure, `${key}-week`, length + 3];
  }
  const found = dateAt(ahead, word, before) ?? timeAt(ahead, before, words[at + 1]);
  if (found) return found;
  const rank = ordinalAt(ahead);
  if (rank && rank[0] <= 4 && ahead[1] === "quarter") return ["quarter", `q${rank[0]}`, 2];
  if (/^q[1-4]$/.test(word.lower)) return ["quarter", word.lower, 1];
  if (rank) return ["rank", `${rank[0]}th`, rank[1]];
  if (word.lower === "one" && (is(words[at + 1], "of") || is(before, "the", "no", "that", "this")))
    return undefined;
  const code = /^[v#]?(\+?\d[\d.:/-]*)$/.exec(word.lower)?.[1];
  return amountAt(ahead, word, before) ?? (code ? ["number", code, 1] : undefined);
}

export function withQuantities(words: readonly Word[]): Word[] {
  const result: Word[] = [];
  for (let at = 0; at < words.length; ) {
    const word = words[at] as Word;
    const period = RATES.get(words[at + 1]?.lower ?? "");
    const isRate =
      period && is(word, "a", "an", "per") && result.slice(-3).some(({ measure }) => measure);
    const found = isRate ? undefined : quantityAt(words, at);
    const length = isRate ? 2 : (found?.[2] ?? 1);
    const span = words.slice(at, at + length);
    const [measure, key] = isRate ? [undefined, period] : (found ?? []);
    const tag = isRate ? "ADV" : "NUM";
    const plain = { verb: undefined, doing: false, form: "base", tag, tags: [tag] } as const;
    result.push(
      key ? joined(span, { ...plain, ...(measure && { measure }), lower: key, key }) : word,
    );
    at += length;
  }
  return result;
}
