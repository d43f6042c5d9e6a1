// "5 on weekdays" and "8 on Sundays" can both be true, and so can "5" and "8 in production".
import type { Claim } from "../grammar/claim.ts";
import { isIncidental } from "../grammar/event.ts";
import { inSlot, isCalendar } from "../grammar/phrases.ts";
import { keyIn, type Word } from "../grammar/word.ts";
import { SIDES } from "../knowledge/alternatives.ts";
import { DISTINGUISHING } from "../knowledge/nouns.ts";
import { TASTES } from "../knowledge/relations.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { type Certainty, MAYBE, maybeIf, NO, sureIf } from "./certainty.ts";
import { differenceOf, phraseWith } from "./values.ts";

function limits(claim: Claim, word: Word): boolean {
  const phrase = phraseWith(claim, word);
  // A preference is for what it says it is for.
  if (TASTES.has(claim.relation) && inSlot(phrase, "for", "with") && phrase !== claim.phrases[0])
    return true;
  if (inSlot(phrase, "while", "if", "unless", "during", "except", "before", "after", "whenever"))
    return true;
  return (
    keyIn(word, DISTINGUISHING) ||
    word.measure === "weekday" ||
    (word.name && inSlot(phrase, "for", "in", "on"))
  );
}

/** In news of a change, a date says when it happened, and "for work" why. */
function explains(claim: Claim, word: Word): boolean {
  if (!claim.changed) return false;
  if (claim.implied && isIncidental(claim, phraseWith(claim, word))) return true;
  return isCalendar(word) && (claim.implied === true || word.measure === "date");
}

/** "Before lunch" and "after lunch" have the same words, and nothing else in common. */
function areOnTwoSides(old: Claim, fresh: Claim): boolean {
  const [before, after] = [old.phrases.slice(1), fresh.phrases.slice(1)];
  return before.some((a) =>
    after.some((b) => a.head?.key === b.head?.key && choiceBetween(SIDES, a.slot, b.slot)),
  );
}

/** How sure a contradiction can be, given how the claims differ apart from the `contested` words. */
export function sameScope(old: Claim, fresh: Claim, contested: readonly Word[]): Certainty {
  if (!fresh.changed && areOnTwoSides(old, fresh)) return NO;
  const { removed, added } = differenceOf(old, fresh);
  const restOf = (claim: Claim, words: Word[]): Word[] =>
    words.filter((word) => !contested.includes(word) && !explains(claim, word));
  const [oldRest, freshRest] = [restOf(old, removed), restOf(fresh, added)];
  const oldLimited = oldRest.some((word) => limits(old, word));
  const freshLimited = freshRest.some((word) => limits(fresh, word));
  // The rest of a list would be lost with the one item that changed.
  const items = removed
    .filter((word) => contested.includes(word))
    .map((word) => phraseWith(old, word).item);
  const listed =
    items.length > 0 && oldRest.some((word) => !items.includes(phraseWith(old, word).item));

  if (oldRest.length > 0 && freshRest.length > 0) {
    if (!fresh.changed || (oldLimited && freshLimited)) return NO;
    const parallel = oldRest.some((a) =>
      freshRest.some((b) => phraseWith(old, a).slot === phraseWith(fresh, b).slot),
    );
    // "900 for rent" and "60 for gas" are amounts of two things.
    if (parallel && contested.some(({ measure }) => measure)) return NO;
    return sureIf(!parallel && !oldLimited && !freshLimited && !listed);
  }
  if (freshLimited) return maybeIf(fresh.changed);
  if (oldLimited || listed) return MAYBE;
  return sureIf(fresh.changed || oldRest.length + freshRest.length === 0);
}
