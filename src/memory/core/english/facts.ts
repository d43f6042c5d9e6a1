import { type Traits, withDefaults } from "../metabolism/defaults.ts";
import type { Fact, GivenFact } from "../metabolism/memory.ts";
import { type Analysis, analyse } from "./analysis.ts";
import { type Claim, hasHappened, valuesOf } from "./grammar/claim.ts";
import type { Word } from "./grammar/word.ts";
import { INTENDING } from "./knowledge/function-words.ts";
import { ORIGINS, STATIVE, TASTES } from "./knowledge/relations.ts";
import type { Language } from "./language.ts";

/** For a text that the grammar cannot parse. */
const OPENS_WITH_USER = /^\W*(?:(?:the\s+)?user(?:['’]s)?|i(?:['’](?:m|ve|d|ll))?|my)(?![\w/-])/i;

function isAboutUser(unit: string, { assertions: [first] }: Analysis): boolean {
  const claim = first?.readings[0];
  if (!first || !claim) return OPENS_WITH_USER.test(unit);
  const isUser = ({ lower }: Word): boolean => lower === "user";
  const user = claim.subject.find(isUser);
  const shared = first.words.some(({ lower }) => lower === "and");
  if (user)
    return user.owner === true || user === claim.head || shared || user === claim.subject.at(-1);
  // "Call me Al", "Ann is my aunt", "Prefers tea".
  if (claim.imperative) return valuesOf(claim).some(isUser) || OPENS_WITH_USER.test(unit);
  if (claim.relation === "be") return valuesOf(claim).some((word) => isUser(word) && word.owner);
  return claim.subject.length === 0 && TASTES.has(claim.relation);
}

function typeOf(claim: Claim | undefined): string {
  if (!claim) return "fact";
  if (claim.modal === "unreal") return claim.conditional ? "instruction" : "possibility";
  if (claim.imperative) return "instruction";
  if (claim.tense === "future" || (INTENDING.has(claim.relation) && !claim.passive)) return "plan";
  if (TASTES.has(claim.relation) || claim.subject.some(({ key }) => key === "favorite"))
    return "preference";
  const state = STATIVE.has(claim.relation) || (ORIGINS.has(claim.relation) && claim.passive);
  return hasHappened(claim) && !state ? "event" : "fact";
}

export function traitsOf(unit: string, analysis: Analysis): Traits {
  const claim = analysis.assertions[0]?.readings[0];
  return {
    aboutUser: isAboutUser(unit, analysis),
    hasSubject: Boolean(claim?.subject.length),
    type: typeOf(claim),
    temporary: Boolean(claim?.temporary),
  };
}

export function completeFact(language: Language, given: GivenFact): Fact {
  return withDefaults(given, { traitsOf: (unit) => traitsOf(unit, analyse(language, unit)) });
}
