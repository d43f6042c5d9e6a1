// The states that an event implies: "sold the van" implies "no longer has the van".

import { STATES } from "../knowledge/alternatives.ts";
import {
  APPOINTING,
  BEGINNINGS,
  DISMISSING,
  ENDINGS,
  ENDS_BY_ITSELF,
  JOBS,
  LEAVING_WORK,
  SHIFTS,
  SUCCEEDING,
} from "../knowledge/events.ts";
import { FORMS, OFFICES } from "../knowledge/nouns.ts";
import { EXCLUDED } from "../knowledge/relations.ts";
import { type Claim, hasHappened, phraseIn } from "./claim.ts";
import { isDating, isIncidental, targetOf } from "./event.ts";
import { inSlot, isNamed, type Phrase } from "./phrases.ts";
import { keyIn } from "./word.ts";

function appointment(state: Claim, event: Claim): Claim[] {
  const { relation, phrases } = state;
  const appointed = event.passive ? APPOINTING.has(relation) : SUCCEEDING.has(relation);
  const title = (phrase: Phrase): boolean =>
    event.passive && inSlot(phrase, "", "to") && (!isNamed(phrase) || keyIn(phrase.head, OFFICES));
  const role = phraseIn(state, "as") ?? phrases.find(title);
  if (!appointed || !role) return [];
  // "Zed named Ann as its chair" makes her the chair of Zed.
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
  // "Went public" is a change of state, and "went home" is not.
  const isState = keyIn(first.head, STATES) || EXCLUDED.has(`be_${first.head?.key}`);
  if (state.relation === "go" && !(first.slot === "" && isState)) return [];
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
  // "Was fired" ends its subject's job, and "fired Ann" does not. For the other verbs it is the reverse.
  if (
    DISMISSING.has(relation)
      ? !event.passive
      : event.passive && !(relation === "divorce" && event.changed)
  )
    return [];

  // To give up "the treasurer's post" or a "second job" is to go on working.
  const whole = first?.terms.every(
    (word) => word === first.head || word.name || word.key === "user",
  );
  const job = first
    ? keyIn(first.head, JOBS) && whole && !inSlot(rest[0], "in")
    : !["leave", "lose"].includes(relation);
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
    inSlot(first, "", "from", "of", "as", "with") || (event.passive && first.slot === "by");
  // "Dropped my cup" and "dropped Leo at school" end nothing, where "dropped X" or "dropped the X plan" is a decision.
  const accident =
    relation === "drop" &&
    event.head?.key === "user" &&
    !keyIn(first.head, FORMS) &&
    (first.possessed || (first.article === "the" && !isNamed(first)) || inSlot(rest[0], "at"));
  // "Left town for the weekend" and "returned from Rome" end nothing, unlike "left X for Y".
  const errand =
    (relation === "return" && first.slot === "from") ||
    (["leave", "close"].includes(relation) &&
      rest.some((phrase) => phrase.slot === "for" && !isNamed(phrase)));
  if (
    accident ||
    errand ||
    !direct ||
    (first.article === "a" && relation !== "find") ||
    (targetOf(event) && relation !== "hand_over")
  )
    return [];
  // "Dropped it from the plan" and "left it at home" end less than "dropped it" does.
  const narrowing = rest.filter(
    (phrase) =>
      inSlot(phrase, "from", "at", "on", "in", "of", "with", "about") &&
      relation !== "graduate" &&
      first.slot !== "as",
  );
  return ended(relations, [
    first,
    ...narrowing.filter((phrase) => phrase.slot !== "with" || relation === "cancel"),
  ]);
}

export function impliedStates(event: Claim): Claim[] {
  if (!hasHappened(event)) return [];
  const state: Claim = {
    ...event,
    tense: "present",
    changed: true,
    implied: true,
    passive: false,
    phrases: event.phrases.filter(
      (phrase) =>
        !isDating(phrase) && !isIncidental(event, phrase) && !inSlot(phrase, "after", "how"),
    ),
    asides: [...event.asides, ...event.phrases.filter(isDating)],
  };
  return [...appointment(state, event), ...beginning(state, event), ...ending(state, event)];
}

/** Where an earlier shift left things: after "moved to X", one lives in X. */
export function statesAfterMove(event: Claim): Claim[] {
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
