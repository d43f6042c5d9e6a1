// One claim can be put in several ways. The rules compare every reading of the new statement with
// every reading of the old, so that each rule needs to know only one form.
import {
  ACCOMPLISHING,
  EVENT_NOUNS,
  JOBS,
  LIGHT_ORDERS,
  SHIFTS,
  TAKING_A_JOB,
} from "../knowledge/events.ts";
import {
  ATTRIBUTES,
  OCCUPATIONS,
  OFFICES,
  PEOPLE,
  SINGLING,
  SPEAKERS,
} from "../knowledge/nouns.ts";
import { ATTRIBUTE_OF, MUTUAL, ROLE_OF } from "../knowledge/relations.ts";
import { aftermath, isDating } from "./aftermath.ts";
import { type Claim, hasHappened, isList, objectOf, phraseIn } from "./claim.ts";
import { inSlot, isNamed, type Phrase, phraseOf, termsOf } from "./phrases.ts";
import { isAdjective, keyIn, understood, type Word } from "./word.ts";

const isSomebody = ({ head }: Claim): boolean =>
  head !== undefined && (head.name || PEOPLE.has(head.key));

/** "Ann is the head of sales" as "the head of sales is Ann". */
export function inverted(claim: Claim): Claim | undefined {
  const role = objectOf(claim);
  if (claim.relation !== "be" || !role?.head || role.head.measure || isList(claim))
    return undefined;
  const office = keyIn(role.head, OFFICES) && role.article !== "a";
  if (!office && (role.article !== "the" || role.head.name)) return undefined;
  const holder =
    claim.head?.name ||
    claim.head?.key === "user" ||
    (claim.subject.length === 1 && !keyIn(claim.head, ATTRIBUTES));
  if (!holder && !role.terms.some((term) => keyIn(term, SINGLING))) return undefined;
  const subject = termsOf(claim.phrases.filter((phrase) => !isDating(phrase)));
  return { ...claim, subject, head: role.head, phrases: [phraseOf(claim.subject)], inverted: true };
}

/** "The fuse was blown by a surge" as "a surge blew the fuse". */
export function active(claim: Claim): Claim | undefined {
  const agent = phraseIn(claim, "by");
  if (!claim.passive || !agent || agent.head?.measure) return undefined;
  const object = { ...phraseOf(claim.subject), head: claim.head };
  const others = claim.phrases.filter((phrase) => phrase !== agent);
  return {
    ...claim,
    passive: false,
    subject: agent.terms,
    head: agent.head,
    phrases: [object, ...others],
  };
}

/** "We moved the desk to the hall" as "the desk was moved to the hall". */
function passive(claim: Claim): Claim | undefined {
  const [object, ...rest] = claim.phrases;
  const speaker = claim.subject.every((word) => keyIn(word, SPEAKERS));
  if (claim.passive || object?.slot !== "" || object.article === "a" || isList(claim))
    return undefined;
  if (["be", "have"].includes(claim.relation) || object.terms.every(({ measure }) => measure))
    return undefined;
  if (!hasHappened(claim) && !(speaker && claim.changed && rest.length > 0)) return undefined;

  // In "raised the limit on uploads to 5", what narrows the object comes along with it.
  const value = SHIFTS.has(claim.relation)
    ? rest.findIndex((phrase) => inSlot(phrase, "to", "from"))
    : 0;
  const narrowing = rest.slice(0, Math.max(0, value));
  // And in "Ann changed her name", the name is Ann's.
  const own =
    object.article === "the" &&
    keyIn(object.head, ATTRIBUTES) &&
    !isNamed(object) &&
    (claim.head?.name || claim.head?.key === "user");
  return {
    ...claim,
    passive: true,
    turned: true,
    subject: [...(own ? claim.subject : []), ...termsOf([object, ...narrowing])],
    head: object.head,
    phrases: [
      ...rest.slice(narrowing.length),
      ...(speaker || own ? [] : [phraseOf(claim.subject, "by")]),
    ],
  };
}

/** "Completed the sale of X" as "sold X". */
function verbal(claim: Claim): Claim {
  const [object, ...rest] = claim.phrases;
  const relation =
    object?.slot === "" && ACCOMPLISHING.has(claim.relation)
      ? EVENT_NOUNS.get(object.head?.key ?? "")
      : undefined;
  if (!object?.head || !relation) return claim;
  const of = object.terms.slice(object.terms.indexOf(object.head) + 1);
  return {
    ...claim,
    relation,
    passive: relation === "promote",
    phrases: of.length > 0 ? [phraseOf(of), ...rest] : rest,
  };
}

/** "Ann and Bob split up" as "Ann split up with Bob", and the other way round. */
function mutual(claim: Claim): Claim[] {
  const partners = claim.subject.filter(({ name, key }) => name || key === "user");
  if (!MUTUAL.has(claim.relation) || partners.length !== 2 || claim.subject.length !== 2) return [];
  if (claim.phrases.some((phrase) => !isDating(phrase))) return [];
  return [partners, partners.toReversed()].map(([one, other]) => ({
    ...claim,
    subject: [one as Word],
    head: one,
    phrases: [
      phraseOf(
        [other as Word],
        claim.relation === "break_up" ? "with" : claim.relation === "divorce" ? "from" : "to",
      ),
      ...claim.phrases,
    ],
  }));
}

function asAttribute(claim: Claim, owner: Word[], attribute: string, phrases: Phrase[]): Claim {
  const head = understood(attribute);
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
  if (role && holds && theThing && (isSomebody(claim) || claim.head?.key === "team")) {
    return { ...asAttribute(claim, first.terms, role, [phraseOf(subject)]), inverted: true };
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

/** "Made the page public" as "the page is now public". */
function result(claim: Claim): Claim | undefined {
  const object = objectOf(claim);
  const state = object?.terms.at(-1);
  const makes = ["make", "mark", "set", "paint"].includes(claim.relation) && hasHappened(claim);
  if (!makes || !object || !state || object.terms.length < 2 || !isAdjective(state))
    return undefined;
  const subject = object.terms.slice(0, -1);
  return {
    ...claim,
    subject,
    head: subject.at(-1),
    relation: "be",
    tense: "present",
    changed: true,
    phrases: [phraseOf([state])],
  };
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
      : TAKING_A_JOB.has(relation) && keyIn(first?.head, JOBS);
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

/** An order states a preference of whoever gives it. */
function wish(claim: Claim): Claim | undefined {
  if (!claim.imperative) return undefined;
  const user = understood("user");
  const phrases = claim.phrases
    .map((phrase) => ({ ...phrase, terms: phrase.terms.filter(({ key }) => key !== "user") }))
    .filter(({ terms, slot }) => terms.length > 0 && slot !== "how");
  const negated = claim.negated || ["drop", "skip", "avoid"].includes(claim.relation);
  const action =
    claim.negated && !LIGHT_ORDERS.has(claim.relation)
      ? [phraseOf([{ ...understood(claim.relation), doing: true }])]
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
  const event = verbal(claim);
  const voices = [
    ...new Set([claim, event]),
    active(event) ?? passive(event) ?? [],
    result(event) ?? [],
    mutual(event),
  ].flat();
  const states = [...voices, ...voices.flatMap(aftermath)];
  const forms = [...states, ...states.flatMap((state) => copular(state) ?? [])];
  const turned = forms.flatMap((form) =>
    [(!form.inverted && inverted(form)) || [], employment(form) ?? []].flat(),
  );
  return [...forms, ...turned, wish(claim) ?? []].flat();
}
