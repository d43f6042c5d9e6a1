// The doubts that are all but always right: news of a change that names an old fact's subject, and
// also what was said of it. The subject alone is not enough, as a memory holds many facts about each.
import { type Claim, hasHappened } from "../grammar/claim.ts";
import { rootOf } from "../grammar/outline.ts";
import { isCalendar, type Phrase } from "../grammar/phrases.ts";
import { is, isPreposition, keyIn, type Word } from "../grammar/word.ts";
import { UNSETTLED } from "../knowledge/alternatives.ts";
import { ALTERATIONS, CESSATIONS, RESOLUTIONS } from "../knowledge/changes.ts";
import { ATTITUDES, MANY_VALUED, TASTES } from "../knowledge/relations.ts";
import { isHarmless, isOfSubject } from "./doubt.ts";
import { carries, inSubject, isStanding, type Match, verbOf } from "./match.ts";
import { distinguishes, isSpeaker } from "./subjects.ts";
import { type Difference, type Rivals, rivalOptions, rivalQuantities } from "./values.ts";

/** A match, with what each clause says of its subject that the other does not. */
interface Evidence extends Match, Difference {
  before: Claim;
  rivals: Rivals | undefined;
}

const isWeighty = (word: Word): boolean => !carries(word) && !ATTITUDES.has(verbOf(word));
const isDate = (word: Word): boolean => isCalendar(word) || word.measure === "rank";
const turnIn = ({ turns }: Match, table: ReadonlySet<string>): boolean =>
  turns.some((word) => table.has(verbOf(word)));

/** "Has a red van", and "the van was stolen". */
function tellsOfEnd(evidence: Evidence): boolean {
  const { before, fresh, turns, negated, gone, come } = evidence;
  // "No longer drives to the mill" denies another relation.
  if (negated) return turns.length === 0 && come.length === 0;
  if (turns.length === 0 || turnIn(evidence, ALTERATIONS)) return false;
  // "Left the mill at five" is for the day, and "returned to the book" is no end.
  const resumed = fresh.claim?.phrases[0]?.slot === "to" && gone.length + come.length === 0;
  // A lift that stopped will start again, and to drop a class is not to drop them all.
  const partial = turns.some((word) => {
    const next = fresh.words[fresh.words.indexOf(word) + 1];
    const halted = verbOf(word) === "stop" && (!next || isPreposition(next));
    return halted || is(next, "a", "an", "one", "some");
  });
  if (resumed || partial || come.some((word) => word.name || word.measure === "time")) return false;
  const added = come.filter((word) => !isDate(word));
  // "Wears a tie at work", and "dropped the tie at dinner".
  if (added.length > 0 && gone.some((word) => verbOf(word) !== before.relation)) return false;
  if (turnIn(evidence, CESSATIONS)) return added.length <= 1;
  // Stock is lost and work is finished every day, and the shop and the job go on.
  return added.length <= 1 && !gone.some((word) => word.name || verbOf(word) === before.relation);
}

/** After an event, an amount may be the step and not the level: "has added 15 members". */
function isStep({ fresh: { claim, words }, corrects }: Match, amount: Word): boolean {
  const reached = is(words[words.indexOf(amount) - 1], "to");
  return claim !== undefined && hasHappened(claim) && !reached && !corrects;
}

/** "Takes cow's milk in tea", and "has gone over to oat milk in tea". */
function tellsOfOther(evidence: Evidence): boolean {
  const { before, fresh, lacking, turns, corrects, rivals } = evidence;
  const altered = turnIn(evidence, ALTERATIONS);
  if (turns.length > 0 && !altered) return false;
  const gone = evidence.gone.filter((word) => verbOf(word) !== before.relation);
  const come = evidence.come.filter((word) => verbOf(word) !== fresh.claim?.relation);
  const confines = (word: Word): boolean =>
    distinguishes(word) &&
    !word.name &&
    !word.measure &&
    word !== rivals?.before &&
    word !== rivals?.after;
  if (gone.length === 0 || come.length === 0 || [...gone, ...come].some(confines)) return false;
  // "Allows 3 users", and "now allows 10 projects".
  const counted = (word: Word): boolean => word.tag === "NOUN" && !word.measure;
  if (rivals?.before.measure)
    return !isStep(evidence, rivals.after) && !(gone.some(counted) && come.some(counted));
  if (rivals) return true;
  // With its value said again, what is left out is only when or for whom it holds.
  const repeated = (phrase: Phrase | undefined): boolean =>
    phrase !== undefined && !phrase.terms.some((word) => lacking.includes(word));
  const [value] = before.phrases;
  // "Now works with Zeta" may tell of one more.
  const gathers =
    (MANY_VALUED.has(before.relation) && !TASTES.has(before.relation)) ||
    (before.relation === "be" && value?.article === "a");
  return (
    !(repeated(value) && !gone.some(({ name }) => name)) &&
    ![...gone, ...come].some(({ measure }) => measure) &&
    gone.some(({ name }) => name) === come.some(({ name }) => name) &&
    (altered || corrects || !gathers)
  );
}

/** "The lane is blocked", and "the lane reopened on Friday". */
function isResolved(evidence: Evidence): boolean {
  const { before, gone, come } = evidence;
  const amiss = gone.some((word) => keyIn(word, UNSETTLED));
  return (
    (amiss || before.progressive) &&
    !before.head?.name &&
    turnIn(evidence, RESOLUTIONS) &&
    come.every(isDate)
  );
}

/** With only the subject in common, it takes a rival value, and no sign that it answers another question. */
function hasRivalValue(evidence: Evidence): boolean {
  const { before, fresh, shared, gone, come, rivals } = evidence;
  const after = fresh.claim;
  if (!rivals || !tellsOfOther(evidence)) return false;
  // "Opens at 9", and "now closes at 7".
  const otherVerb =
    after !== undefined &&
    !hasHappened(after) &&
    gone.some((word) => verbOf(word) === before.relation) &&
    come.some((word) => verbOf(word) === after.relation);
  const bare = come.every((word) => word === rivals.after || verbOf(word) === after?.relation);
  return !otherVerb && (bare || shared.filter(isWeighty).length > 1);
}

function evidenceOf(match: Match, before: Claim): Evidence {
  const { old, fresh, lacking, extra } = match;
  const difference = {
    gone: lacking.filter((word) => !inSubject(old, word) && isWeighty(word)),
    come: extra.filter((word) => !inSubject(fresh, word) && isWeighty(word)),
  };
  const rivals = rivalQuantities(difference, false)[0] ?? rivalOptions(difference);
  return { ...match, ...difference, before, rivals };
}

/** Whether the two are of one thing, and the news is not of a part or a namesake of it. */
function isOfTheSame(match: Match): boolean {
  const { old, fresh, shared, lacking, extra } = match;
  const own = extra.filter((word) => inSubject(fresh, word));
  return (
    isOfSubject(match) &&
    !lacking.some((word) => inSubject(old, word)) &&
    (own.length === 0 ||
      (!shared.some((word) => inSubject(fresh, word)) &&
        !own.some(({ name }) => name) &&
        fresh.claim !== undefined &&
        hasHappened(fresh.claim)))
  );
}

/** Given that there is a doubt, whether it is strong enough to act on. */
export function isConvincing(match: Match): boolean {
  const { old, fresh, shared, changed, negated } = match;
  const { claim } = old;
  if (!claim || claim.negated || !changed || !isOfTheSame(match)) return false;
  if (isHarmless(match) || !(isStanding(old) || match.corrects)) return false;
  const evidence = evidenceOf(match, claim);
  // A change to what was already so confirms it.
  const confirms = fresh.claim?.phrases.some(
    ({ slot, terms }) =>
      (slot === "to" || slot === "into") && terms.every((word) => old.roots.has(rootOf(word))),
  );
  if (confirms) return false;
  const said = shared.filter((word) => isWeighty(word) && !inSubject(old, word));
  // Nearly everything is about the speaker, so that counts for nothing.
  if (said.length < (isSpeaker(claim) ? 2 : 1))
    return !isSpeaker(claim) && !negated && (isResolved(evidence) || hasRivalValue(evidence));
  return tellsOfEnd(evidence) || (!negated && tellsOfOther(evidence));
}
