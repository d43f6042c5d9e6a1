// Whether two values are answers to the same question, and whether they are given in the same scope.
import type { Claim } from "../grammar/claim.ts";
import { isCalendar, type Phrase } from "../grammar/phrases.ts";
import type { Word } from "../grammar/word.ts";
import { OPTIONS } from "../knowledge/alternatives.ts";
import { DISTINGUISHING, PLACE_SIZES } from "../knowledge/nouns.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { type Certainty, MAYBE, NO, SURE, sureIf } from "./certainty.ts";
import { mentioned, missingFrom, weighty } from "./subjects.ts";

/** Whether two quantities could be one, told with more or less precision. */
export function agree(a: Word, b: Word): boolean {
  if (a.key === b.key) return true;
  if (a.measure === "date" && b.measure === "date") {
    const [one, other] = [a.key.split("-"), b.key.split("-")];
    return one.every((part, at) => !part || !other[at] || part === other[at]);
  }
  // "At 7" may be seven in the evening.
  const onClock = ({ key }: Word): string =>
    key.replace(/^\d+/, (hour) => String(Number(hour) % 12));
  if (a.measure === "time" && b.measure === "time")
    return (
      onClock(a) === onClock(b) &&
      [a, b].some(({ text }) => /^(?:\w+|[1-9]:\d\d)$/.test(text) && !/\dam|\dpm/i.test(text))
    );
  const bare = a.measure === "number" ? a : b.measure === "number" ? b : undefined;
  const digits = (word: Word): string | undefined =>
    /\d[\d,.]*/.exec(word.text)?.[0].replaceAll(",", "");
  const other = bare === a ? b : a;
  if (!bare) return false;
  if (other.measure !== "number")
    return bare.key === digits(other) || Number(bare.key) === Number.parseFloat(other.key);
  // Version 3.2 is a version 3.
  return (
    [
      [a, b],
      [b, a],
    ].some(
      ([long, short]) => long?.key.startsWith(`${short?.key}.`) && /^v|\.\d+\./.test(long.text),
    ) ||
    (a.key.length < 15 &&
      Number(a.key) === Number(b.key) &&
      a.key.includes(".") !== b.key.includes("."))
  );
}

/** How surely two quantities measure the same thing, and differ. */
export function clash(a: Word, b: Word, changed: boolean): Certainty {
  if (!a.measure || !b.measure || agree(a, b)) return NO;
  if (a.measure === b.measure)
    return sureIf(changed || a.key.split(" ")[1] === b.key.split(" ")[1]);
  const days = [a, b].every((word) => isCalendar(word) || word.measure === "rank");
  const bare =
    [a, b].some(({ measure }) => measure === "number") &&
    ![a, b].some(({ measure }) => measure === "weekday");
  return (days || bare) && changed ? SURE : NO;
}

/** What each of two claims says that the other does not. */
export interface Difference {
  gone: Word[];
  come: Word[];
}

export function differenceOf(old: Claim, fresh: Claim): Difference {
  const only = (claim: Claim, other: Claim): Word[] => {
    const theirs = other.phrases.flatMap(({ terms }) => terms.filter(({ measure }) => measure));
    const terms = missingFrom(
      mentioned(other),
      claim.phrases.flatMap(({ terms }) => terms),
    );
    return terms
      .filter((word) => word.key !== "user" || claim.phrases[0]?.terms.length === 1)
      .filter((word) => !word.measure || !theirs.some((each) => agree(word, each)));
  };
  return { gone: only(old, fresh), come: only(fresh, old) };
}

export function phraseWith(claim: Claim, word: Word): Phrase {
  return claim.phrases.find(({ terms }) => terms.includes(word)) as Phrase;
}

/** The choices that a word is an option of. */
export function optionsOf({ key }: Word): string[] {
  return (OPTIONS.get(key) ?? []).map(([choice]) => choice);
}

/** The first two words that are options of one choice, and that choice. */
export function optionsIn({ gone, come }: Difference): [Word, Word, string] | undefined {
  for (const a of gone) {
    for (const b of come) {
      const choice = choiceBetween(OPTIONS, a.key, b.key);
      if (choice) return [a, b, choice];
    }
  }
  return undefined;
}

function limitsScope(phrase: Phrase, words: readonly Word[]): boolean {
  if (/^(?:while|if|unless|during|except|before|after|whenever)$/.test(phrase.slot)) return true;
  return words.some(
    ({ key, measure, name }) =>
      DISTINGUISHING.has(key) ||
      measure === "weekday" ||
      (name && /^(?:for|in|on)$/.test(phrase.slot)),
  );
}

/**
 * What is left of a contradiction once the other differences are weighed. "5 on weekdays" and "8 on
 * Sundays" can both be true, and so can "5" and "8 in production".
 */
export function sameScope(old: Claim, fresh: Claim, contested: readonly Word[]): Certainty {
  const { gone, come } = differenceOf(old, fresh);
  const rest = (claim: Claim, words: Word[]): Word[] =>
    words.filter(
      (word) =>
        !contested.includes(word) &&
        !(claim.changed && isCalendar(word) && (claim.implied || word.measure === "date")),
    );
  const [oldRest, freshRest] = [rest(old, gone), rest(fresh, come)];
  const limited = (claim: Claim, words: Word[]): boolean =>
    claim.phrases.some((phrase) => {
      const own = phrase.terms.filter((word) => words.includes(word));
      return own.length > 0 && limitsScope(phrase, own);
    });
  const [oldLimited, freshLimited] = [limited(old, oldRest), limited(fresh, freshRest)];
  if (oldRest.length > 0 && freshRest.length > 0) {
    const parallel = oldRest.some((a) =>
      freshRest.some((b) => phraseWith(old, a).slot === phraseWith(fresh, b).slot),
    );
    if (!fresh.changed || (oldLimited && freshLimited)) return NO;
    return sureIf(!parallel && !oldLimited && !freshLimited);
  }
  if (freshLimited) return fresh.changed ? MAYBE : NO;
  // The rest of a list would be lost with the one item that changed.
  const items = new Set(
    contested.filter((word) => gone.includes(word)).map((word) => phraseWith(old, word).item),
  );
  if (oldLimited || oldRest.some((word) => !items.has(phraseWith(old, word).item))) return MAYBE;
  return freshRest.length > 0 ? sureIf(fresh.changed) : SURE;
}

let countries: Set<string> | undefined;

/** The runtime knows every country's English name, and the world's regions. */
function isCountry(name: string): boolean {
  if (!countries) {
    const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
    countries = new Set(
      letters.flatMap((a) => letters.flatMap((b) => names.of(a + b)?.toLowerCase() ?? [])),
    );
  }
  return countries.has(name);
}

const SIZES = [
  "continent",
  "country",
  "province",
  "town",
  "district",
  "street",
  "building",
  "room",
];

/** How large a place is, from 0 for a continent. One lives in a town and in its country at once. */
export function sizeOf({ terms }: Phrase): number {
  const names = weighty(terms);
  const sizes = names.flatMap(
    ({ lower, key }) => PLACE_SIZES.get(lower) ?? PLACE_SIZES.get(key) ?? [],
  );
  const country = isCountry(
    names
      .filter(({ name }) => name)
      .map(({ lower }) => lower)
      .join(" "),
  );
  // "Austin, Texas" is a town.
  const town =
    names.length > 1 &&
    names[0]?.name &&
    sizes[0] === "province" &&
    !PLACE_SIZES.has(names[0].lower) &&
    !/^(?:new|north|south|west|british)$/.test(names[0].lower);
  return SIZES.indexOf(country ? "country" : town ? "town" : (sizes[0] ?? "town"));
}
