// News that names all that an old fact is about, and nothing else, and says that it has ended or has
// another value. Then the grammar of neither matters.
import { hasHappened, isList } from "../grammar/claim.ts";
import { rootOf } from "../grammar/outline.ts";
import { isCalendar, isMoment } from "../grammar/phrases.ts";
import { is, isDeterminer, keyIn, type Word } from "../grammar/word.ts";
import { STATES } from "../knowledge/alternatives.ts";
import { AVERSIONS, BARE_VERBS, CESSATIONS, MEASURING } from "../knowledge/changes.ts";
import { ATTRIBUTES, FORMS } from "../knowledge/nouns.ts";
import { ATTITUDES, TASTES } from "../knowledge/relations.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { RECURRENCES } from "../knowledge/units.ts";
import {
  carries,
  inSubject,
  isStanding,
  type Match,
  reachesLevel,
  sameAgent,
  verbOf,
} from "./match.ts";
import { isPerson, isSpeaker } from "./subjects.ts";
import { hasOtherName, hasOtherProperty, isOusted } from "./successors.ts";
import { clash } from "./values.ts";

/** "The club charges a fee", and "the fee at the club has been abolished". */
function hasCeased(match: Match): boolean {
  const { old, fresh, lacking, extra, turns, negated, changed } = match;
  const forGood = fresh.words.some(({ text }) => /^(?:for good|permanently)$/i.test(text));
  const ceased = turns.filter(
    (word) => CESSATIONS.has(verbOf(word)) || (forGood && verbOf(word) === "close"),
  );
  const denied = negated && changed && turns.length === 0 && fresh.claim?.tense !== "past";
  if (!denied && (negated || ceased.length === 0 || fresh.claim?.imperative)) return false;
  // "Dropped to 5" and "dropped a plate" end nothing, and who "stopped at the shop" goes on.
  const partial = ceased.some((word) => {
    const next = fresh.words[fresh.words.indexOf(word) + 1];
    const accident = verbOf(word) === "drop" && fresh.claim?.head?.key === "user";
    return accident || is(next, "a", "an", "one", "some", "to", "at", "by", "for");
  });
  const kind = (word: Word): boolean => keyIn(word, FORMS) || word.key === "diet";
  // "No longer has a car" leaves "has a car seat" true, and "has a seat" outlasts "no car seat".
  return (
    !partial &&
    sameAgent(match) &&
    match.shared.some((word) => !inSubject(old, word)) &&
    lacking.every((word) => carries(word) || (kind(word) && !inSubject(old, word))) &&
    extra.every((word) => BARE_VERBS.has(verbOf(word))) &&
    !(denied && fresh.claim?.relation === "be" && old.claim?.relation !== "be" && fresh.claim.head)
  );
}

/** "The draft is 90 pages long", and "the draft is down to 70 pages". */
function hasOtherAmount(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, negated, changed, turns } = match;
  const before = (word: Word): Word | undefined => fresh.words[fresh.words.indexOf(word) - 1];
  const amounts = extra.filter(({ measure }) => measure);
  const after = amounts.find((word) => is(before(word), "to")) ?? amounts[0];
  const [value, ...others] = lacking.filter(({ measure }) => measure);
  if (!changed || negated || !after || !value || others.length > 0 || inSubject(old, value))
    return false;
  const targeted = is(before(after), "to");
  // After an event, an amount may be the step and not the level: "rose by 5", "lost 5 kg".
  const level = targeted
    ? turns.length > 0 || reachesLevel(fresh)
    : amounts.length === 1 && (!fresh.claim || !hasHappened(fresh.claim));
  const unlike = value.measure !== after.measure && ![value, after].every(isCalendar);
  const recurring = value.measure === "weekday" && old.claim?.relation !== "be";
  if (!level || unlike || recurring || !clash(value, after, true) || inSubject(fresh, after))
    return false;
  const ownVerb = (word: Word): boolean => verbOf(word) === old.claim?.relation;
  const plain = (word: Word): boolean =>
    word.measure !== undefined || MEASURING.has(verbOf(word)) || keyIn(word, MEASURING);
  const moves = (word: Word): boolean =>
    targeted ? verbOf(word) === fresh.claim?.relation : BARE_VERBS.has(verbOf(word));
  // With only its subject in common, a bare number could be of anything.
  const telling =
    shared.some((word) => !inSubject(old, word) || keyIn(word, ATTRIBUTES)) ||
    (value.measure !== "number" && shared.length > 0 && !isMoment(value)) ||
    (value.measure === "mass" && old.claim?.relation === "weigh") ||
    (isMoment(value) && old.claim?.relation === "be" && shared.length > 0);
  return (
    telling &&
    sameAgent(match) &&
    !(fresh.claim?.phrases[0]?.article === "a" && !targeted) &&
    lacking.every(
      (word) => plain(word) || ownVerb(word) || (targeted && keyIn(word, RECURRENCES)),
    ) &&
    extra.every((word) => plain(word) || moves(word))
  );
}

/** "The card is frozen", and "we unfroze the card after a check". */
function hasOtherState(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, turns, negated, changed } = match;
  const before = lacking.find((word) => keyIn(word, STATES) && !inSubject(old, word));
  const after = [...turns, ...extra].find(
    (word) =>
      before &&
      !word.name &&
      !isDeterminer(fresh.words[fresh.words.indexOf(word) - 1]) &&
      [word.key, verbOf(word)].some((key) => choiceBetween(STATES, before.key, key)),
  );
  const { claim } = fresh;
  const news = changed || (claim && hasHappened(claim) && claim.relation !== "be");
  const stated = old.claim?.relation === "be" || old.claim?.passive || before?.tag === "ADJ";
  return (
    after !== undefined &&
    Boolean(news && stated) &&
    !negated &&
    !claim?.imperative &&
    shared.length > 0 &&
    sameAgent(match) &&
    lacking.every((word) => word === before) &&
    extra.every((word) => word === after || isCalendar(word) || BARE_VERBS.has(verbOf(word)))
  );
}

/** "Likes puns", and "enough with the puns" or "puns bore me now". */
function hasPalled(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, negated, changed } = match;
  const ordered = fresh.claim?.imperative || fresh.words[0]?.form === "base";
  const averse = fresh.words.filter((word, at) => {
    const sort = word.name ? undefined : (AVERSIONS.get(word.lower) ?? AVERSIONS.get(verbOf(word)));
    return (
      !old.roots.has(rootOf(word)) && (sort === "order" ? at === 0 && ordered : sort && changed)
    );
  });
  const empty = (word: Word): boolean =>
    TASTES.has(verbOf(word)) || keyIn(word, FORMS) || word.key === "find";
  const { claim } = fresh;
  const ours = isSpeaker(old.claim ?? { subject: [] });
  return (
    averse.length > 0 &&
    !negated &&
    (ours || (claim !== undefined && sameAgent(match))) &&
    shared.some((word) => !inSubject(old, word) && !empty(word)) &&
    lacking.every(empty) &&
    extra.every((word) => averse.includes(word) || empty(word))
  );
}

const TESTS = [hasCeased, hasOtherAmount, hasOtherState, isOusted, hasOtherName, hasOtherProperty];

export function endsOutright(match: Match): boolean {
  const { claim } = match.old;
  const felt =
    claim && ATTITUDES.has(claim.relation) && (isPerson(claim) || claim.relation !== "need");
  if (!isStanding(match.old) || claim?.negated || (claim && isList(claim))) return false;
  if (felt) return TASTES.has(claim.relation) && hasPalled(match);
  if (TASTES.has(match.fresh.claim?.relation ?? "")) return false;
  return TESTS.some((test) => test(match));
}
