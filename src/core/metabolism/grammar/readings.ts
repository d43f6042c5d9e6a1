// One claim can be put in several ways, and an event leaves states behind. The rules compare every
// reading of the new statement with every reading of the old, so each rule knows only one form.
import {
  ANY_RELATION,
  APPOINTING,
  BEGINNINGS,
  ENDINGS,
  FINAL_EVENTS,
  JOBS,
  LEAVING_WORK,
  REPLACING,
  SHIFTS,
} from "../knowledge/events.ts";
import {
  ATTRIBUTES,
  OCCUPATIONS,
  OFFICES,
  PEOPLE,
  SINGLING,
  SPEAKERS,
} from "../knowledge/nouns.ts";
import { ATTRIBUTE_OF, ROLE_OF } from "../knowledge/relations.ts";
import type { Claim } from "./claim.ts";
import { isCalendar, type Phrase, termsOf } from "./phrases.ts";
import { understood, type Word } from "./word.ts";

export function phraseOf(terms: Word[], slot = ""): Phrase {
  return { slot, terms, head: terms.at(-1), item: 0 };
}

export function objectOf({ phrases: [first] }: Claim): Phrase | undefined {
  return first?.slot === "" ? first : undefined;
}

/** Whether a claim tells of something that has happened, as against how things are. */
export function hasHappened({ tense, passive, changed, negated }: Claim): boolean {
  return (
    !negated &&
    (tense === "past" || tense === "done" || (tense === "present" && passive && changed))
  );
}

const isNamed = ({ head, subject }: Claim): boolean =>
  head !== undefined &&
  (head.name || head.key === "user" || (subject.length === 1 && !ATTRIBUTES.has(head.key)));
const isDated = ({ terms, slot }: Phrase): boolean => slot !== "to" && terms.every(isCalendar);

/** "Ann is the head of sales" as "the head of sales is Ann". */
export function inverted(claim: Claim): Claim | undefined {
  const role = objectOf(claim);
  if (
    claim.relation !== "be" ||
    !role?.head ||
    (role.head.name && !OFFICES.has(role.head.key)) ||
    role.head.measure ||
    role.article === "a"
  )
    return undefined;
  const singled = role.terms.some(({ key }) => SINGLING.has(key));
  if (
    !(role.article === "the" || OFFICES.has(role.head.key)) ||
    !(isNamed(claim) || singled) ||
    claim.phrases.some(({ item }) => item > 0)
  )
    return undefined;
  const subject = termsOf(claim.phrases.filter((phrase) => !isDated(phrase)));
  return { ...claim, subject, head: role.head, phrases: [phraseOf(claim.subject)], inverted: true };
}

/** "The fuse was blown by a surge" as "a surge blew the fuse". */
export function active(claim: Claim): Claim | undefined {
  const agent = claim.phrases.find(({ slot, head }) => slot === "by" && !head?.measure);
  if (!claim.passive || !agent) return undefined;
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
  const object = objectOf(claim);
  if (
    claim.passive ||
    !object ||
    object.article === "a" ||
    object.head?.measure ||
    !hasHappened(claim)
  )
    return undefined;
  if (/^(?:be|have)$/.test(claim.relation) || claim.phrases.some(({ item }) => item > 0))
    return undefined;
  // "Raised the limit on uploads to 5": what narrows the object comes along with it.
  const rest = claim.phrases.slice(1);
  const narrowing = SHIFTS.has(claim.relation)
    ? rest.slice(
        0,
        Math.max(
          0,
          rest.findIndex(({ slot }) => /^(?:to|from)$/.test(slot)),
        ),
      )
    : [];
  const owner =
    claim.head &&
    (claim.head.name || claim.head.key === "user") &&
    object.article === "the" &&
    ATTRIBUTES.has(object.head?.key ?? "") &&
    object.terms.length <= 2 &&
    !object.terms.some((term) => term.owner)
      ? claim.subject
      : [];
  const agent =
    claim.subject.length > 0 && !SPEAKERS.has(claim.head?.key ?? "")
      ? [phraseOf(claim.subject, "by")]
      : [];
  const subject = [...owner, ...termsOf([object, ...narrowing])];
  return {
    ...claim,
    passive: true,
    turned: true,
    subject,
    head: object.head,
    phrases: [...rest.slice(narrowing.length), ...agent],
  };
}

function withAttribute(claim: Claim, owner: Word[], attribute: string, value: Phrase[]): Claim {
  const head = understood(attribute);
  return {
    ...claim,
    relation: "be",
    passive: false,
    subject: [...owner, head],
    head,
    phrases: value,
  };
}

/** "It costs 5" as "its price is 5", and "Ann leads it" as "its lead is Ann". */
function attributes(claim: Claim): Claim[] {
  const [first, ...rest] = claim.phrases;
  if (!first || claim.subject.length === 0) return [];
  const attribute = ATTRIBUTE_OF.get(claim.relation);
  if (attribute && (claim.relation !== "report" || first.slot === "to")) {
    return [withAttribute(claim, claim.subject, attribute, [{ ...first, slot: "" }, ...rest])];
  }
  const role = ROLE_OF.get(claim.relation);
  const holds =
    role &&
    !claim.passive &&
    first.article !== "a" &&
    (claim.head?.name || PEOPLE.has(claim.head?.key ?? "") || claim.head?.key === "team") &&
    (first.slot === "" || claim.relation === "responsible");
  // Many people own cats, manage money or run marathons; one owns "the" thing.
  if (
    holds &&
    (first.article === "the" || first.head?.name || claim.changed) &&
    !first.head?.measure
  )
    return [
      { ...withAttribute(claim, first.terms, role, [phraseOf(claim.subject)]), inverted: true },
    ];
  if (claim.relation === "work" && first.slot === "as")
    return [{ ...claim, relation: "be", phrases: [{ ...first, slot: "" }, ...rest] }];
  // "Has a limit of 5" and "has a cat named Tom".
  const split = first.terms.indexOf(first.head);
  if (
    claim.relation === "have" &&
    first.head &&
    ATTRIBUTES.has(first.head.key) &&
    split < first.terms.length - 1
  ) {
    const value = phraseOf(first.terms.slice(split + 1));
    return [
      withAttribute(claim, [...claim.subject, ...first.terms.slice(0, split)], first.head.key, [
        value,
        ...rest,
      ]),
    ];
  }
  return [];
}

/** "Is a nurse at the clinic" implies "works at the clinic". */
function employment(claim: Claim): Claim[] {
  const [role, place] = claim.phrases;
  const job =
    claim.relation === "be"
      ? OCCUPATIONS.has(role?.head?.key ?? "") && role?.head?.key !== "student"
      : /^(?:have|get|take|start|accept|land)$/.test(claim.relation) &&
        JOBS.has(role?.head?.key ?? "");
  const started = claim.relation === "start" && role?.slot === "at" && role.head?.name;
  const employer = started
    ? role
    : job && place && /^(?:at|with)$/.test(place.slot)
      ? place
      : undefined;
  if (!employer || claim.negated) return [];
  const begun = claim.relation !== "be" && hasHappened(claim);
  return [
    {
      ...claim,
      relation: "work",
      phrases: [{ ...employer, slot: "at" }],
      implied: true,
      ...(begun ? { tense: "present", changed: true } : {}),
    },
  ];
}

/** The states that an event leaves behind. */
function aftermath(claim: Claim): Claim[] {
  if (!hasHappened(claim)) return [];
  const { relation } = claim;
  const phrases = claim.phrases.filter(
    (phrase) => !isDated(phrase) && !/^(?:after|how)$/.test(phrase.slot),
  );
  const state: Claim = {
    ...claim,
    tense: "present",
    changed: true,
    implied: true,
    passive: false,
    phrases,
    dated: claim.phrases.filter(isDated),
  };
  const [first] = phrases;
  const states: Claim[] = [];

  const role =
    phrases.find(({ slot }) => slot === "as") ??
    (claim.passive && APPOINTING.has(relation)
      ? phrases.find(
          ({ slot, head }) =>
            (/^(?:to|)$/.test(slot) && !head?.name) || OFFICES.has(head?.key ?? ""),
        )
      : undefined);
  const appointed =
    role &&
    APPOINTING.has(relation) &&
    (claim.passive ? !REPLACING.has(relation) : /^(?:take_over|succeed|replace)$/.test(relation));
  if (appointed) {
    const where = phrases
      .slice(phrases.indexOf(role) + 1)
      .filter(({ slot }) => !/^(?:from|by)$/.test(slot));
    const by = phrases
      .filter(({ slot }) => slot === "by")
      .map((phrase) => ({ ...phrase, slot: "of" }));
    states.push({ ...state, relation: "be", phrases: [{ ...role, slot: "" }, ...where, ...by] });
  }
  if (relation === "take_over" && first?.slot === "")
    states.push(
      { ...state, relation: "own", phrases: [first] },
      { ...state, relation: "lead", phrases: [first] },
    );

  const begun = BEGINNINGS.get(relation);
  if (
    begun &&
    first &&
    (begun !== "work" || (first.head?.name && (relation === "join" || claim.passive)))
  ) {
    const slot = begun === "work" ? "at" : first.slot;
    states.push({
      ...state,
      relation: begun,
      phrases: begun === "work" ? [{ ...first, slot }] : phrases,
      additive: claim.additive || (relation === "join" && !role),
    });
  }
  if (/^(?:marry|engage)$/.test(relation) && claim.changed && first) states.push(state);

  const gone =
    claim.passive && relation !== "fire"
      ? undefined
      : first && /^(?:|from|of|as|with|by)$/.test(first.slot)
        ? first
        : undefined;
  const ended = ENDINGS.get(relation)?.split(" ") ?? [];
  const shifted =
    SHIFTS.has(relation) &&
    phrases.some(({ slot, head }) => slot === "to" || (head?.measure && slot !== ""));
  const job =
    LEAVING_WORK.has(relation) &&
    (relation !== "fire" || claim.passive) &&
    (gone ? JOBS.has(gone.head?.key ?? "") : relation !== "leave" && relation !== "lose" && !first);
  if (job) {
    const employer = phrases.slice(1).filter(({ slot }) => /^(?:at|with)$/.test(slot));
    states.push({ ...state, relation: "work", negated: true, phrases: employer });
  } else if (
    gone &&
    !shifted &&
    (gone.article !== "a" || relation === "find") &&
    (relation !== "fire" || claim.passive)
  ) {
    // "Dropped it from the plan" and "left it at home" end less than "dropped it" does.
    const narrowing = phrases.slice(1).filter(({ slot }) => /^(?:from|at|on|in|of)$/.test(slot));
    states.push(
      ...ended.map((each) => ({
        ...state,
        relation: each,
        negated: true,
        phrases: [gone, ...narrowing],
      })),
    );
  } else if (
    (!first &&
      !claim.passive &&
      ended[0] !== ANY_RELATION &&
      /^(?:graduate|divorce|break_up|separate)$/.test(relation)) ||
    (!first && relation === "divorce")
  ) {
    states.push(
      ...ended
        .filter((each) => each !== "be" && each !== "live")
        .map((each) => ({ ...state, relation: each, negated: true })),
    );
  }
  if (claim.passive && relation === "fire")
    states.push({ ...state, relation: "work", negated: true, phrases: [] });
  return states;
}

/** An order states a preference of whoever gives it. */
function wish(claim: Claim): Claim[] {
  if (!claim.imperative) return [];
  const user = understood("user");
  const phrases = claim.phrases
    .map((phrase) => ({ ...phrase, terms: phrase.terms.filter(({ key }) => key !== "user") }))
    .filter(({ terms, slot }) => terms.length > 0 && slot !== "how");
  const action =
    claim.negated && !/^(?:use|give|send|include|add|put|show|do)$/.test(claim.relation)
      ? [phraseOf([{ ...understood(claim.relation), doing: true }])]
      : [];
  return [
    {
      ...claim,
      subject: [user],
      head: user,
      relation: claim.negated ? "want" : "prefer",
      phrases: [...action, ...phrases],
      implied: true,
      modal: claim.modal === "unreal" ? "unreal" : undefined,
    },
  ];
}

/** Every way to take a claim, the claim itself first. */
export function readingsOf(claim: Claim): Claim[] {
  const voices = [claim, active(claim) ?? passive(claim) ?? []].flat();
  const states = [...voices, ...voices.flatMap(aftermath)];
  const forms = [...states, ...states.flatMap(attributes)];
  return [
    ...forms,
    ...forms.flatMap((form) => [inverted(form) ?? [], employment(form)].flat()),
    ...wish(claim),
  ];
}

/** The sort of event after which nothing goes on for the subject, if the claim tells of one. */
export function finalEventOf(claim: Claim): string | undefined {
  const event = FINAL_EVENTS.get(claim.relation);
  const over =
    hasHappened(claim) ||
    (claim.passive && claim.tense === "present" && !claim.negated && event !== "removal");
  const partial =
    claim.phrases.some(({ slot }) => /^(?:|from|for)$/.test(slot) && event !== "death") ||
    claim.temporary;
  return over && !partial && (event !== "removal" || claim.passive) ? event : undefined;
}
