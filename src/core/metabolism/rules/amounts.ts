// "The draft is 90 pages long", and "the editor has cut the draft down to 70 pages".
import { hasHappened } from "../grammar/claim.ts";
import { isCalendar, isMoment } from "../grammar/phrases.ts";
import { is, keyIn, type Word } from "../grammar/word.ts";
import { DIMENSIONS, LEVELS, MEASURING, QUANTITIES } from "../knowledge/changes.ts";
import { ATTRIBUTES, PEOPLE } from "../knowledge/nouns.ts";
import { RECURRENCES } from "../knowledge/units.ts";
import {
  carries,
  inSubject,
  isAgent,
  isBare,
  type Match,
  reachesLevel,
  sameAgent,
  verbOf,
} from "./match.ts";
import { distinguishes } from "./subjects.ts";
import { clash, type Rivals } from "./values.ts";

/** An amount seldom changes by more than this, so one that is further off is of something else. */
const LIKELY_FACTOR = 3;

function areClose({ before, after }: Rivals): boolean {
  const [a, b] = [Number.parseFloat(before.key), Number.parseFloat(after.key)];
  return !isMoment(after) && Math.max(a, b) <= LIKELY_FACTOR * Math.min(a, b);
}

/** The one amount that the old clause gives, and the one that takes its place. */
function rivalsIn(match: Match): (Rivals & { targeted: boolean }) | undefined {
  const { old, fresh, lacking, extra, turns, changed } = match;
  const { words, claim } = fresh;
  const follows = (word: Word, slot: string): boolean => is(words[words.indexOf(word) - 1], slot);
  const amounts = extra.filter(({ measure }) => measure);
  const after = amounts.find((word) => follows(word, "to")) ?? amounts[0];
  const [before, ...others] = lacking.filter(({ measure }) => measure);
  if (!after || !before || others.length > 0 || inSubject(old, before)) return undefined;
  const unlike = before.measure !== after.measure && ![before, after].every(isCalendar);
  const recurring = before.measure === "weekday" && old.claim?.relation !== "be";
  if (unlike || recurring || !clash(before, after, true)) return undefined;

  const targeted = follows(after, "to");
  const happened = claim !== undefined && hasHappened(claim);
  // After an event, an amount may be the step and not the level: "rose by 5", "lost 5 kg".
  const level = targeted
    ? turns.length > 0 || reachesLevel(fresh) || (changed && amounts.length === 1)
    : changed &&
      amounts.length === 1 &&
      (!happened || LEVELS.has(claim.relation) || match.corrects);
  const another = !targeted && claim?.phrases[0]?.article === "a";
  // To extend a thing moves its end, and "starts at 9" tells of its start.
  const otherEnd =
    isMoment(before) && claim?.relation === "extend" && old.claim?.relation === "start";
  return level && !another && !otherEnd ? { before, after, targeted } : undefined;
}

/** Whether two words say what is counted or measured, and say the same: "staff" and "headcount". */
function measureTheSame(a: Word, b: Word): boolean {
  const compound = (long: Word, short: Word): boolean =>
    short.key.length > 3 && long.lower.replace(/s$/, "").endsWith(short.key);
  const quantity = QUANTITIES.get(a.key);
  return (quantity && quantity === QUANTITIES.get(b.key)) || compound(a, b) || compound(b, a);
}

export function hasOtherAmount(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, negated } = match;
  const rivals = negated ? undefined : rivalsIn(match);
  if (!rivals || !sameAgent(match)) return false;
  if ([lacking, extra].every((words) => words.some((word) => keyIn(word, DIMENSIONS))))
    return false;
  const { before, targeted } = rivals;
  const close = areClose(rivals);
  const paired = (word: Word, others: readonly Word[]): boolean =>
    others.some((other) => measureTheSame(word, other));
  const plain = (word: Word): boolean =>
    word.measure !== undefined ||
    MEASURING.has(verbOf(word)) ||
    keyIn(word, MEASURING) ||
    keyIn(word, DIMENSIONS);
  const leftOut = (word: Word): boolean =>
    verbOf(word) === old.claim?.relation ||
    (targeted && keyIn(word, RECURRENCES)) ||
    paired(word, fresh.terms) ||
    // "The list price of the van", and then just "the van".
    (close &&
      targeted &&
      shared.length > 0 &&
      !distinguishes(word) &&
      !keyIn(word, PEOPLE) &&
      extra.every((each) => each.tag !== "NOUN" || inSubject(fresh, each)) &&
      keyIn(old.claim?.head, QUANTITIES) &&
      inSubject(old, word));
  const added = (word: Word): boolean =>
    (verbOf(word) === fresh.claim?.relation && targeted) ||
    isBare(match, word) ||
    (carries(word) && !isMoment(before) && close && shared.length > 1) ||
    paired(word, old.terms) ||
    (targeted && isAgent(match, word));
  // With only its subject in common, a bare number could be of anything.
  const telling =
    shared.some((word) => !inSubject(old, word) || keyIn(word, ATTRIBUTES)) ||
    (before.measure === "mass" && old.claim?.relation === "weigh") ||
    (shared.length > 0 &&
      (isMoment(before)
        ? old.claim?.relation === "be" || targeted
        : before.measure !== "number" ||
          (close && (targeted || lacking.some((word) => paired(word, extra))))));
  return (
    telling &&
    lacking.every((word) => plain(word) || leftOut(word)) &&
    extra.every((word) => plain(word) || added(word))
  );
}
