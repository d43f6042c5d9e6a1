// News that names all that an old fact is about, and nothing else, and says that it has ended or has
// another value. Then the grammar of neither matters.
import { hasHappened, isList } from "../grammar/claim.ts";
import { isCalendar } from "../grammar/phrases.ts";
import { isDeterminer, keyIn } from "../grammar/word.ts";
import { STATES } from "../knowledge/alternatives.ts";
import { BARE_VERBS } from "../knowledge/changes.ts";
import { ATTITUDES, TASTES } from "../knowledge/relations.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { hasOtherAmount } from "./amounts.ts";
import { hasCeased, hasGone, hasPalled, hasRetired, isDoneWithout } from "./endings.ts";
import { inSubject, isStanding, type Match, sameAgent, verbOf } from "./match.ts";
import { isPerson } from "./subjects.ts";
import { hasOtherName, hasOtherProperty, isOusted } from "./successors.ts";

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

const TESTS = [
  hasCeased,
  hasGone,
  hasRetired,
  isDoneWithout,
  hasOtherAmount,
  hasOtherState,
  isOusted,
  hasOtherName,
  hasOtherProperty,
];

export function endsOutright(match: Match): boolean {
  const { claim } = match.old;
  const felt =
    claim && ATTITUDES.has(claim.relation) && (isPerson(claim) || claim.relation !== "need");
  if (!isStanding(match.old) || claim?.negated || (claim && isList(claim))) return false;
  if (felt)
    return TASTES.has(claim.relation)
      ? hasPalled(match)
      : claim.relation === "need" && isDoneWithout(match);
  if (TASTES.has(match.fresh.claim?.relation ?? "")) return false;
  return TESTS.some((test) => test(match));
}
