// Dates and times of day, however they are spelled.
import { MONTHS, NUMBERS, ORDINALS, WEEKDAYS } from "../knowledge/units.ts";
import type { Ahead, Found } from "./amounts.ts";
import { is, isPreposition, type Word } from "./word.ts";

function monthOf(word = ""): number {
  const spelled = (month: string): boolean => [month, month.slice(0, 3)].includes(word);
  return word === "sept" ? 9 : MONTHS.findIndex((month) => spelled(month.toLowerCase())) + 1;
}

export function ordinalAt([first = "", second = ""]: Ahead):
  | [value: number, length: number]
  | undefined {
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
export function dateAt(ahead: Ahead, word: Word, before?: Word): Found | undefined {
  const iso = /^(\d{4})[-/](\d\d)[-/](\d\d)$/.exec(word.lower);
  if (iso) return ["date", iso.slice(1).map(Number).join("-"), 1];
  const weekday = WEEKDAYS.find(
    (day) =>
      [day, `${day}s`].includes(word.lower) ||
      (/^\p{Lu}/u.test(word.text) &&
        word.lower.length > 2 &&
        // "Sun" and "Wed" are other words too, unlike "Tues" and "Thurs".
        (isPreposition(before) || word.lower.length > 3) &&
        day.startsWith(word.lower.replace(/^weds$/, "wed"))),
  );
  if (weekday) return ["weekday", weekday, 1];
  const dated =
    isPreposition(before) || is(before, "is", "last", "next", "this", "early", "late", "due");
  if (
    /^(?:1[5-9]|20)\d\d$/.test(word.lower) &&
    is(before, "in", "since", "from", "until", "before", "after", "during") &&
    !(is(before, "from") && ahead[1] === "to")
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

function clockAt([first = "", second = ""]: Ahead, before?: Word, after?: Word): Found | undefined {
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

const PAST_THE_HOUR = new Map(
  Object.entries({ "half past": 30, "quarter past": 15, "quarter to": -15 }),
);

/** With its "half past" before it, and its "in the evening" after. */
export function timeAt(ahead: Ahead, before?: Word, after?: Word): Found | undefined {
  const offset = PAST_THE_HOUR.get(ahead.slice(0, 2).join(" "));
  const hour = Number(NUMBERS.get(ahead[2] ?? "") ?? ahead[2]);
  const spelled = offset !== undefined && hour >= 1 && hour <= 12;
  const [, key, length = 0] = spelled
    ? ["time", `${offset < 0 ? hour - 1 || 12 : hour}:${(offset + 60) % 60}`, 3]
    : (clockAt(ahead, before, after) ?? []);
  if (key === undefined) return undefined;
  const [, half] =
    /^in the (morning|afternoon|evening)$/.exec(ahead.slice(length, length + 3).join(" ")) ?? [];
  if (!half) return ["time", key, length];
  const later = half === "morning" ? 0 : 12;
  return ["time", key.replace(/^\d+/, (hours) => String((Number(hours) % 12) + later)), length + 3];
}
