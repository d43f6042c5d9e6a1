// One claim says no to what the other says, outright, by ruling a value out, or by its opposite.
import type { Claim } from "../grammar/claim.ts";
import { isCalendar, termsOf } from "../grammar/phrases.ts";
import { understood, type Word } from "../grammar/word.ts";
import { STATES } from "../knowledge/alternatives.ts";
import { ANY_RELATION, CHOICES } from "../knowledge/events.ts";
import { FORMS, OCCUPATIONS, OFFICES } from "../knowledge/nouns.ts";
import { ATTITUDES, ENTAILED, holdsOneValue, TASTES } from "../knowledge/relations.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import {
  isSpeaker,
  isUnknown,
  keysOf,
  mentioned,
  missingFrom,
  sameSubject,
  weighty,
} from "./subjects.ts";
import { agree, sameScope } from "./values.ts";

function relationDenied(yes: Claim, no: Claim): Certainty {
  if (no.relation === ANY_RELATION) {
    if (ATTITUDES.has(yes.relation)) return maybeIf(yes.relation === "prefer");
    return sureIf(
      CHOICES.has(yes.relation) ||
        holdsOneValue(yes.relation, yes.phrases[0]?.slot ?? "") ||
        /^(?:have|be|support|offer|play|eat|do|sell|include|accept|go|run|provide|follow|coach|teach|smoke)$/.test(
          yes.relation,
        ),
    );
  }
  if (yes.relation === no.relation) return yes.passive === no.passive || no.implied ? SURE : NO;
  return ENTAILED.get(no.relation)?.has(yes.relation) ? SURE : NO;
}

/** Whether all that is denied is affirmed. "Never drinks coffee at night" leaves "drinks coffee" true. */
function covers(yes: Claim, no: Claim, item: number): Certainty {
  const phrases = no.phrases.filter(
    (phrase) => (phrase.item === item && phrase.slot !== "how") || phrase.slot === "how",
  );
  const terms = termsOf(phrases).filter(
    (word) => !(isCalendar(word) && no.changed && word.measure === "date") && word.key !== "user",
  );
  const said = mentioned(yes);
  const heavy = weighty(terms);
  const absent = missingFrom(said, heavy).filter((word) => !(no.implied && FORMS.has(word.key)));
  // "Left the Acme shop" for "works at Acme": a name is enough, with whatever it is called after it.
  const byName =
    no.implied &&
    absent.every(({ name, measure }) => !name && !measure) &&
    heavy.some(({ name }) => name) &&
    absent.length === 1 &&
    absent[0] !== phrases[0]?.head;
  if (absent.length > 0 && !byName) return NO;

  const [denied] = phrases;
  if (!denied || terms.length === 0) {
    if (yes.phrases.length === 0) return SURE;
    // "Does not drink" and "drinks tea" may both be true.
    return no.changed && no.relation !== "drink"
      ? SURE
      : maybeIf(no.relation !== "be" && no.relation !== "drink");
  }
  const affirmed = yes.phrases.find((phrase) =>
    phrase.terms.some(({ key }) => heavy.some((word) => word.key === key)),
  );
  if (!affirmed) return maybeIf(no.relation !== "be" && no.relation !== ANY_RELATION);
  if (
    affirmed.slot !== denied.slot &&
    [affirmed, denied].some(({ slot }) => /^(?:without|before|after|from|against)$/.test(slot)) &&
    !no.implied
  )
    return NO;
  const { head } = affirmed;
  const twin = terms.find(({ key }) => key === head?.key);
  if (twin && Boolean(twin.doing) !== Boolean(head?.doing) && !no.implied) return NO;
  const listed = yes.phrases.some(
    (phrase) =>
      phrase.item !== affirmed.item && missingFrom(mentioned(no), phrase.terms).length > 0,
  );
  // To dislike the night is not to dislike reading at night.
  const incidental =
    affirmed !== yes.phrases[0] &&
    !terms.some(({ key }) => yes.phrases[0]?.terms.some((word) => word.key === key));
  if (incidental && !no.implied && affirmed.slot !== denied.slot)
    return maybeIf(no.changed || listed);
  const sameThing =
    twin !== undefined ||
    FORMS.has(head?.key ?? "") ||
    head?.measure !== undefined ||
    (no.changed && (TASTES.has(no.relation) || heavy.some(({ name }) => name)));
  if (!sameThing) return maybeIf(no.changed || TASTES.has(no.relation));
  // "Dislikes cats" beside "likes black cats" is odd, but a taste can have its exception.
  const exception =
    TASTES.has(no.relation) && !no.changed && twin && affirmed.terms.length > denied.terms.length;
  return sureIf(!listed && !exception);
}

export function denial(old: Claim, fresh: Claim): Certainty {
  if (
    old.negated === fresh.negated ||
    ((old.modal === "able") !== (fresh.modal === "able") &&
      ![old, fresh].some(({ negated, changed }) => negated && changed))
  )
    return NO;
  const [yes, no] = old.negated ? [fresh, old] : [old, fresh];
  const items = [...new Set([0, ...no.phrases.map(({ item }) => item)])].map((item) =>
    covers(yes, no, item),
  );
  const covered = no === old && items.includes(NO) ? least(most(...items), MAYBE) : most(...items);
  // "Does not eat meat" outlives "eats fake meat", and "does not work" is no older than "works late".
  const narrower =
    no === old &&
    !fresh.changed &&
    missingFrom(mentioned(no), yes.phrases[0]?.terms ?? []).some(({ measure }) => !measure) &&
    no.phrases.length > 0;
  return least(sameSubject(old, fresh), relationDenied(yes, no), covered, sureIf(!narrower));
}

/** "Y, not X", "Y instead of X" and "prefers Y to X", against an old X. */
export function rejection(old: Claim, fresh: Claim): Certainty {
  const rejected = weighty(fresh.rejected);
  if (old.negated || fresh.negated || rejected.length === 0) return NO;
  const values = termsOf(old.phrases);
  const shared = keysOf(termsOf(fresh.phrases));
  const telling = missingFrom(shared, rejected);
  const holds = (word: Word): boolean =>
    values.some(
      (each) => each.key === word.key || (each.measure && word.measure && agree(each, word)),
    );
  const held = telling.filter((word) => holds(word) || FORMS.has(word.key));
  if (telling.length === 0 || held.length < telling.length || !telling.some(holds)) return NO;
  // Who prefers tea to coffee may still like coffee, and still prefer it to beer.
  if (
    fresh.relation === "prefer" &&
    !fresh.implied &&
    (old.relation === "like" || !TASTES.has(old.relation))
  )
    return NO;
  if (old.rejected.length > 0 && !old.rejected.some(({ key }) => shared.has(key)))
    return maybeIf(fresh.changed);

  const vague = isUnknown(fresh) || (isSpeaker(fresh) && fresh.subject.length === 0);
  const subject = most(
    sameSubject(old, fresh),
    vague || (fresh.subject.length === 1 && old.head?.key === fresh.head?.key)
      ? sureIf(telling.some(({ name, measure }) => name || measure))
      : NO,
  );
  const related =
    old.relation === fresh.relation || (TASTES.has(old.relation) && TASTES.has(fresh.relation));
  if (!related && ATTITUDES.has(old.relation) !== ATTITUDES.has(fresh.relation)) return NO;
  const contested = [
    ...values.filter((word) => telling.some(({ key }) => key === word.key)),
    ...(fresh.phrases[0]?.terms ?? []),
  ];
  const listed = old.phrases.some(({ item }) => item > 0);
  const scope = most(sameScope(old, { ...fresh, changed: true }, contested), NO);
  return least(
    subject,
    sureIf(related && !listed && (old.tense === "past") === (fresh.tense === "past")),
    scope,
  );
}

/** The word that says what state a claim's subject is in. */
function stateOf(claim: Claim): Word | undefined {
  const [first] = claim.phrases;
  if (claim.relation !== "be") {
    return first?.slot === "" &&
      !claim.passive &&
      first.head?.tag === "NOUN" &&
      claim.relation !== "await"
      ? undefined
      : understood(claim.relation);
  }
  if (
    !first ||
    first.head?.name ||
    (first.article &&
      !OCCUPATIONS.has(first.head?.key ?? "") &&
      !OFFICES.has(first.head?.key ?? "") &&
      first.terms.length > 1)
  )
    return undefined;
  return (
    first.terms.findLast(({ key }) => STATES.has(key)) ??
    (first.slot === "" && first.terms.length === 1 ? first.head : undefined)
  );
}

function areOpposite(a: string, b: string): boolean {
  const undoes = (one: string, other: string): boolean =>
    other.length > 3 &&
    /^(?:un|in|im|dis|non|de)$/.test(one.slice(0, -other.length)) &&
    one.endsWith(other);
  return choiceBetween(STATES, a, b) !== undefined || undoes(a, b) || undoes(b, a);
}

/** "Is open" and then "has closed". */
export function opposition(old: Claim, fresh: Claim): Certainty {
  const [a, b] = [stateOf(old), stateOf(fresh)];
  if (!a || !b || old.negated || fresh.negated || !areOpposite(a.key, b.key)) return NO;
  // "Opens at 9" and "closes at 5" are habits, not states.
  const habit = (claim: Claim): boolean =>
    claim.relation !== "be" &&
    !claim.passive &&
    claim.tense === "present" &&
    !claim.progressive &&
    claim.phrases.length > 0 &&
    !claim.changed;
  if (habit(old) || habit(fresh)) return NO;
  const happened = fresh.tense === "past" || fresh.tense === "done";
  if (fresh.tense === "past" && fresh.relation === "be") return NO;
  const dates = happened
    ? termsOf(
        fresh.phrases.filter(
          ({ slot, terms }) =>
            slot === "by" || terms.every((word) => isCalendar(word) || word.measure === "time"),
        ),
      )
    : [];
  const own = (claim: Claim, word: Word): Word[] =>
    claim.phrases.find(({ terms }) => terms.includes(word))?.terms ?? [];
  const news = { ...fresh, changed: fresh.changed || happened };
  return least(
    sameSubject(old, news),
    sameScope(old, news, [...own(old, a), ...own(fresh, b), ...dates]),
  );
}
