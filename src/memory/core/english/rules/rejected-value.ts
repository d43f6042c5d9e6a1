// A new claim that names the value it does away with: "Y, not X", "Y replaced X", "from X to Y".
import { type Claim, hasHappened, isList, objectOf, phraseIn, valuesOf } from "../grammar/claim.ts";
import { inSlot, isNamed, termsOf } from "../grammar/phrases.ts";
import { isPreposition, keyIn, type Word } from "../grammar/word.ts";
import { CHANGING_FOR_ANOTHER, CHOICES, ENDINGS, REPLACING, SHIFTED } from "../knowledge/events.ts";
import { OFFICES, ONE_AT_A_TIME } from "../knowledge/nouns.ts";
import { ATTITUDES, HOUSING, MUTUAL, TASTES } from "../knowledge/relations.ts";
import { type Certainty, least, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { plainRelation } from "./different-value.ts";
import { sameScope } from "./scope.ts";
import {
  contentWordsOrAll,
  isPerson,
  isSpeaker,
  keysOf,
  mentioned,
  missingFrom,
  sameSubject,
} from "./subjects.ts";
import { includes, phraseWith } from "./values.ts";

/** The words that tell the rejected value from the new one, if the old claim holds them. */
function rejectedIn(old: Claim, fresh: Claim): Word[] {
  const distinctive = missingFrom(keysOf(valuesOf(fresh)), contentWordsOrAll(fresh.rejected));
  const held = distinctive.filter(
    (word) => includes(valuesOf(old), word) || (word.doing && word.key === old.relation),
  );
  // In "instead of taking the train", the verb is only a way to bring in the train.
  const isHeld = (word: Word): boolean => word.doing || held.includes(word) || isPreposition(word);
  return distinctive.every(isHeld) ? held : [];
}

export function rejectedValue(old: Claim, fresh: Claim): Certainty {
  const held = old.negated || fresh.negated ? [] : rejectedIn(old, fresh);
  if (held.length === 0) return NO;
  // "Prefers tea to coffee" contradicts neither "likes coffee" nor "prefers coffee to beer".
  if (fresh.relation === "prefer" && !fresh.implied && !["prefer", "want"].includes(old.relation))
    return NO;
  if (old.rejected.length > 0 && !old.rejected.some((word) => includes(valuesOf(fresh), word)))
    return maybeIf(fresh.changed);

  const ofSomebodyElse = old.head?.key !== fresh.head?.key && isPerson(old);
  // With no subject or a bare one, the rejected value has to say what is meant.
  const vague =
    fresh.subject.length === 0 ||
    (fresh.subject.length === 1 && mentioned(old).has(fresh.head?.key ?? "") && !ofSomebodyElse);
  const distinctive =
    held.some(({ name, measure }) => name || measure) || mentioned(fresh).has(old.relation);
  const exact = held.every(
    (word) =>
      keysOf(valuesOf(old)).has(word.key) &&
      (word.measure !== "number" || old.relation === fresh.relation),
  );
  const subject = most(sameSubject(old, fresh), vague && exact ? sureIf(distinctive) : NO);
  const related =
    plainRelation(old) === plainRelation(fresh) ||
    (TASTES.has(old.relation) && TASTES.has(fresh.relation)) ||
    vague;
  if (!related && ATTITUDES.has(old.relation) !== ATTITUDES.has(fresh.relation)) return NO;

  const rejected = valuesOf(old).filter((word) => includes(held, word));
  const slots = rejected.map((word) => phraseWith(old, word).slot);
  const contested = [
    ...rejected,
    ...termsOf(fresh.phrases.filter(({ slot }, at) => at === 0 || slots.includes(slot))),
  ];
  const sameTime = (old.tense === "past") === (fresh.tense === "past");
  const certain =
    (related || (fresh.changed && CHOICES.has(old.relation))) &&
    sameTime &&
    !isList(old) &&
    !(vague && ATTITUDES.has(old.relation) && !distinctive && !fresh.implied);
  return least(subject, sureIf(certain), sameScope(old, { ...fresh, changed: true }, contested));
}

/** The person or thing that was replaced. */
function replacedIn(claim: Claim): Word[] {
  if (claim.relation === "take_over") return phraseIn(claim, "from")?.terms ?? [];
  if (claim.relation === "quit" && claim.phrases[0]?.slot === "as") return claim.subject;
  return claim.passive && (REPLACING.has(claim.relation) || claim.relation === "fire")
    ? claim.subject
    : [];
}

/** "Changed dentists" ends "the dentist is Dr Rao", and "broke up with Cy" ends "the partner is Cy". */
function losesHolder(old: Claim, fresh: Claim): boolean {
  const [holder, object] = [old.phrases[0], fresh.phrases[0]];
  const holds =
    ["be", "name"].includes(old.relation) && inSlot(holder, "", "with") && isNamed(holder);
  if (!holds || !object || !keyIn(old.head, ONE_AT_A_TIME) || !isSpeaker(fresh)) return false;
  if (old.subject.some(({ owner, key }) => owner && key !== "user")) return false;
  const parted = MUTUAL.has(fresh.relation) && ENDINGS.has(fresh.relation);
  if (!parted && !CHANGING_FOR_ANOTHER.has(fresh.relation)) return false;
  const isRole =
    object.head?.key === old.head?.key &&
    object.article !== "a" &&
    missingFrom(mentioned(fresh).add("user"), old.subject).length === 0;
  return (
    (isRole || isNamed(object)) &&
    missingFrom(mentioned(old).add("user"), object.terms).length === 0
  );
}

/** "Ann replaced Cy as chair", "we replaced X with Y". */
export function replacement(old: Claim, fresh: Claim): Certainty {
  if (
    !hasHappened(fresh) ||
    old.negated ||
    old.tense === "past" ||
    ATTITUDES.has(old.relation) ||
    isList(old)
  )
    return NO;
  if (losesHolder(old, fresh)) return SURE;
  const replaced = contentWordsOrAll(replacedIn(fresh));
  const value = old.phrases[0]?.terms ?? [];
  if (replaced.length === 0 || !replaced.every((word) => includes(value, word))) return NO;
  const named = replaced.some(({ name }) => name);

  if (fresh.relation === "rename") return old.relation === "name" ? SURE : NO;
  const role = phraseIn(fresh, "as") ?? (fresh.relation === "take_over" && objectOf(fresh));
  if (role && (old.relation === "be" || old.passive))
    return missingFrom(mentioned(old), role.terms).length === 0 ? SURE : NO;
  if (old.relation === "be")
    return maybeIf(
      named && (keyIn(old.head, OFFICES) || old.inverted || fresh.relation !== "fire"),
    );
  const uses = [CHOICES, SHIFTED.choice, HOUSING].some((table) => table.has(old.relation));
  if (fresh.relation === "fire" || !(uses || old.relation === "have")) return NO;
  // "We" can speak for "the project", but not for another firm or person.
  const ours =
    isSpeaker(old) ||
    !old.subject.some(({ name }) => name) ||
    missingFrom(mentioned(fresh), contentWordsOrAll(old.subject)).length === 0;
  return ours ? sureIf(named) : NO;
}
