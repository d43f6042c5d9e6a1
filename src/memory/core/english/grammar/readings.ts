// One claim can be put in several ways. The rules compare every reading of the new statement with
// every reading of the old, so that each rule needs to know only one form.
import { JOBS, LIGHT_ORDERS, TAKING_A_JOB } from "../knowledge/events.ts";
import { ATTRIBUTES, OCCUPATIONS, PEOPLE } from "../knowledge/nouns.ts";
import { ATTRIBUTE_OF, EXCLUDED, ROLE_OF, STATIVE } from "../knowledge/relations.ts";
import { type Claim, hasHappened, phraseIn, valuesOf } from "./claim.ts";
import { impliedStates } from "./implied-states.ts";
import { inSlot, isNamed, type Phrase, phraseOf } from "./phrases.ts";
import { active, inverted, mutual, passive, purchase } from "./voices.ts";
import { impliedWord, keyIn, type Word } from "./word.ts";

function asAttribute(claim: Claim, owner: Word[], attribute: string, phrases: Phrase[]): Claim {
  const head = impliedWord(attribute);
  return { ...claim, relation: "be", passive: false, subject: [...owner, head], head, phrases };
}

/** "It costs 5" as "its price is 5", "Ann leads it" as "its lead is Ann", and their like. */
function copular(claim: Claim): Claim | undefined {
  const {
    relation,
    subject,
    phrases: [first, ...rest],
  } = claim;
  if (!first?.head || subject.length === 0) return undefined;
  const value = [{ ...first, slot: "" }, ...rest];
  if (relation === "work" && first.slot === "as")
    return { ...claim, relation: "be", phrases: value };
  const attribute = ATTRIBUTE_OF.get(relation);
  if (
    attribute &&
    (relation !== "report" || first.slot === "to") &&
    (relation !== "make" || first.head.measure === "money")
  ) {
    return asAttribute(claim, subject, attribute, value);
  }
  // Many people own cats, manage money or run marathons, but one owns "the" thing.
  const role = ROLE_OF.get(relation);
  const theThing =
    first.article === "the" || (first.article !== "a" && (first.head.name || claim.changed));
  const holds =
    !claim.passive && !first.head.measure && (first.slot === "" || relation === "responsible");
  const somebody = claim.head?.name || keyIn(claim.head, PEOPLE) || claim.head?.key === "team";
  if (role && holds && theThing && somebody) {
    return {
      ...asAttribute(claim, first.terms, role, [phraseOf(subject)]),
      inverted: true,
      shareable: true,
    };
  }
  // "Has a limit of 5".
  const at = first.terms.indexOf(first.head);
  if (relation !== "have" || !keyIn(first.head, ATTRIBUTES) || at === first.terms.length - 1)
    return undefined;
  return asAttribute(claim, [...subject, ...first.terms.slice(0, at)], first.head.key, [
    phraseOf(first.terms.slice(at + 1)),
    ...rest,
  ]);
}

/** "Is a nurse at the clinic" and "got a job at the clinic" as "works at the clinic". */
function employment(claim: Claim): Claim | undefined {
  const {
    relation,
    phrases: [first, second],
  } = claim;
  const job =
    relation === "be"
      ? keyIn(first?.head, OCCUPATIONS) && first?.head?.key !== "student"
      : TAKING_A_JOB.has(relation) &&
        first?.terms.every((word) => keyIn(word, JOBS) || ["new", "full_time"].includes(word.key));
  const startsAt = relation === "start" && inSlot(first, "at") && isNamed(first);
  if (claim.negated || !(job || startsAt)) return undefined;
  const employer = startsAt
    ? first
    : claim.phrases.find((phrase) => phrase !== first && inSlot(phrase, "at", "with"));
  if (!employer && relation === "be" && second) return undefined;
  const begun = relation !== "be" && hasHappened(claim);
  const state: Claim = {
    ...claim,
    relation: "work",
    phrases: employer ? [{ ...employer, slot: "at" }] : [],
    implied: true,
  };
  return begun ? { ...state, tense: "present", changed: true } : employer && state;
}

/** "Is vegetarian" as "does not eat meat", and "got a job" as "is no longer unemployed". */
function exclusions(claim: Claim): Claim[] {
  const { relation, negated } = claim;
  const happened = hasHappened(claim);
  if (happened === STATIVE.has(relation)) return [];
  const nouns = (words: Word[]): string[] =>
    words.filter(({ key }) => !["user", "new", "1th"].includes(key)).map(({ key }) => key);
  // In "the baby arrived", the subject is part of the event, and the news is about the speaker.
  const own = EXCLUDED.get(`${nouns(claim.subject).join("_")}_${relation}`);
  const object = happened ? (phraseIn(claim, "", "from")?.terms ?? []) : valuesOf(claim);
  const ended = EXCLUDED.get([negated ? `no_${relation}` : relation, ...nouns(object)].join("_"));
  const state = { ...claim, negated: true, implied: true, passive: false };
  if (happened) Object.assign(state, { tense: "present", changed: true });
  if (!ended) Object.assign(state, { subject: [], head: undefined });
  return ((ended ?? own)?.split(" ") ?? []).map((each) => {
    const [relation = "", ...keys] = each.split("_");
    return { ...state, relation, phrases: keys.map((key) => phraseOf([impliedWord(key)])) };
  });
}

/** An order states a preference of whoever gives it. */
function wish(claim: Claim): Claim | undefined {
  if (!claim.imperative) return undefined;
  const user = impliedWord("user");
  const phrases = claim.phrases
    .map((phrase) => ({ ...phrase, terms: phrase.terms.filter(({ key }) => key !== "user") }))
    .filter(({ terms, slot }) => terms.length > 0 && slot !== "how");
  const negated = claim.negated || ["drop", "skip", "avoid"].includes(claim.relation);
  const action =
    claim.negated && !LIGHT_ORDERS.has(claim.relation)
      ? [phraseOf([{ ...impliedWord(claim.relation), doing: true }])]
      : [];
  return {
    ...claim,
    subject: [user],
    head: user,
    relation: negated ? "want" : "prefer",
    negated,
    phrases: [...action, ...phrases],
    implied: true,
  };
}

/** Every way to take a claim, the claim itself first. */
export function readingsOf(claim: Claim): Claim[] {
  const event = purchase(claim);
  const voices = [
    ...new Set([claim, event]),
    active(event) ?? passive(event) ?? [],
    mutual(event),
  ].flat();
  const states = [...voices, ...voices.flatMap(impliedStates)];
  const forms = [...states, ...states.flatMap((state) => copular(state) ?? [])];
  const turned = forms.flatMap((form) =>
    [(!form.inverted && inverted(form)) || [], employment(form) ?? []].flat(),
  );
  return [...forms, ...turned, ...states.flatMap(exclusions), wish(claim) ?? []].flat();
}
