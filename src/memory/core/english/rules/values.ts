// What two claims say differently, and whether the differences are answers to one question.
import { type Claim, valuesOf } from "../grammar/claim.ts";
import { isCalendar, type Phrase } from "../grammar/phrases.ts";
import type { Word } from "../grammar/word.ts";
import { OPTIONS } from "../knowledge/alternatives.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { type Certainty, NO, SURE, sureIf } from "./certainty.ts";
import { mentioned, missingFrom } from "./subjects.ts";

function sameDate(a: Word, b: Word): boolean {
  const [one, other] = [a.key.split("-"), b.key.split("-")];
  return one.slice(0, 3).every((part, at) => !part || !other[at] || part === other[at]);
}

/** What says which half of the day a time is in, the 24-hour clock included. */
const HALF_OF_DAY = /[\d ][ap]\.?m|noon|mid|morning|evening|^(?:0\d|1[3-9]|2\d)/i;

/** "At 7" may be seven in the evening. */
function sameTime(a: Word, b: Word): boolean {
  const onClock = ({ key }: Word): string =>
    key.replace(/^\d+/, (hour) => String(Number(hour) % 12));
  return onClock(a) === onClock(b) && [a, b].some(({ text }) => !HALF_OF_DAY.test(text));
}

/** 5 is 5.0 and "5 kg", and version 3.2.1 is a version 3. */
function sameNumber(bare: Word, other: Word): boolean {
  if (other.measure !== "number")
    return bare.key === /\d[\d,.]*/.exec(other.text)?.[0].replaceAll(",", "");
  if (other.key.startsWith(`${bare.key}.`)) return /^v|\.\d+\.|\.0+$/.test(other.text);
  return false;
}

/** Whether two words could be one value, told with more or less precision. */
function agree(a: Word, b: Word): boolean {
  if (a.key === b.key) return true;
  if (!a.measure || !b.measure) return false;
  if (a.measure === b.measure && a.measure === "date") return sameDate(a, b);
  if (a.measure === b.measure && a.measure === "time") return sameTime(a, b);
  return (
    (a.measure === "number" && sameNumber(a, b)) || (b.measure === "number" && sameNumber(b, a))
  );
}

export function includes(words: readonly Word[], word: Word): boolean {
  return words.some((each) => agree(each, word));
}

/** How surely two quantities measure the same thing, and differ. */
export function clash(a: Word, b: Word, changed: boolean): Certainty {
  if (!a.measure || !b.measure || agree(a, b)) return NO;
  // 5 km may be 3.1 miles.
  if (a.measure === b.measure)
    return sureIf(changed || a.key.split(" ")[1] === b.key.split(" ")[1]);
  const days = [a, b].every((word) => isCalendar(word) || word.measure === "rank");
  const unitLeftOut =
    [a, b].some(({ measure }) => measure === "number") &&
    ![a, b].some((word) => isCalendar(word) || word.measure === "rank");
  return changed && (days || unitLeftOut) ? SURE : NO;
}

/** What each of two claims says that the other does not. */
export interface Difference {
  removed: Word[];
  added: Word[];
}

export function differenceOf(old: Claim, fresh: Claim): Difference {
  const onlyIn = (claim: Claim, other: Claim): Word[] =>
    missingFrom(mentioned(other), valuesOf(claim)).filter(
      (word) => !(word.key === "user" && word.owner) && !includes(valuesOf(other), word),
    );
  return { removed: onlyIn(old, fresh), added: onlyIn(fresh, old) };
}

export function phraseWith(claim: Claim, word: Word): Phrase {
  return claim.phrases.find(({ terms }) => terms.includes(word)) as Phrase;
}

/** Two words that cannot both be the value. */
export interface Rivals {
  before: Word;
  after: Word;
}

/** Every pair of quantities that clash, those of one measure first. */
export function rivalQuantities({ removed, added }: Difference, changed: boolean): Rivals[] {
  const pairs = removed.flatMap((before) =>
    added.filter((after) => clash(before, after, changed)).map((after) => ({ before, after })),
  );
  const alike = pairs.filter(({ before, after }) => before.measure === after.measure);
  return alike.length > 0 ? alike : pairs;
}

/** The first two words that are options of one choice. */
export function rivalOptions({
  removed,
  added,
}: Difference): (Rivals & { choice: string }) | undefined {
  for (const before of removed) {
    for (const after of added) {
      const choice = choiceBetween(OPTIONS, before.key, after.key);
      if (choice) return { before, after, choice };
    }
  }
  return undefined;
}

/** The choices that a word is an option of. */
export function choicesOf({ key }: Word): string[] {
  return (OPTIONS.get(key) ?? []).map(([choice]) => choice);
}
