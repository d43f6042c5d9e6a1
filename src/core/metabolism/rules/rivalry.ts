// The same subject in the same relation, with another value.
import type { Claim } from "../grammar/claim.ts";
import { isCalendar, type Phrase, termsOf } from "../grammar/phrases.ts";
import { isAdjective, type Word } from "../grammar/word.ts";
import { OCCASIONS, STYLES } from "../knowledge/alternatives.ts";
import { CHOICES } from "../knowledge/events.ts";
import { ATTRIBUTES, OCCUPATIONS, OFFICES, SEVERAL } from "../knowledge/nouns.ts";
import { holdsOneValue, MANY_VALUED, ORIGINS, SCHEDULING, TASTES } from "../knowledge/relations.ts";
import { wordMap } from "../knowledge/table.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { isAttribute, isPerson, sameSubject } from "./subjects.ts";
import {
  clash,
  type Difference,
  differenceOf,
  optionsIn,
  phraseWith,
  sameScope,
  sizeOf,
} from "./values.ts";

/** Relations that answer the same question. */
const KINDRED = wordMap({
  be: "locate base headquarters sit set schedule",
  work: "employ",
  host: "deploy",
  write: "implement",
});
const PLACES = /^(?:in|at|on|from)$/;

function sameRelation(old: Claim, fresh: Claim): boolean {
  const [a, b] = [old.relation, fresh.relation];
  if (a === b)
    return (
      old.passive === fresh.passive ||
      SCHEDULING.has(a) ||
      (!ORIGINS.has(a) && old.phrases[0]?.slot !== "by" && fresh.phrases[0]?.slot !== "by")
    );
  if (TASTES.has(a) && TASTES.has(b)) return a !== "like" && (b !== "like" || fresh.changed);
  if ([a, b].every((each) => each === "live" || each === "base")) return true;
  return (KINDRED.get(a) ?? a) === (KINDRED.get(b) ?? b);
}

/** "Has 2 cats" and "starts at 9" hold one number; "supports version 2" and "has a call at 9" do not. */
function quantityRivalry(old: Claim, fresh: Claim, a: Word, b: Word): Certainty {
  const [before, after] = [phraseWith(old, a), phraseWith(fresh, b)];
  const { relation, changed } = fresh;
  const opposed =
    before.slot !== after.slot &&
    [before, after].some(({ slot }) => /^(?:from|to|until|before|after|over|under)$/.test(slot));
  if (opposed && !changed) return NO;
  const [object] = fresh.phrases;
  if (
    object?.slot === "" &&
    object.article === "a" &&
    object.head !== b &&
    !ATTRIBUTES.has(object.head?.key ?? "")
  )
    return relation === "be" && object === after ? sureIf(changed) : maybeIf(changed);
  if (isCalendar(b) || b.measure === "time") {
    const recurring =
      b.measure === "weekday" && (isPerson(fresh) || /^(?:open|close|run|meet|go)$/.test(relation));
    if (recurring)
      return changed ? sureIf(!isPerson(fresh)) : maybeIf(!isPerson(fresh) && relation !== "open");
    const itinerary = isPerson(fresh) && b.measure === "date" && !ORIGINS.has(relation);
    if (SCHEDULING.has(relation) && !itinerary) return SURE;
    return changed
      ? sureIf(b.measure === "time")
      : maybeIf(!MANY_VALUED.has(relation) && !itinerary);
  }
  // A number after a noun is a label, as in "room 4", and one can have to do with many rooms.
  const label =
    b.measure === "rank" ||
    (b.measure === "number" && (after.terms.indexOf(b) > 0 || /^\d+\.\d+\./.test(b.key)));
  if (label && relation !== "be" && !holdsOneValue(relation, after.slot)) {
    const chosen = CHOICES.has(relation) || /^(?:run|need|target)$/.test(relation);
    return chosen
      ? changed ||
        (b.measure === "number" && after.terms.some(({ name }) => name) && !isPerson(fresh))
        ? SURE
        : maybeIf(after.terms.some(({ name }) => name))
      : NO;
  }
  if (/^(?:like|support|offer|sell|accept|include|know|stock)$/.test(relation))
    return changed ? SURE : maybeIf(relation !== "like");
  return after === object && after.article === "a" ? sureIf(changed) : SURE;
}

function optionRivalry(fresh: Claim, after: Phrase, choice: string): Certainty {
  const { relation, changed } = fresh;
  const leading = after === fresh.phrases[0];
  if (
    !leading &&
    (OCCASIONS.has(choice) || !STYLES.has(choice)) &&
    choice !== "period" &&
    relation !== "prefer"
  )
    return maybeIf(changed);
  if (relation === "prefer")
    return sureIf(
      leading ||
        !OCCASIONS.has(choice) ||
        changed ||
        (fresh.phrases.length === 2 &&
          !fresh.implied &&
          choice === "daytime" &&
          fresh.phrases[0]?.terms[0]?.doing),
    );
  if (relation === "want" || fresh.imperative)
    return STYLES.has(choice) || changed
      ? SURE
      : maybeIf(choice === "period" || choice === "channel");
  if (relation === "be") {
    if (choice === "language" && !isAttribute(fresh) && after.slot === "") return maybeIf(changed);
    const scale = /^(?:size|hand|compass|length|tone|skill|transport|pet|drink|daytime)$/.test(
      choice,
    );
    return sureIf(changed || isAttribute(fresh) || !scale || choice === "hand");
  }
  if (choice === "period") return sureIf(changed || !isPerson(fresh));
  if (MANY_VALUED.has(relation)) {
    const chosen =
      (CHOICES.has(relation) || relation === "run") && choice !== "drink" && choice !== "color";
    return changed && chosen ? SURE : maybeIf(chosen && (STYLES.has(choice) || choice === "hours"));
  }
  return sureIf(
    changed ||
      holdsOneValue(relation, after.slot) ||
      (fresh.passive && STYLES.has(choice) && choice !== "language"),
  );
}

const isNamed = ({ terms }: Phrase): boolean => terms.some(({ name }) => name);

/** Two values of a relation that holds one. */
export function oneValue(before: Phrase, after: Phrase, changed: boolean): Certainty {
  if (isNamed(before) !== isNamed(after)) return maybeIf(changed);
  if (!isNamed(after)) {
    const alike = before.head?.key === after.head?.key;
    return changed || alike
      ? sureIf(changed || after.article === "the")
      : maybeIf(
          before.slot === after.slot && before.article === after.article && after.article !== "a",
        );
  }
  if (!PLACES.test(before.slot)) return SURE;
  const [from, to] = [sizeOf(before), sizeOf(after)];
  // Who moves to another country has left their town, but one can move within a country.
  return from === to ? SURE : changed ? sureIf(to < from) : NO;
}

function identity(old: Claim, fresh: Claim, before: Phrase, after: Phrase): Certainty {
  const { changed } = fresh;
  const [a, b] = [before.head, after.head];
  if (!a || !b) return NO;
  if (before.slot !== "" && after.slot !== "") {
    if (
      before.slot !== after.slot &&
      ![before, after].every(({ slot }) => /^(?:in|at|on)$/.test(slot))
    )
      return NO;
    const staying = isPerson(fresh) && after.slot !== "from" && fresh.relation === "be";
    if (staying && before.head?.key !== after.head?.key)
      return maybeIf(isNamed(before) && isNamed(after) && old.relation === "be");
    return least(
      oneValue(before, after, changed),
      sureIf(changed || !/^(?:with|for|about|to)$/.test(after.slot)),
    );
  }
  const single = isAttribute(fresh) || isAttribute(old);
  if (SEVERAL.has(fresh.head?.key ?? "") && !single)
    return maybeIf(
      a.name && b.name && !fresh.inverted && !old.inverted && isAdjective(a) === isAdjective(b),
    );
  if (single && before.slot === after.slot) {
    const plural = fresh.head !== undefined && fresh.head.lower === `${fresh.head.key}s`;
    const remark =
      [a, b].some((word) => isAdjective(word) && !word.tags.includes("NOUN") && !word.name) &&
      !/^(?:status|state|level|priority|severity|stage|mode|color|setting|theme)$/.test(
        fresh.head?.key ?? "",
      );
    if (remark || Boolean(a.measure) !== Boolean(b.measure)) return maybeIf(changed && !remark);
    if (a.measure) return maybeIf(a.measure === b.measure);
    return sureIf(
      (!plural &&
        before.article !== "a" &&
        !/^(?:goal|target|policy|plan)$/.test(fresh.head?.key ?? "")) ||
        changed,
    );
  }
  if (before.slot !== after.slot) return NO;
  const jobs = [a, b].every(({ key }) => OCCUPATIONS.has(key) || OFFICES.has(key));
  if (jobs && !fresh.inverted)
    return changed
      ? SURE
      : maybeIf(
          before.article === after.article &&
            !before.terms.concat(after.terms).some(({ key }) => key === "student"),
        );
  const entity = fresh.head === undefined || fresh.head.name || fresh.head.key === "user";
  const role = !entity || OFFICES.has(fresh.head?.key ?? "");
  const named = (phrase: Phrase): boolean =>
    isNamed(phrase) ||
    phrase.head?.key === "user" ||
    fresh.inverted === true ||
    old.inverted === true;
  if (role && named(before) && named(after)) {
    if (
      isPerson(fresh) &&
      (isAdjective(a) || isAdjective(b) || after.article === "a" || before.article === "a") &&
      !fresh.inverted
    )
      return NO;
    return sureIf(before.article === after.article || changed || fresh.inverted || old.inverted);
  }
  // "Is a citizen of X", "is a red car": the same noun, told apart in two ways.
  if (a.key === b.key)
    return changed
      ? MAYBE
      : maybeIf(
          isNamed(before) &&
            isNamed(after) &&
            /^(?:citizen|native|resident|subsidiary|division|part|national)$/.test(a.key),
        );
  const nouns =
    !isAdjective(a) && !isAdjective(b) && before.article !== "a" && after.article !== "a";
  return role && nouns && !isPerson(fresh)
    ? sureIf(changed)
    : maybeIf(changed && role && !isPerson(fresh));
}

/** The first phrase of each claim is its value. */
function valueRivalry(old: Claim, fresh: Claim, before: Phrase, after: Phrase): Certainty {
  const { relation, changed } = fresh;
  if (relation === "be" || old.relation === "be") return identity(old, fresh, before, after);
  const single = holdsOneValue(relation, after.slot) && holdsOneValue(old.relation, before.slot);
  if (!single && before.slot !== after.slot) return NO;
  const alike = before.head?.key === after.head?.key;
  // "Plays the position of X" names the property that it gives a value.
  if (alike && before.ofFrame && after.ofFrame) {
    const placed = single && least(oneValue(before, after, changed), SURE) === SURE;
    return sureIf(
      placed ||
        (ATTRIBUTES.has(after.head?.key ?? "") &&
          !/^(?:language|sport|field)$/.test(after.head?.key ?? "") &&
          fresh.tense === "present"),
    );
  }
  if (single) {
    const several =
      /^(?:work|study|belong|run|build|host|deploy|store|keep|hold|report)$/.test(relation) &&
      !isNamed(after);
    const workplace = relation === "work" && (before.slot === "in") !== (after.slot === "in");
    if (workplace || (relation === "work" && !isNamed(before) && !changed)) return NO;
    return least(oneValue(before, after, changed), sureIf(!several || changed));
  }
  if (relation === "prefer")
    return alike
      ? sureIf(changed || isNamed(after))
      : maybeIf(
          (changed && !fresh.imperative && isNamed(before) === isNamed(after)) ||
            (isNamed(before) && isNamed(after) && !fresh.imperative),
        );
  const purpose = fresh.phrases
    .slice(1)
    .some(
      ({ slot, terms }) =>
        /^(?:for|as|to)$/.test(slot) &&
        terms.every(({ key }) => termsOf(old.phrases).some((word) => word.key === key)),
    );
  if (CHOICES.has(relation) && purpose && relation !== "work") return sureIf(changed);
  if (relation === "drive" && after.slot === "")
    return changed ? SURE : maybeIf(isNamed(before) && isNamed(after));
  if (MANY_VALUED.has(relation))
    return maybeIf(changed && isNamed(before) && isNamed(after) && CHOICES.has(relation));
  if (fresh.tense === "past") return maybeIf(fresh.passive && isNamed(before) && isNamed(after));
  return changed
    ? sureIf(isNamed(before) && isNamed(after) && after.slot !== "")
    : maybeIf(isNamed(before) && isNamed(after));
}

function contest(old: Claim, fresh: Claim, difference: Difference): Certainty {
  const { gone, come } = difference;
  const quantities = gone
    .flatMap((a) => come.map((b) => [a, b, clash(a, b, fresh.changed)] as const))
    .filter(([, , certainty]) => certainty);
  // Only the first pair is the value: in "5 in 2020" and "8 in 2021" the second is the scope.
  const [a, b, certainty] = quantities[0] ?? [];
  if (a && b && certainty) {
    const together =
      fresh.changed || old.relation === "be"
        ? quantities.flatMap(([x, y]) =>
            x.measure === "time" && isCalendar(a) && fresh.changed ? [x, y] : [],
          )
        : [];
    return least(
      certainty,
      quantityRivalry(old, fresh, a, b),
      sameScope(old, fresh, [a, b, ...together]),
    );
  }
  const [x, y, choice] = optionsIn(difference) ?? [];
  if (x && y && choice) {
    const stylistic = STYLES.has(choice) && TASTES.has(fresh.relation);
    const scope = sameScope(old, fresh, [x, y]);
    const opposed = most(scope, maybeIf(stylistic && fresh.implied));
    const verdict = least(optionRivalry(fresh, phraseWith(fresh, y), choice), opposed);
    if (verdict || fresh.relation !== "be")
      return most(verdict, maybeIf(phraseWith(fresh, y).ofFrame && phraseWith(old, x).ofFrame));
  }
  const [before, after] = [phraseWith(old, gone[0] as Word), phraseWith(fresh, come[0] as Word)];
  const leading = (claim: Claim, phrase: Phrase): boolean => phrase === claim.phrases[0];
  if (!leading(old, before) || !leading(fresh, after)) {
    const named = before.slot === after.slot && isNamed(before) && isNamed(after);
    return least(
      maybeIf(
        named &&
          (fresh.changed || (fresh.relation === "be" && after.slot === "at")) &&
          !TASTES.has(fresh.relation),
      ),
      sameScope(old, fresh, [...before.terms, ...after.terms]),
    );
  }
  // A name with "and" or a preposition in it runs on over several phrases.
  const whole = (claim: Claim, first: Phrase): Word[] =>
    termsOf(
      claim.phrases.filter(
        (phrase) =>
          phrase === first ||
          (isNamed(first) &&
            phrase.terms.every(({ name }) => name) &&
            (phrase.item > 0
              ? claim === fresh || !MANY_VALUED.has(claim.relation)
              : !/^(?:in|on|for|at)$/.test(phrase.slot))),
      ),
    );
  return least(
    valueRivalry(old, fresh, before, after),
    sameScope(old, fresh, [...whole(old, before), ...whole(fresh, after)]),
  );
}

export function rivalry(old: Claim, fresh: Claim): Certainty {
  if (old.negated || fresh.negated || fresh.additive || !sameRelation(old, fresh)) return NO;
  if ((old.modal === "able") !== (fresh.modal === "able")) return NO;
  const subject = sameSubject(old, fresh);
  const difference = differenceOf(old, fresh);
  if (!subject || difference.gone.length === 0 || difference.come.length === 0) return NO;

  const [wasPast, isPast] = [old.tense === "past", fresh.tense === "past"];
  const verdict = least(subject, contest(old, fresh, difference));
  if (wasPast || isPast) {
    // Two past events are two events, unless only one such can have happened.
    const once =
      ORIGINS.has(fresh.relation) &&
      (fresh.passive || !fresh.phrases.some(({ slot }) => slot === ""));
    const framed =
      fresh.phrases[0]?.ofFrame ||
      (fresh.passive &&
        fresh.phrases[0]?.slot === "by" &&
        !isPerson(fresh) &&
        fresh.asides.length === 0);
    const unique = /^(?:bear|die|bury|found|establish|invent|incorporate|grow_up)$/.test(
      fresh.relation,
    );
    if (wasPast !== isPast) return NO;
    if (fresh.corrects) return verdict;
    return once
      ? least(
          most(verdict, maybeIf(framed && difference.come.every(({ name }) => name))),
          sureIf(unique),
        )
      : least(verdict, maybeIf(framed));
  }
  if (old.tense === "future" || fresh.tense === "future") {
    const timed = difference.come.every((word) => isCalendar(word) || word.measure === "time");
    return timed && !isPerson(fresh)
      ? verdict
      : old.tense === fresh.tense
        ? least(verdict, MAYBE)
        : NO;
  }
  return verdict;
}
