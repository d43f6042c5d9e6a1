// The states that an event leaves behind: who sold a thing no longer has it.
import {
  APPOINTING,
  BEGINNINGS,
  DWELLINGS,
  ENDINGS,
  ENDS_BY_ITSELF,
  FINAL_EVENTS,
  JOBS,
  LEAVING_WORK,
  SHIFTS,
  SUCCEEDING,
} from "../knowledge/events.ts";
import { FORMS, OFFICES } from "../knowledge/nouns.ts";
import { PERIODS } from "../knowledge/units.ts";
import { type Claim, hasHappened, objectOf, phraseIn } from "./claim.ts";
import { inSlot, isCalendar, isNamed, type Phrase } from "./phrases.ts";
import { keyIn } from "./word.ts";

/** Whether a phrase only says when. After "to", a date is a new value instead. */
export function isDating({ terms, slot }: Phrase): boolean {
  return (
    !["to", "until", "for"].includes(slot) &&
    terms.every((word) => isCalendar(word) || (slot === "over" && keyIn(word, PERIODS)))
  );
}

/** The new value in "moved to X". An event without one, such as "moved the sofa", shifts nothing. */
export function targetOf(claim: Claim): Phrase | undefined {
  const sort = SHIFTS.get(claim.relation);
  if (!sort || claim.negated) return undefined;
  const object = objectOf(claim);
  const target = phraseIn(claim, "to", "into", "onto", "until");
  if (sort === "name" && !target)
    return claim.passive ? phraseIn(claim, "", "as") : phraseIn(claim, "as");
  // "Moved the desk to X" is about the desk, and its passive reading says so.
  const idiomatic =
    object?.article === undefined && ["house", "home"].includes(object?.head?.key ?? "");
  if (object && !object.head?.measure && !idiomatic) return undefined;
  const otherSlot = { rewrite: "in", reschedule: "for", cap: "at", set: "at", pin: "at" }[
    claim.relation
  ];
  return target ?? (otherSlot ? phraseIn(claim, otherSlot) : undefined);
}

/** The sort of event after which nothing goes on for the subject, if the claim tells of one. */
export function finalEventOf(claim: Claim): string | undefined {
  const event = FINAL_EVENTS.get(claim.relation);
  if (!event || claim.temporary || (event === "removal" && !claim.passive)) return undefined;
  const over =
    hasHappened(claim) ||
    (claim.passive && claim.tense === "present" && !claim.negated && claim.phrases.length === 0);
  // To be removed from a list, or shut down for repairs, is not the end.
  return over && (event === "death" || !phraseIn(claim, "", "from", "for")) ? event : undefined;
}

function appointment(state: Claim, event: Claim): Claim[] {
  const { relation, phrases } = state;
  if (relation === "take_over" && phrases[0]?.slot === "") {
    return ["own", "lead", "manage"].map((each) => ({
      ...state,
      relation: each,
      phrases: phrases.slice(0, 1),
    }));
  }
  const appointed = event.passive ? APPOINTING.has(relation) : SUCCEEDING.has(relation);
  const title = (phrase: Phrase): boolean =>
    event.passive && inSlot(phrase, "", "to") && (!isNamed(phrase) || keyIn(phrase.head, OFFICES));
  const role = phraseIn(state, "as") ?? phrases.find(title);
  if (!appointed || !role) return [];
  // "Acme named Ann as its chair" makes her the chair of Acme.
  const where = phrases.slice(phrases.indexOf(role) + 1).filter(({ slot }) => slot !== "from");
  const terms = role.terms.filter(({ lower, name }) => lower !== "new" || name);
  const article = role.article ?? (relation === "promote" ? undefined : "the");
  return [
    {
      ...state,
      relation: "be",
      phrases: [
        { ...role, terms, article, slot: "" },
        ...where.map((phrase) => (phrase.slot === "by" ? { ...phrase, slot: "of" } : phrase)),
      ],
    },
  ];
}

function beginning(state: Claim, event: Claim): Claim[] {
  const [first] = state.phrases;
  const relation = BEGINNINGS.get(state.relation);
  if (!first || !relation) return [];
  // "Was married to X" may be long over, unlike "got married to X".
  if (relation === state.relation)
    return event.passive && !event.changed
      ? []
      : [{ ...state, passive: true, phrases: [{ ...first, slot: "to" }] }];
  if (relation !== "work") return event.passive ? [] : [{ ...state, relation }];
  if (!first.head?.name || (state.relation === "hire") !== event.passive) return [];
  // One can also join a club, so it takes "as an engineer" to be sure of a job.
  const additive = state.additive || (state.relation === "join" && !phraseIn(state, "as"));
  return [{ ...state, relation, phrases: [{ ...first, slot: "at" }], additive }];
}

function ending(state: Claim, event: Claim): Claim[] {
  const {
    relation,
    phrases: [first, ...rest],
  } = state;
  const ended = (relations: readonly string[], phrases: Phrase[]): Claim[] =>
    relations.map((each) => ({ ...state, relation: each, negated: true, phrases }));
  const relations = ENDINGS.get(relation)?.split(" ") ?? [];
  // Who fires somebody keeps their own job, and a thing that is sold sells nothing.
  if (event.passive ? !["fire", "divorce"].includes(relation) : relation === "fire") return [];

  const job = first ? keyIn(first.head, JOBS) : !["leave", "lose"].includes(relation);
  if (LEAVING_WORK.has(relation) && job) {
    const employer = rest.filter((phrase) => inSlot(phrase, "at", "with"));
    return ended(["work"], employer);
  }
  if (!first)
    return ENDS_BY_ITSELF.has(relation)
      ? ended(
          relations.filter((each) => each !== "be" && each !== "live"),
          [],
        )
      : [];
  const direct =
    inSlot(first, "", "from", "of", "as", "with", "by") ||
    (relation === "quit" && first.slot === "on");
  // "Dropped my cup" is an accident, where "dropped X" or "dropped the X plan" is a decision.
  const accident =
    relation === "drop" &&
    first.article === "the" &&
    !isNamed(first) &&
    event.head?.key === "user" &&
    !keyIn(first.head, FORMS);
  if (
    accident ||
    !direct ||
    (first.article === "a" && relation !== "find") ||
    (targetOf(event) && relation !== "hand_over")
  )
    return [];
  // "Dropped it from the plan" and "left it at home" end less than "dropped it" does.
  const narrowing = rest.filter(
    (phrase) => inSlot(phrase, "from", "at", "on", "in", "of", "with") && relation !== "graduate",
  );
  return ended(relations, [
    first,
    ...narrowing.filter((phrase) => phrase.slot !== "with" || relation === "cancel"),
  ]);
}

/** "Settled into the new flat in X" says where somebody now lives. */
function newHome(state: Claim): Claim[] {
  const [home, place] = state.phrases;
  const settles =
    keyIn(home?.head, DWELLINGS) &&
    home?.article === "the" &&
    home.terms.some(({ lower }) => lower === "new");
  return settles && place?.slot === "in" && isNamed(place)
    ? [{ ...state, relation: "live", phrases: [place] }]
    : [];
}

export function aftermath(event: Claim): Claim[] {
  if (!hasHappened(event)) return [];
  const state: Claim = {
    ...event,
    tense: "present",
    changed: true,
    implied: true,
    passive: false,
    phrases: event.phrases.filter((phrase) => !isDating(phrase) && !inSlot(phrase, "after", "how")),
    asides: [...event.asides, ...event.phrases.filter(isDating)],
  };
  return [
    ...appointment(state, event),
    ...beginning(state, event),
    ...ending(state, event),
    ...newHome(state),
  ];
}

/** Where an earlier shift left things: after "moved to X", one lives in X. */
export function settled(event: Claim): Claim[] {
  const target = hasHappened(event) ? targetOf(event) : undefined;
  if (!target) return [];
  const sort = SHIFTS.get(event.relation);
  // "Rose to 5 in May" is one point of a series.
  if (sort === "amount" && event.phrases.some(isDating)) return [];
  const placed = sort === "place" && !target.head?.measure;
  return [placed ? ["live"] : sort === "choice" ? ["use"] : [], "be"].flat().map((relation) => ({
    ...event,
    relation,
    tense: "present",
    passive: false,
    implied: true,
    phrases: [{ ...target, slot: placed ? "in" : "" }],
    asides: event.phrases.filter(isDating),
  }));
}
