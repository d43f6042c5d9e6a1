// News of a change is often put in other words than the fact that it changes: "rent is 900", and
// then "I pay 950 now". This rule ignores the verbs, and goes by what the two have in common.
import { targetOf } from "../grammar/aftermath.ts";
import { type Claim, hasHappened, holdsNow, valuesOf } from "../grammar/claim.ts";
import { isCalendar, isNamed } from "../grammar/phrases.ts";
import { is, keyIn, type Word } from "../grammar/word.ts";
import { COMBINABLE, STYLES } from "../knowledge/alternatives.ts";
import { CHANGING, CHOICES } from "../knowledge/events.ts";
import { ATTRIBUTES, FORMER, PEOPLE } from "../knowledge/nouns.ts";
import { ATTITUDES, holdsOneValue, MANY_VALUED } from "../knowledge/relations.ts";
import { RECURRENCES } from "../knowledge/units.ts";
import { type Certainty, least, MAYBE, maybeIf, NO, sureIf } from "./certainty.ts";
import {
  distinguishes,
  heavy,
  isAttribute,
  isPerson,
  isSpeaker,
  isUnknown,
  mentioned,
  missingFrom,
  sameSubject,
} from "./subjects.ts";
import { differenceOf, phraseWith, type Rivals, rivalOptions, rivalQuantities } from "./values.ts";

/** How the words of two claims overlap, apart from their rival values. */
interface Overlap {
  shared: Word[];
  oldOnly: Word[];
  freshOnly: Word[];
}

function overlapOf(old: Claim, fresh: Claim, values: readonly Word[]): Overlap {
  const topic = (claim: Claim): Word[] =>
    heavy([...claim.subject, ...valuesOf(claim)]).filter(
      (word) =>
        !values.includes(word) &&
        !keyIn(word, RECURRENCES) &&
        !(claim.changed && isCalendar(word)) &&
        !is(word, "it", "up", "down", "on"),
    );
  const oldOnly = missingFrom(mentioned(fresh), topic(old));
  return {
    shared: topic(old).filter((word) => !oldOnly.includes(word)),
    oldOnly,
    freshOnly: missingFrom(mentioned(old), topic(fresh)),
  };
}

/** Whether the new claim brings in somebody or something of its own, or the old one is of another. */
function isAboutAnother(old: Claim, fresh: Claim, { oldOnly, freshOnly }: Overlap): boolean {
  const stranger = (claim: Claim, words: Word[]): boolean =>
    words.some(
      (word) => claim.subject.includes(word) && (distinguishes(word) || keyIn(word, PEOPLE)),
    );
  const twoSubjects =
    oldOnly.some((word) => old.subject.includes(word) && !keyIn(word, ATTRIBUTES)) &&
    freshOnly.some((word) => fresh.subject.includes(word) && !keyIn(word, ATTRIBUTES));
  const twoProperties =
    [old, fresh].every(isAttribute) && !mentioned(old).has(fresh.head?.key ?? "");
  const twoScopes = oldOnly.some(distinguishes) && freshOnly.some(distinguishes);
  const somebodyElse = isPerson(fresh) && !isSpeaker(fresh) !== (isPerson(old) && !isSpeaker(old));
  return (
    stranger(fresh, freshOnly) ||
    oldOnly.some((word) => keyIn(word, FORMER)) ||
    twoSubjects ||
    twoProperties ||
    twoScopes ||
    (somebodyElse && stranger(old, oldOnly)) ||
    (isSpeaker(old) && fresh.subject.some(({ name }) => name))
  );
}

function byQuantity(old: Claim, fresh: Claim, { before, after }: Rivals): Certainty {
  const overlap = overlapOf(old, fresh, [before, after]);
  const { shared, oldOnly, freshOnly } = overlap;
  // "Has 2 cats" is not revised by "has 3 dogs now".
  const counts = (claim: Claim, quantity: Word, words: Word[]): boolean =>
    quantity.measure === "number" &&
    phraseWith(claim, quantity).terms.some((word) => words.includes(word));
  if (
    isAboutAnother(old, fresh, overlap) ||
    counts(fresh, after, freshOnly) ||
    (fresh.phrases[0]?.article === "a" && fresh.relation === "have")
  )
    return NO;
  if (isCalendar(after) && hasHappened(fresh) && !targetOf(fresh) && !fresh.corrects) return NO;
  // With nothing in common, only a bare "it's 950 now" can be about the old fact.
  const measured = before.measure === after.measure && before.measure !== "number";
  if (shared.length === 0) {
    const ours = isSpeaker(old) || old.subject.some(({ key }) => key === "user");
    return maybeIf(
      freshOnly.length === 0 &&
        (isUnknown(fresh) || (isSpeaker(fresh) && ours)) &&
        (measured || (isAttribute(old) && after.key.length > 2)),
    );
  }
  if (oldOnly.length > 0 && freshOnly.length > 0)
    return maybeIf(shared.length >= Math.min(oldOnly.length, 2));
  const ownsTopic =
    oldOnly.every((word) => keyIn(word, ATTRIBUTES)) &&
    freshOnly.every((word) => keyIn(word, ATTRIBUTES) || word.tag === "ADV");
  // "Opens at 9" and "closes at 5 now" share their subject and nothing else.
  const twoVerbs =
    old.relation !== fresh.relation &&
    [old, fresh].every(({ relation }) => !["be", "have"].includes(relation));
  const listed = !isCalendar(after) && old.phrases.some(({ item }) => item > 0);
  const label =
    after.measure === "number" &&
    phraseWith(fresh, after).terms[0] !== after &&
    MANY_VALUED.has(fresh.relation);
  return label
    ? NO
    : sureIf(
        ownsTopic &&
          !twoVerbs &&
          !listed &&
          (measured || shared.length > 1 || isAttribute(old)) &&
          !(after.measure === "weekday" && old.relation !== "be"),
      );
}

function byOption(old: Claim, fresh: Claim, rivals: Rivals & { choice: string }): Certainty {
  const overlap = overlapOf(old, fresh, [rivals.before, rivals.after]);
  const chosen =
    old.relation === "prefer" ||
    old.relation === "want" ||
    old.relation === "be" ||
    CHOICES.has(old.relation);
  if (
    !chosen ||
    (COMBINABLE.has(rivals.choice) && old.relation !== "prefer") ||
    isAboutAnother(old, fresh, overlap)
  )
    return NO;
  if (overlap.shared.length === 0 && !sameSubject(old, fresh)) return NO;
  const asksFor = fresh.imperative || ["prefer", "want", "like", "use"].includes(fresh.relation);
  return sureIf(
    STYLES.has(rivals.choice) &&
      asksFor &&
      !overlap.freshOnly.some(distinguishes) &&
      !overlap.oldOnly.some(distinguishes) &&
      old.relation !== "be",
  );
}

/** Another name where the old claim holds the one name that its relation allows. */
function byName(old: Claim, fresh: Claim, gone: readonly Word[], come: readonly Word[]): Certainty {
  const before = old.phrases.find((phrase) =>
    phrase.terms.some((word) => word.name && gone.includes(word)),
  );
  const after = fresh.phrases.find((phrase) =>
    phrase.terms.some((word) => word.name && come.includes(word)),
  );
  if (!before || !after || ATTITUDES.has(old.relation) || ATTITUDES.has(fresh.relation)) return NO;
  const overlap = overlapOf(old, fresh, [...before.terms, ...after.terms]);
  if (
    isAboutAnother(old, fresh, overlap) ||
    (old.relation === fresh.relation && MANY_VALUED.has(old.relation))
  )
    return NO;
  const topical =
    overlap.shared.some(({ name }) => !name || before.slot === after.slot) ||
    overlap.shared.some((word) => !old.subject.includes(word)) ||
    (mentioned(fresh).has(old.relation) && old.relation !== "be");
  const single =
    holdsOneValue(old.relation, before.slot) ||
    isAttribute(old) ||
    old.inverted ||
    !MANY_VALUED.has(old.relation) ||
    !isPerson(old);
  return maybeIf(topical && single && overlap.freshOnly.length <= overlap.shared.length);
}

/** "We changed accountants": something is said to have changed, with no word of how. */
function byAnnouncement(old: Claim, fresh: Claim): Certainty {
  const [object] = fresh.phrases;
  const what = heavy(object?.slot === "" ? object.terms : object ? [] : fresh.subject);
  const announced =
    CHANGING.has(fresh.relation) && hasHappened(fresh) && what.length > 0 && !isNamed(object);
  const ofOld =
    missingFrom(mentioned(old), what).length === 0 && what.some(({ key }) => key === old.head?.key);
  return maybeIf(
    announced &&
      ofOld &&
      old.relation === "be" &&
      missingFrom(mentioned(fresh), heavy(old.subject)).every(
        (word) => !distinguishes(word) && !keyIn(word, PEOPLE),
      ),
  );
}

export function revision(old: Claim, claim: Claim): Certainty {
  const shifted = hasHappened(claim) && targetOf(claim) !== undefined;
  const current = holdsNow(old) && (holdsNow(claim) || shifted);
  if (
    old.negated ||
    claim.negated ||
    claim.additive ||
    (old.inverted !== claim.inverted && claim.inverted && !isAttribute(old))
  )
    return NO;
  if (!(current || claim.corrects) || !(claim.changed || shifted))
    return holdsNow(old) ? byAnnouncement(old, claim) : NO;

  const fresh = { ...claim, changed: true };
  const difference = differenceOf(old, fresh);
  const [quantities] = rivalQuantities(difference, true);
  const options = rivalOptions(difference);
  const verdict = quantities
    ? byQuantity(old, fresh, quantities)
    : options
      ? byOption(old, fresh, options)
      : byName(old, fresh, difference.gone, difference.come);
  // Where another rule knows the verb, it has the last word on what is retired.
  const known =
    shifted ||
    (old.relation === fresh.relation &&
      sameSubject(old, fresh) > NO &&
      old.relation !== "be" &&
      !options);
  return (known || !current ? least(verdict, MAYBE) : verdict) || byAnnouncement(old, claim);
}
