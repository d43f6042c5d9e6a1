// News that names all that an old fact is about, and nothing else, and says that it has ended or has
// another value. Then the grammar of neither matters.
import { isList } from "../grammar/claim.ts";
import { ATTITUDES, TASTES } from "../knowledge/relations.ts";
import { hasOtherAmount } from "./amounts.ts";
import { hasCeased, hasGone, hasPalled, hasRetired, isDoneWithout } from "./endings.ts";
import { isStanding, type Match } from "./match.ts";
import { hasOtherOption, hasOtherState, isOutOfIt } from "./states.ts";
import { isPerson } from "./subjects.ts";
import { hasOtherName, hasOtherProperty, isExchanged, isOusted, isVacated } from "./successors.ts";

type Test = (match: Match) => boolean;

const OF_FACTS: Test[] = [
  hasCeased,
  hasGone,
  hasRetired,
  isDoneWithout,
  isOutOfIt,
  hasOtherAmount,
  hasOtherState,
  hasOtherOption,
  hasOtherName,
  hasOtherProperty,
  isOusted,
  isExchanged,
  isVacated,
];
/** What somebody feels outlasts most of what happens to its object. */
const OF_TASTES: Test[] = [hasPalled, hasOtherOption];

function testsFor({ old: { claim }, fresh }: Match): Test[] {
  const relation = claim?.relation ?? "";
  if (TASTES.has(relation)) return OF_TASTES;
  if (claim && relation === "need" && isPerson(claim)) return [isDoneWithout];
  const felt = ATTITUDES.has(relation) && relation !== "need";
  return felt || TASTES.has(fresh.claim?.relation ?? "") ? [] : OF_FACTS;
}

export function endsOutright(match: Match): boolean {
  const { claim } = match.old;
  if (!isStanding(match.old) || (claim && (claim.negated || isList(claim)))) return false;
  return testsFor(match).some((test) => test(match));
}
