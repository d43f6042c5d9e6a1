// Numbers and their units, however they are spelled.
import { FRACTIONS, MONEY_MULTIPLIERS, MULTIPLIERS, NUMBERS, unitOf } from "../knowledge/units.ts";
import { is, type Word } from "./word.ts";

export type Found = [measure: string, key: string, length: number];
/** The folded words from some point on. */
export type Ahead = readonly string[];

function spelledNumberAt(ahead: Ahead): [value: number, length: number] | undefined {
  if (ahead[0] === "a" && /^(?:dozen|hundred|thousand|million|billion)$/.test(ahead[1] ?? ""))
    return [1, 1];
  if (ahead[0] === "half" && /^an?$/.test(ahead[1] ?? "")) return [0.5, 2];
  const fraction = FRACTIONS.get(ahead[0] ?? "");
  if (fraction) return [fraction, /^an?$/.test(ahead[1] ?? "") ? 2 : 1];
  const [first, second = 0] = [NUMBERS.get(ahead[0] ?? ""), NUMBERS.get(ahead[1] ?? "")];
  if (first === undefined) return undefined;
  return first >= 20 && second > 0 && second < 10 ? [first + second, 2] : [first, 1];
}

/** The "two hundred and five" that follows "one thousand". Each part is smaller than the one before. */
function remainderAt(ahead: Ahead, round: number): [value: number, length: number] {
  const and = Number(ahead[0] === "and");
  const [count, length] = NUMBERS.has(ahead[and] ?? "")
    ? (spelledNumberAt(ahead.slice(and)) ?? [])
    : [];
  if (count === undefined || length === undefined) return [0, 0];
  const factor = MULTIPLIERS.get(ahead[and + length] ?? "");
  const [value, end] = [count * (factor ?? 1), and + length + Number(factor !== undefined)];
  if (value >= 10 ** Math.floor(Math.log10(round))) return [0, 0];
  const [more, further] = factor ? remainderAt(ahead.slice(end), value) : [0, 0];
  return [value + more, end + further];
}

export function amountAt(ahead: Ahead, word: Word, before?: Word): Found | undefined {
  const prefix = unitOf(ahead[0] ?? "");
  let unit = prefix?.measure === "money" && (ahead[0] ?? "").length <= 3 ? prefix : undefined;
  let at = unit ? 1 : 0;
  const [, digits, suffix] =
    /^([-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)([a-z]*)$/.exec(ahead[at] ?? "") ?? [];
  const single =
    /^an?$/.test(word.lower) &&
    is(before, "is", "take", "takes", "last", "lasts", "to") &&
    unitOf(ahead[1] ?? "")?.measure === "duration";
  const spelled: [number, number] | undefined = single ? [1, 1] : spelledNumberAt(ahead.slice(at));
  if (!digits && !spelled) return undefined;
  const plain = digits?.replaceAll(",", "");
  let value = plain ? Number(plain) : (spelled?.[0] ?? 0);
  const rest = [
    ...(suffix ? [suffix] : []),
    ...ahead.slice(at + (digits ? 1 : (spelled?.[1] ?? 1))),
  ];
  at += digits ? Number(!suffix) : (spelled?.[1] ?? 1);

  let used = 0;
  for (; ; used++) {
    const large =
      unit ||
      (used === 0 && /\d[MB]$/.test(word.text) && rest.length > 1) ||
      unitOf(rest[used + 1] ?? "")?.measure === "money";
    const factor =
      MULTIPLIERS.get(rest[used] ?? "") ??
      (large ? MONEY_MULTIPLIERS.get(rest[used] ?? "") : undefined);
    if (!factor) break;
    value *= factor;
  }
  const andHalf = (): boolean => rest.slice(used, used + 3).join(" ") === "and a half";
  if (andHalf()) [value, used] = [value + 0.5, used + 3];
  else if (used > 0 && spelled) {
    const [more, length] = remainderAt(rest.slice(used), value);
    [value, used] = [value + more, used + length];
  }
  if (rest[used] === "per" && rest[used + 1] === "cent") rest.splice(used++, 2, "", "%");
  if (/^degrees?$/.test(rest[used] ?? "") && unitOf(rest[used + 1] ?? "")?.measure === "heat")
    used++;
  // An age is a bare number, with or without its "years old".
  if (/^years?$/.test(rest[used] ?? "") && rest[used + 1] === "old")
    return ["number", String(value), at + used + 2];
  const following = unitOf(rest[used] ?? "");
  if (following && (!unit || following === unit || following.base === unit.base)) {
    unit = following;
    used++;
    if (andHalf()) [value, used] = [value + 0.5, used + 3];
  }
  // "1080p" is a picture, not a price.
  if (suffix === "p" && value >= 100) return undefined;
  if (suffix && used === 0) return undefined;
  // Digits are kept as written: 1.10 is not version 1.1, and a long id must not be rounded.
  if (!unit) return ["number", plain && used === 0 ? plain : String(value), at + used];
  return [unit.measure, `${Number((value * unit.factor).toPrecision(14))} ${unit.base}`, at + used];
}
