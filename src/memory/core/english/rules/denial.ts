// One claim says no to what the other says.
import { type Claim, objectOf, valuesOf } from "../grammar/claim.ts";
import { inSlot, isNamed, type Phrase, termsOf } from "../grammar/phrases.ts";
import { keyIn, type Word } from "../grammar/word.ts";
import { ANY_RELATION, CHOICES } from "../knowledge/events.ts";
import { FORMS, LIGHT_NOUNS } from "../knowledge/nouns.ts";
import {
  ATTITUDES,
  ENTAILED,
  HABITS,
  holdsOneValue,
  OFFERING,
  TASTES,
} from "../knowledge/relations.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { plainRelation } from "./different-value.ts";
import { isPerson, isSpeaker, keysOf, mentioned, missingFrom, sameSubject } from "./subjects.ts";
import { includes } from "./values.ts";

function relationDenied(yes: Claim, no: Claim): Certainty {
  const { relation } = yes;
  if (no.relation === ANY_RELATION) {
    if (ATTITUDES.has(relation)) return maybeIf(relation === "prefer");
    return sureIf(
      CHOICES.has(relation) ||
        HABITS.has(relation) ||
        holdsOneValue(relation, yes.phrases[0]?.slot ?? ""),
    );
  }
  if (plainRelation(yes) === plainRelation(no))
    return yes.passive === no.passive || no.implied || relation !== no.relation ? SURE : NO;
  // One can wear a thing without needing it.
  if (ENTAILED.get(no.relation)?.has(relation)) return sureIf(no.changed || no.relation !== "need");
  // "Can't eat it any more" may be the end of liking it.
  return maybeIf(
    no.changed &&
      !no.implied &&
      no.phrases.length > 0 &&
      !ATTITUDES.has(no.relation) &&
      TASTES.has(relation),
  );
}

/** Whether the affirmed phrase is about the denied thing, and not a compound of it such as "dog food". */
function sameThing(affirmed: Phrase, denied: readonly Word[], no: Claim): Certainty {
  const { head } = affirmed;
  const twin = denied.find(({ key }) => key === head?.key);
  if (twin) {
    if (Boolean(twin.doing) !== Boolean(head?.doing) && !no.implied) return NO;
    // "Dislikes cats" beside "likes black cats" is odd, but a taste can have its exception.
    return sureIf(
      no.changed ||
        !TASTES.has(no.relation) ||
        (affirmed.terms.length <= denied.length && affirmed.article === no.phrases[0]?.article),
    );
  }
  if (keyIn(head, FORMS) || head?.measure) return SURE;
  if (no.changed)
    return sureIf(
      TASTES.has(no.relation) ||
        (head?.name && denied.some(({ name }) => name)) ||
        (includes(denied, affirmed.terms.at(-1) as Word) && no.relation !== "have"),
    );
  return maybeIf(TASTES.has(no.relation));
}

/** Whether all that is denied is affirmed. "Never drinks tea at night" leaves "drinks tea" true. */
function covers(yes: Claim, no: Claim, phrases: readonly Phrase[]): Certainty {
  const terms = termsOf(phrases).filter(
    ({ key, measure }) =>
      !(isSpeaker(no) && (key === "user" || key === "you")) && !(no.changed && measure === "date"),
  );
  // "Cancelled the Zed subscription" ends "uses Zed", but "cancelled the Zed meeting" does not.
  const lenient = no.implied || terms.some(({ name }) => name);
  const isForm = (word: Word): boolean => keyIn(word, FORMS) && keyIn(word, LIGHT_NOUNS);
  const denied = lenient && !terms.every(isForm) ? terms.filter((word) => !isForm(word)) : terms;
  if (missingFrom(mentioned(yes), denied).length > 0) return NO;
  if (denied.length === 0) {
    if (relationDenied(yes, no) !== SURE || no.relation === ANY_RELATION) return NO;
    // "Does not drink" and "drinks tea" may both be true.
    if (yes.phrases.length === 0) return SURE;
    return no.relation === "be" || no.relation === "drink"
      ? maybeIf(no.changed)
      : sureIf(no.changed);
  }
  const keys = keysOf(denied);
  const holding = yes.phrases.filter((phrase) => phrase.terms.some(({ key }) => keys.has(key)));
  const [affirmed] = holding;
  if (!affirmed) return maybeIf(no.relation !== "be" && no.relation !== ANY_RELATION);
  const sameSlot = affirmed.slot === phrases[0]?.slot;
  const opposed = [affirmed, phrases[0]].some((phrase) =>
    inSlot(phrase, "without", "before", "after", "from", "against"),
  );
  if (!sameSlot && opposed && !no.implied) return NO;
  // Denying one item leaves the rest of a list true, and "dislikes nights" leaves "likes reading at night".
  const listed = yes.phrases.some(
    (phrase) =>
      phrase.item !== affirmed.item && missingFrom(mentioned(no), phrase.terms).length > 0,
  );
  if (affirmed !== yes.phrases[0] && !sameSlot && !no.implied) return maybeIf(no.changed || listed);
  return least(sameThing(affirmed, terms, no), sureIf(!listed));
}

/** The same things in other places: "the office allows dogs", "dogs are no longer allowed in the office". */
function isTurnedRound(yes: Claim, no: Claim): boolean {
  const object = no.passive ? no.head : no.phrases[1]?.slot === "from" && no.phrases[0]?.head;
  const isWithin = (claim: Claim, other: Claim): boolean =>
    missingFrom(mentioned(other).add("we"), [...claim.subject, ...valuesOf(claim)]).length === 0;
  const denied =
    no.relation === ANY_RELATION || relationDenied(yes, { ...no, implied: true }) === SURE;
  const turned = object && object.key === objectOf(yes)?.head?.key;
  return Boolean(turned) && denied && isWithin(no, yes) && isWithin(yes, no);
}

export function denial(old: Claim, fresh: Claim): Certainty {
  if (old.negated === fresh.negated) return NO;
  const [yes, no] = old.negated ? [fresh, old] : [old, fresh];
  if ((yes.modal === "able") !== (no.modal === "able") && !no.changed) return NO;
  if (no === fresh && isTurnedRound(yes, no)) return SURE;
  // "We dropped X" speaks for our systems too: "the metrics are kept in X".
  const ours =
    no === fresh &&
    no.relation === ANY_RELATION &&
    isSpeaker(no) &&
    no.head?.key !== "user" &&
    isNamed(no.phrases[0]) &&
    !isPerson(yes) &&
    !yes.head?.name;
  const related = ours
    ? sureIf(!ATTITUDES.has(yes.relation) && !OFFERING.has(yes.relation))
    : least(relationDenied(yes, no), sameSubject(old, fresh));
  if (!related) return NO;

  const items = [...new Set([0, ...no.phrases.map(({ item }) => item)])];
  const covered = items.map((item) =>
    covers(
      yes,
      no,
      no.phrases.filter((phrase) => phrase.item === item || phrase.slot === "how"),
    ),
  );
  if (no === fresh) return least(related, most(...covered));
  // An old denial covers each item of its list. "Eats fake meat" does not end "eats no meat".
  if (relationDenied(yes, no) === MAYBE && no.relation !== ANY_RELATION) return NO;
  const variety =
    valuesOf(no).length > 0 &&
    missingFrom(mentioned(no), fresh.phrases[0]?.terms ?? []).some(({ measure }) => !measure);
  return least(
    related,
    most(...covered),
    sureIf(!covered.includes(NO) && ((fresh.changed && !no.implied) || !variety)),
  );
}
