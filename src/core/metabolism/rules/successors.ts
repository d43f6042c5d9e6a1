// News that names all that an old fact is about, and gives it another name for a value.

import { hasHappened, objectOf } from "../grammar/claim.ts";
import { isDating } from "../grammar/event.ts";
import { rootOf } from "../grammar/outline.ts";
import { inSlot, isNamed } from "../grammar/phrases.ts";
import { inverted } from "../grammar/voices.ts";
import { is, isDeterminer, isPreposition, keyIn, type Word } from "../grammar/word.ts";
import {
  ACCUMULATING,
  ALTERATIONS,
  EXCHANGES,
  OUSTING,
  PROVIDERS,
  VACATING,
} from "../knowledge/changes.ts";
import { CHOICES, DISMISSING, PASSING, SHIFTS } from "../knowledge/events.ts";
import { ATTRIBUTES, OCCUPATIONS, OFFICES, PEOPLE, SEVERAL } from "../knowledge/nouns.ts";
import { carries, inSubject, type Match, sameAgent, verbOf } from "./match.ts";
import { distinguishes, isAttribute, isPerson } from "./subjects.ts";

/** The names that follow "replacing", "took over from", or the "from" of "passed from Ann to Cy". */
function oustedIn({ fresh: { words, claim }, turns }: Match): Word[] {
  const passes =
    turns.some((word) => SHIFTS.has(verbOf(word)) || PASSING.has(verbOf(word))) &&
    words.some((word) => is(word, "to"));
  const at = words.findIndex((word, index) =>
    is(word, "from")
      ? passes || words.slice(0, index).some((each) => each.verb === "take_over")
      : OUSTING.has(verbOf(word)) && word.verb !== "take_over" && words[index + 1]?.name,
  );
  if (at < 0 || (claim?.tense === "past" && is(words[at], "instead_of"))) return [];
  const rest = words.slice(at + 1);
  const end = rest.findIndex((word) => !word.name && !is(word, "&"));
  return rest.slice(0, end < 0 ? undefined : end).filter(({ name }) => name);
}

/** "Ann chairs the board", and "Cy was made chair of the board, succeeding Ann". */
export function isOusted(match: Match): boolean {
  const { old, shared, lacking, extra, negated } = match;
  const ousted = oustedIn(match).map(rootOf);
  if (negated || ousted.length === 0 || !ousted.every((root) => old.roots.has(root))) return false;
  const isRole = (word: Word): boolean => keyIn(word, OFFICES) || keyIn(word, OCCUPATIONS);
  const gone = (word: Word): boolean => ousted.includes(rootOf(word));
  // Who is replaced as a coach is still a coach, but no longer the coach.
  const trade = old.claim?.relation === "be" && old.claim.phrases[0]?.article === "a";
  const leaves = shared.some((word) => gone(word) && inSubject(old, word));
  return (
    !trade &&
    old.claim?.phrases[0]?.slot !== "from" &&
    shared.some((word) => !word.name && !keyIn(word, PEOPLE)) &&
    lacking.every((word) => carries(word) || (!leaves && keyIn(word, OFFICES))) &&
    !extra.some((word) => isRole(word) || (distinguishes(word) && !word.name))
  );
}

/** The preposition that brings a word in, or "" for none. */
function slotOf(words: readonly Word[], word: Word): string {
  const before = words.slice(0, words.indexOf(word)).findLast((each) => !isDeterminer(each));
  return before && isPreposition(before) ? before.lower : "";
}

/** "The tutor is Ann", and "swapped the tutor for Cy" or "Cy is the tutor now". */
export function hasOtherName(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, turns, negated, changed, corrects } = match;
  const { claim } = old;
  const value = claim?.phrases.find(({ terms }) => terms.some((word) => lacking.includes(word)));
  const heir = extra.find(({ name }) => name);
  if (!changed || negated || !claim || !value || !heir || !isNamed(value)) return false;
  const single =
    claim.relation === "be"
      ? !claim.head?.name && claim.head?.key !== "user" && !keyIn(claim.head, SEVERAL)
      : (claim.passive || (value.slot !== "" && !isPerson(claim) && !claim.head?.name)) &&
        !ACCUMULATING.has(claim.relation);
  const slot = slotOf(fresh.words, heir);
  const exchanged = turns.some((word) => EXCHANGES.has(verbOf(word)));
  const altered = turns.every((word) => ALTERATIONS.has(verbOf(word)));
  const happened = fresh.claim !== undefined && hasHappened(fresh.claim);
  // What the tutor now has or likes is not who the tutor is.
  const equates = ["be", claim.relation].includes(fresh.claim?.relation ?? "be");
  // "Ann replaced the car" names who did it, and "is with Ann" is no rival of "is in Hull".
  const inPlace = exchanged
    ? ["to", "for", "with"].includes(slot) && (value.slot === "" || value.slot === slot)
    : (slot === value.slot && (slot !== "" || (!happened && equates))) ||
      (corrects && !fresh.claim);
  const partOfName = (word: Word): boolean => word.name || word.measure === "number";
  return (
    single &&
    altered &&
    inPlace &&
    !heir.owner &&
    !is(fresh.words[fresh.words.indexOf(heir) + 1], "'s") &&
    !fresh.claim?.subject.some(
      (word) =>
        word.name && extra.includes(word) && word !== fresh.claim?.head && !fresh.claim?.head?.name,
    ) &&
    shared.some((word) => word.key === claim.head?.key) &&
    lacking.every(
      (word) =>
        (value.terms.includes(word) && partOfName(word)) ||
        (turns.length > 0 && verbOf(word) === claim.relation),
    ) &&
    extra.every(partOfName)
  );
}

/** "Ann's genre is folk", and "changed her genre to punk": the property is named, and so is its new value. */
export function hasOtherProperty(match: Match): boolean {
  const { old, fresh, shared, lacking, turns, negated } = match;
  const [object, target] = fresh.claim?.phrases ?? [];
  const exchanged = turns.some(
    (word) => verbOf(word) === fresh.claim?.relation && EXCHANGES.has(verbOf(word)),
  );
  if (!old.claim || !object?.head || target?.slot !== "to" || !exchanged || negated) return false;
  const { claim } = old;
  const { relation, phrases } = claim;
  const property = rootOf(object.head);
  const named = shared.some(
    (word) =>
      rootOf(word) === property &&
      (verbOf(word) === relation || (inSubject(old, word) && isAttribute(claim))),
  );
  return (
    named &&
    keyIn(object.head, ATTRIBUTES) &&
    sameAgent(match) &&
    object.terms.every((word) => old.roots.has(rootOf(word))) &&
    fresh.claim?.phrases.length === 2 &&
    lacking.length > 0 &&
    target.terms.some((word) => !old.roots.has(rootOf(word))) &&
    lacking.every((word) => phrases[0]?.terms.includes(word))
  );
}

/** "Drives a van", and "swapped the van for a bike". */
export function isExchanged(match: Match): boolean {
  const { old, fresh, lacking, negated } = match;
  const [object, heir] = fresh.claim?.phrases ?? [];
  const [value] = old.claim?.phrases ?? [];
  if (!old.claim || !fresh.claim || !object || !heir?.head || !value || negated) return false;
  const roots = object.terms.map(rootOf);
  const { relation } = old.claim;
  const kept = CHOICES.has(relation) || ["have", "own", "ride"].includes(relation);
  return (
    kept &&
    EXCHANGES.has(fresh.claim.relation) &&
    hasHappened(fresh.claim) &&
    fresh.claim.phrases.length === 2 &&
    inSlot(heir, "for", "with") &&
    // "Replaced the kettle with a better one" leaves a kettle, and "swapped seats with Ann" a seat.
    heir.terms.every((word) => !old.roots.has(rootOf(word)) && !is(word, "one", "new")) &&
    (heir.slot === "for" || fresh.claim.relation === "replace") &&
    object.article !== "a" &&
    object.head?.key === value.head?.key &&
    // A "Golf" may be a car, so only like takes the place of like.
    isNamed(object) === isNamed(heir) &&
    roots.every((root) => old.roots.has(root)) &&
    sameAgent(match) &&
    lacking.every((word) => verbOf(word) === relation)
  );
}

/** "The dentist is Ann", and "Ann has retired" or "we changed dentists". */
export function isVacated({ old, fresh, shared, extra, negated }: Match): boolean {
  const role = old.claim && (inverted(old.claim) ?? old.claim);
  const holder = role && objectOf(role);
  const { claim } = fresh;
  if (role?.relation !== "be" || !holder || !claim || negated || !hasHappened(claim)) return false;
  const said = (words: readonly Word[]): boolean =>
    words.every((word) => word.key === "user" || shared.some(({ key }) => key === word.key));
  const post = [OFFICES, OCCUPATIONS].some((table) => keyIn(role.head, table));
  if (extra.length > 0 || !(isNamed(holder) || holder.head?.measure)) return false;
  if (VACATING.has(claim.relation)) {
    const alone = claim.phrases.every(isDating) && claim.passive === DISMISSING.has(claim.relation);
    return post && alone && said(holder.terms) && claim.subject.length === holder.terms.length;
  }
  const replaceable = post || keyIn(role.head, ATTRIBUTES) || keyIn(role.head, PROVIDERS);
  const theme = claim.passive ? claim.subject : (objectOf(claim)?.terms ?? []);
  return (
    ["change", "switch"].includes(claim.relation) &&
    replaceable &&
    theme.some(({ key }) => key === role.head?.key) &&
    claim.phrases.every((phrase) => phrase.slot === "" || isDating(phrase)) &&
    said(role.subject) &&
    !holder.terms.some((word) => fresh.roots.has(rootOf(word)))
  );
}
