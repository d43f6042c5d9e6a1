// The last resort. Something that the old claim speaks of is said to have ended or changed, in a
// way that no other rule can follow. That is never enough to retire a fact, only to question it.

import { type Claim, hasHappened, holdsNow, objectOf, valuesOf } from "../grammar/claim.ts";
import { isDating } from "../grammar/event.ts";
import { inSlot, isNamed } from "../grammar/phrases.ts";
import { is, keyIn, type Word } from "../grammar/word.ts";
import { STATES, UNSETTLED } from "../knowledge/alternatives.ts";
import {
  CHANGING,
  ENDINGS,
  EXPIRING,
  FINAL_EVENTS,
  JOBS,
  SHIFTS,
  TURNING_WORDS,
} from "../knowledge/events.ts";
import { FORMS, LIGHT_NOUNS, PEOPLE } from "../knowledge/nouns.ts";
import { ATTITUDES, ORIGINS, TASTES } from "../knowledge/relations.ts";
import { type Certainty, maybeIf, NO } from "./certainty.ts";
import { type Overlap, overlapOf } from "./overlap.ts";
import {
  distinguishes,
  heavy,
  isPerson,
  isUnknown,
  keysOf,
  mentioned,
  missingFrom,
  sameSubject,
} from "./subjects.ts";

interface Pair extends Overlap {
  old: Claim;
  fresh: Claim;
}

/** The nouns that a claim turns on, as against those that only describe them. */
function headsOf(claim: Claim): Word[] {
  const groups = [{ head: claim.head, terms: claim.subject }, ...claim.phrases];
  // "The Zed contract" is near enough to "Zed", but "Ann's dog" is not Ann.
  const isEmpty = (word: Word | undefined): boolean =>
    [JOBS, FORMS, LIGHT_NOUNS].some((table) => keyIn(word, table)) || word?.doing === true;
  return groups.flatMap(({ head, terms }) => (isEmpty(head) ? terms : (head ?? [])));
}

function tellsOfEnd(claim: Claim): boolean {
  if (claim.negated) return holdsNow(claim) && (claim.changed || claim.tense === "done");
  const ends = [ENDINGS, FINAL_EVENTS, EXPIRING].some((table) => table.has(claim.relation));
  if (ends && hasHappened(claim)) return objectOf(claim)?.article !== "a";
  const turning = valuesOf(claim).some((word) => keyIn(word, TURNING_WORDS) && !word.name);
  const parted = claim.phrases.some(
    (phrase) => inSlot(phrase, "off", "over", "from") && !isDating(phrase),
  );
  return (
    (turning && (holdsNow(claim) || hasHappened(claim))) ||
    (parted && (claim.relation === "be" ? claim.changed : claim.passive && hasHappened(claim)))
  );
}

function tellsOfChange(claim: Claim): boolean {
  const turns =
    [SHIFTS, CHANGING, STATES].some((table) => table.has(claim.relation)) && hasHappened(claim);
  const renewed = valuesOf(claim).some((word) => is(word, "new", "different") && !word.name);
  return (
    turns ||
    renewed ||
    tellsOfEnd(claim) ||
    (claim.changed && (holdsNow(claim) || claim.corrects === true))
  );
}

/** "Wears glasses", and "doesn't need glasses any more". */
function valueHasEnded({ old, fresh, freshOnly }: Pair): boolean {
  const values = keysOf(old.phrases.slice(0, 2).flatMap(({ terms }) => heavy(terms)));
  // In "left the laptop at Zed", it is the laptop that is left.
  const object = fresh.relation === "be" ? undefined : objectOf(fresh);
  const heads =
    object && !valuesOf(fresh).some(({ key }) => key === "stop")
      ? headsOf({ ...fresh, phrases: [object] })
      : headsOf(fresh);
  const itself =
    object?.head?.key === old.head?.key &&
    object !== undefined &&
    !isPerson(old) &&
    !hasHappened(fresh);
  const hit = itself || heads.some(({ key }) => values.has(key) || key === old.relation);
  const feels = ATTITUDES.has(old.relation);
  // To have sold a thing is not to dislike it, and to dislike it is not to have sold it.
  const unrelated = feels
    ? !TASTES.has(old.relation) || hasHappened(fresh)
    : TASTES.has(fresh.relation);
  const narrowed = fresh.negated && freshOnly.length > 0;
  return hit && tellsOfEnd(fresh) && !unrelated && !narrowed && freshOnly.length <= 2;
}

/** "The refund is pending", and then anything at all happens to the refund. */
function stateHasPassed({ old, fresh, shared, oldOnly }: Pair): boolean {
  const state = old.relation === "be" ? old.phrases[0]?.head?.key : old.relation;
  const passing = UNSETTLED.has(state ?? "") || old.progressive;
  const news = hasHappened(fresh) ? fresh.relation !== "be" : fresh.changed && holdsNow(fresh);
  const standing = STATES.has(state ?? "") && !hasHappened(fresh) && fresh.relation === "be";
  const befallen =
    !objectOf(fresh) || fresh.relation === "be" || objectOf(fresh)?.head?.key === old.head?.key;
  const aboutIt =
    headsOf(fresh).some(({ key }) => key === old.head?.key) &&
    !oldOnly.some((word) => old.subject.includes(word) && distinguishes(word));
  const expires = EXPIRING.has(fresh.relation) && hasHappened(fresh) && !objectOf(fresh);
  return (
    (passing || standing || expires) &&
    news &&
    befallen &&
    aboutIt &&
    shared.length > 0 &&
    !isPerson(old) &&
    state !== fresh.relation
  );
}

/** "The warden is Ann", and news about the warden that names Cy, or says that there is a new one. */
function roleHasPassed({ old, fresh, oldOnly, freshOnly }: Pair): boolean {
  const role = heavy(old.subject);
  if (
    old.relation !== "be" ||
    !old.head ||
    old.head.name ||
    role.length === 0 ||
    (keyIn(old.head, PEOPLE) && !isNamed(old.phrases[0]))
  )
    return false;
  const mentionsRole =
    (headsOf(fresh).some(({ key }) => key === old.head?.key) || fresh.relation === old.head.key) &&
    !oldOnly.some((word) => role.includes(word) && distinguishes(word));
  const successor =
    isNamed(old.phrases[0]) &&
    freshOnly.some(({ name }) => name) &&
    (fresh.changed || (hasHappened(fresh) && fresh.phrases.some(({ slot }) => slot === "to")));
  const renewed = fresh.phrases.some(
    ({ head, terms }) =>
      head?.key === old.head?.key && terms.some((word) => is(word, "new", "different")),
  );
  const changed = CHANGING.has(fresh.relation) && hasHappened(fresh) && freshOnly.length === 0;
  return mentionsRole && !fresh.negated && (successor || renewed || changed);
}

/** News of some change, in most of the old claim's own words. */
function isEchoed({ old, fresh, shared, oldOnly, freshOnly }: Pair): boolean {
  const sameVerb = !["be", "have"].includes(old.relation) && mentioned(fresh).has(old.relation);
  // A name of several words, such as the subject's, is still one thing in common.
  const things =
    shared.filter(({ name }) => !name).length +
    Number(shared.some(({ name }) => name)) +
    Number(sameVerb);
  const beyondSubject = sameVerb || shared.some((word) => !old.subject.includes(word));
  const addsDetail =
    oldOnly.length === 0 && !fresh.negated && holdsNow(fresh) && !hasHappened(fresh);
  return (
    tellsOfChange(fresh) &&
    things >= 2 &&
    beyondSubject &&
    !addsDetail &&
    Math.max(oldOnly.length, freshOnly.length) <= things
  );
}

export function suspicion(old: Claim, fresh: Claim): Certainty {
  const standing = holdsNow(old) || (fresh.corrects && ORIGINS.has(old.relation));
  if (!standing || old.negated || old.implied || isUnknown(old)) return NO;
  if (
    fresh.implied ||
    fresh.turned ||
    fresh.agentless ||
    fresh.inverted ||
    fresh.additive ||
    fresh.modal === "must"
  )
    return NO;
  // With the same subject and verb, the other rules have understood both.
  if (old.relation === fresh.relation && old.relation !== "be" && sameSubject(old, fresh))
    return NO;
  const successor =
    old.relation === "be" &&
    fresh.changed &&
    missingFrom(mentioned(fresh), heavy(old.subject)).length === 0;
  const overlap = overlapOf(old, fresh, successor && fresh.head?.name ? fresh.subject : []);
  if (!overlap) return NO;
  const pair = {
    old,
    fresh,
    ...overlap,
    freshOnly: successor
      ? [...overlap.freshOnly, ...missingFrom(mentioned(old), fresh.subject)]
      : overlap.freshOnly,
  };
  return maybeIf(
    [valueHasEnded, stateHasPassed, roleHasPassed, isEchoed].some((test) => test(pair)),
  );
}
