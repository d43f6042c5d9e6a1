// News that names all that an old fact is about, and puts it in another state.
import { hasHappened } from "../grammar/claim.ts";
import { rootOf } from "../grammar/outline.ts";
import { inSlot, isCalendar } from "../grammar/phrases.ts";
import { is, isDeterminer, keyIn, type Word } from "../grammar/word.ts";
import {
  COMBINABLE,
  MATTERS_OF_DEGREE,
  OCCASIONS,
  STATES,
  STYLES,
} from "../knowledge/alternatives.ts";
import { ACCUMULATING } from "../knowledge/changes.ts";
import { FORMS } from "../knowledge/nouns.ts";
import { TASTES } from "../knowledge/relations.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { carries, inSubject, isAgent, isBare, type Match, sameAgent, verbOf } from "./match.ts";
import { isSpeaker } from "./subjects.ts";
import { rivalOptions } from "./values.ts";

/** "The shed is locked", and "the warden unlocked the shed at dawn". */
export function hasOtherState(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, turns, negated, changed } = match;
  const before = lacking.find((word) => keyIn(word, STATES) && !inSubject(old, word));
  const { claim, words } = fresh;
  if (!before || negated || claim?.imperative || shared.length === 0) return false;
  const opposes = (word: Word): boolean =>
    !word.name &&
    !isDeterminer(words[words.indexOf(word) - 1]) &&
    [word.key, verbOf(word)].some((key) => choiceBetween(STATES, before.key, key));
  const after = [...turns, ...extra].find(opposes);
  const news = changed || (claim !== undefined && hasHappened(claim) && claim.relation !== "be");
  const stated =
    old.claim?.relation === "be" || old.claim?.passive === true || before.tag === "ADJ";
  // "Closed for repairs" ends with "reopened", whatever it was for.
  const reasons = old.claim?.phrases.filter((phrase) => inSlot(phrase, "for", "by")) ?? [];
  const isReason = (word: Word): boolean =>
    !word.name && !word.measure && reasons.some(({ terms }) => terms.includes(word));
  return (
    after !== undefined &&
    news &&
    stated &&
    sameAgent(match) &&
    lacking.every((word) => word === before || (isReason(word) && turns.includes(after))) &&
    extra.every(
      (word) => word === after || isCalendar(word) || isBare(match, word) || isAgent(match, word),
    )
  );
}

/** "The report is monthly", and "the report goes out weekly from now on". */
export function hasOtherOption(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, negated, changed } = match;
  const rivals = rivalOptions({ gone: lacking, come: extra });
  if (!rivals || !changed || negated || !old.claim || shared.length === 0) return false;
  const { before, after, choice } = rivals;
  const taste = TASTES.has(old.claim.relation);
  const asked = fresh.claim?.imperative === true && isSpeaker(old.claim);
  const exclusive = taste
    ? STYLES.has(choice) && asked
    : !ACCUMULATING.has(old.claim.relation) &&
      old.claim.relation !== "have" &&
      ![COMBINABLE, OCCASIONS, MATTERS_OF_DEGREE].some((table) => table.has(choice));
  const isVerb = (word: Word): boolean => verbOf(word) === fresh.claim?.relation;
  return (
    exclusive &&
    !inSubject(old, before) &&
    !inSubject(fresh, after) &&
    sameAgent(match) &&
    lacking.every(
      (word) =>
        word === before ||
        carries(word) ||
        (taste && (TASTES.has(verbOf(word)) || keyIn(word, FORMS))),
    ) &&
    extra.every((word) => word === after || (isVerb(word) && (asked || carries(word))))
  );
}

/** "Is on the rota", and "is off the rota"; "is in beta", and "has come out of beta". */
export function isOutOfIt(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, negated } = match;
  const { words, claim } = fresh;
  const at = words.findIndex(
    (word, index) => is(word, "off") || (is(word, "out") && is(words[index + 1], "of")),
  );
  const [state] = old.claim?.phrases ?? [];
  if (at < 0 || negated || !claim || !state || !["be", "come", "take"].includes(claim.relation))
    return false;
  const left = words.slice(at + 1).map(rootOf);
  const within =
    old.claim?.relation === "be"
      ? state.slot === (is(words[at], "off") ? "on" : "in") && !state.head?.name
      : old.claim?.relation === "take" && is(words[at], "off");
  const subject =
    old.claim && isSpeaker(old.claim)
      ? words.some(({ key }) => key === "user") || isSpeaker(claim)
      : shared.some((word) => inSubject(old, word));
  const prescribes = claim.relation === "take" && !claim.passive;
  return (
    within &&
    subject &&
    (claim.relation === "be" ? claim.tense !== "past" : hasHappened(claim)) &&
    state.terms.every((word) => left.includes(rootOf(word))) &&
    lacking.every(carries) &&
    (prescribes || sameAgent(match)) &&
    extra.every(
      (word) =>
        carries(word) ||
        (isCalendar(word) && claim.relation !== "be") ||
        (prescribes && inSubject(fresh, word)),
    )
  );
}
