// Dates, times and amounts become one word each, whose key is the same however it was spelled.
import {
  MONEY_MULTIPLIERS,
  MONTHS,
  MULTIPLIERS,
  NUMBERS,
  ORDINALS,
  RATES,
  unitOf,
  WEEKDAYS,
} from "../knowledge/units.ts";
import { is, isPreposition, joined, type Word } from "./word.ts";

type Found = [measure: string, key: string, length: number];
/** The folded words from some point on. */
type Ahead = readonly string[];

function monthOf(word = ""): number {
  const spelled = (month: string): boolean => [month, month.slice(0, 3)].includes(word);
  return word === "sept" ? 9 : MONTHS.findIndex((month) => spelled(month.toLowerCase())) + 1;
}

function ordinalAt([first = "", second = ""]: Ahead): [value: number, length: number] | undefined {
  const tens = NUMBERS.get(first) ?? 0;
  const ones = ORDINALS.get(second) ?? 10;
  if (tens >= 20 && ones < 10 && second !== "second") return [tens + ones, 2];
  const value = ORDINALS.get(first) ?? Number(/^(\d+)(?:st|nd|rd|th)$/.exec(first)?.[1]);
  return Number.isNaN(value) ? undefined : [value, 1];
}

function dayAt(ahead: Ahead): [value: number, length: number] | undefined {
  const day = /^\d\d?$/.test(ahead[0] ?? "")
    ? ([Number(ahead[0]), 1] as [number, number])
    : ordinalAt(ahead);
  return day && day[0] <= 31 ? day : undefined;
}

/** A date's key is "year-month-day", with blanks for what was not said. */
function dateAt(ahead: Ahead, word: Word, before?: Word): Found | undefined {
  const iso = /^(\d{4})[-/](\d\d)[-/](\d\d)$/.exec(word.lower);
  if (iso) return ["date", iso.slice(1).map(Number).join("-"), 1];
  const weekday = WEEKDAYS.find(
    (day) =>
      [day, `${day}s`].includes(word.lower) ||
      (/^\p{Lu}/u.test(word.text) &&
        isPreposition(before) &&
        word.lower.length > 2 &&
        day.startsWith(word.lower)),
  );
  if (weekday) return ["weekday", weekday, 1];
  const dated =
    isPreposition(before) || is(before, "is", "last", "next", "this", "early", "late", "due");
  if (
    /^(?:1[5-9]|20)\d\d$/.test(word.lower) &&
    is(before, "in", "since", "until", "before", "after", "during")
  ) {
    return ["date", `${word.lower}--`, 1];
  }

  let day = dayAt(ahead);
  let at = day ? day[1] + Number(ahead[day[1]] === "of") : 0;
  const month = monthOf(ahead[at++]);
  if (!month) return undefined;
  if (ahead[at] === "." && /^\d/.test(ahead[at + 1] ?? "")) at++;
  if (!day) {
    const article = Number(ahead[at] === "the");
    day = dayAt(ahead.slice(at + article));
    if (day) at += article + day[1];
  }
  const comma = Number(ahead[at] === ",");
  const year = /^\d{4}$/.exec(ahead[at + comma] ?? "")?.[0];
  // April and June are also people.
  if (!day && !year && (!dated || is(before, "with", "by") || ahead[at] === "'s")) return undefined;
  return ["date", `${year ?? ""}-${month}-${day?.[0] ?? ""}`, year ? at + comma + 1 : at];
}

function timeAt([first = "", second = ""]: Ahead, before?: Word, after?: Word): Found | undefined {
  if (/^(?:noon|midday|midnight)$/.test(first))
    return ["time", first === "midnight" ? "0:00" : "12:00", 1];
  const [, hours, mark, minutes = "00", attached] =
    /^(\d\d?)(?:([:.])(\d\d))?([ap]\.?m)?$/.exec(String(NUMBERS.get(first) ?? first)) ?? [];
  if (hours === undefined || Number(hours) > 24) return undefined;
  const apart = !attached && /^(?:[ap]\.?m|o['’]clock)$/.test(second);
  const half = (attached ?? (apart ? second : ""))[0];
  const bare =
    is(before, "at") &&
    !mark &&
    (!after ||
      isPreposition(after) ||
      !/^[\p{L}%°]/u.test(second) ||
      /^(?:now|every|and)$/.test(second));
  if (!half && mark !== ":" && !bare) return undefined;
  const hour =
    half === "a" || half === "p" ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  return ["time", `${hour}:${minutes}`, apart ? 2 : 1];
}

function spelledNumberAt(ahead: Ahead): [value: number, length: number] | undefined {
  if (ahead[0] === "a" && /^(?:dozen|hundred|thousand|million|billion)$/.test(ahead[1] ?? ""))
    return [1, 1];
  if (ahead[0] === "half" && /^an?$/.test(ahead[1] ?? "")) return [0.5, 2];
  const [first, second = 0] = [NUMBERS.get(ahead[0] ?? ""), NUMBERS.get(ahead[1] ?? "")];
  if (first === undefined) return undefined;
  return first >= 20 && second > 0 && second < 10 ? [first + second, 2] : [first, 1];
}

function amountAt(ahead: Ahead, word: Word, before?: Word): Found | undefined {
  const prefix = unitOf(ahead[0] ?? "");
  let unit = prefix?.measure === "money" && (ahead[0] ?? "").length <= 3 ? prefix : undefined;
  let at = unit ? 1 : 0;
  const [, digits, suffix] =
    /^([-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)([a-z]*)$/.exec(ahead[at] ?? "") ?? [];
  const single =
    /^an?$/.test(word.lower) &&
    is(before, "is", "takes", "lasts", "to") &&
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
  }
  if (suffix && used === 0) return undefined;
  // Digits are kept as written: 1.10 is not version 1.1, and a long id must not be rounded.
  if (!unit) return ["number", plain && used === 0 ? plain : String(value), at + used];
  return [unit.measure, `${Number((value * unit.factor).toPrecision(14))} ${unit.base}`, at + used];
}

function quantityAt(words: readonly Word[], at: number): Found | undefined {
  const [before, word] = [words[at - 1], words[at] as Word];
  const ahead = words.slice(at, at + 7).map(({ lower }) => lower);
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
    const plain = { verb: undefined, doing: false, form: "base" } as const;
    if (isRate)
      result.push(
        joined(span, { ...plain, lower: period, key: period, tag: "ADV", tags: ["ADV"] }),
      );
    else if (found)
      result.push(
        joined(span, {
          ...plain,
          measure: found[0],
          lower: found[1],
          key: found[1],
          tag: "NUM",
          tags: ["NUM"],
        }),
      );
    else result.push(word);
    at += length;
  }
  return result;
}
