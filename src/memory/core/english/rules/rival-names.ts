// Two values that are neither quantities nor known options. Only the relation can say whether
// they exclude each other: people like many things and live in one place.
import { type Claim, valuesOf } from "../grammar/claim.ts";
import { inSlot, isMoment, isNamed, type Phrase } from "../grammar/phrases.ts";
import { isAdjective, keyIn, type Word } from "../grammar/word.ts";
import { CHOICES } from "../knowledge/events.ts";
import {
  AFFILIATIONS,
  ATTRIBUTES,
  BODIES,
  GRADED_ATTRIBUTES,
  OCCUPATIONS,
  OFFICES,
  OPEN_ATTRIBUTES,
  POSITIONS,
  SEVERAL,
  TRADES,
} from "../knowledge/nouns.ts";
import {
  FREQUENTING,
  holdsOneValue,
  LOOSELY_SINGLE,
  MANY_VALUED,
  MOSTLY_SINGLE,
} from "../knowledge/relations.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { distinctValues } from "./places.ts";
import { isAttribute, isPerson } from "./subjects.ts";
import { includes } from "./values.ts";

interface Contest {
  old: Claim;
  fresh: Claim;
  before: Phrase;
  after: Phrase;
  /** Both values hold a name. */
  named: boolean;
  /** Both have the same noun: "window seat" and "aisle seat". */
  alike: boolean;
}

/** "Is in X", "is from X", "is on the X plan". */
function rivalPlaces({ old, fresh, before, after, named, alike }: Contest): Certainty {
  const { changed } = fresh;
  const placed = [before, after].every((phrase) => inSlot(phrase, "in", "at", "on", "under"));
  if (before.slot !== after.slot && !placed) return NO;
  const distinct = distinctValues(before, after, changed);
  if (alike && keyIn(after.head, POSITIONS)) return sureIf(changed || distinct === SURE);
  // A person is in a town, in a band and in a hurry at once, and on several committees.
  const somebody = isPerson(fresh) || (fresh.head?.name === true && fresh.subject.length === 1);
  const passing =
    somebody && after.slot !== "from" && old.relation === "be" && fresh.relation === "be";
  if (passing) return least(distinct, maybeIf(named || (alike && changed)));
  return least(distinct, sureIf(changed));
}

/** "The capital of X is Y", "my favourite Z is Y". */
function attribute({ fresh, before, after }: Contest, a: Word, b: Word): Certainty {
  const { changed, head } = fresh;
  const remark = [a, b].some(
    (word) => isAdjective(word) && !word.tags.includes("NOUN") && !word.name,
  );
  if (remark && !keyIn(head, GRADED_ATTRIBUTES)) return NO;
  if (a.measure || b.measure) return maybeIf(changed || a.measure === b.measure);
  const plural = head?.lower === `${head?.key}s`;
  const described =
    before.article !== after.article && [before, after].some(({ article }) => article === "a");
  const open =
    keyIn(head, OPEN_ATTRIBUTES) && fresh.subject.filter(({ key }) => key !== "user").length === 1;
  return sureIf(changed || !(plural || described || open));
}

/** "Is a nurse", "is Ann", "is a red car". */
function identity(contest: Contest): Certainty {
  const { old, fresh, before, after, named, alike } = contest;
  const { changed, head } = fresh;
  const [a, b] = [before.head, after.head];
  if (!a || !b || isMoment(a) !== isMoment(b)) return NO;
  if (before.slot !== "" && after.slot !== "") return rivalPlaces(contest);
  if (before.slot !== after.slot) return NO;
  if (isAttribute(fresh) || isAttribute(old)) return attribute(contest, a, b);

  const inverted = old.inverted || fresh.inverted;
  if (keyIn(head, SEVERAL))
    return maybeIf(a.name && b.name && !inverted && isAdjective(a) === isAdjective(b));
  if (!inverted && [a, b].every((word) => keyIn(word, OCCUPATIONS) || keyIn(word, OFFICES))) {
    // A doctor who is made captain of a team is still a doctor.
    const elsewhere = after.terms.some(
      (word, at) => (word.owner || at > after.terms.indexOf(b)) && !includes(valuesOf(old), word),
    );
    if (!keyIn(b, OCCUPATIONS) || elsewhere || after.terms[0]?.measure)
      return maybeIf(changed && keyIn(a, OFFICES) && before.article !== "a");
    // "Is now a nurse" is a new job, but "is now a volunteer firefighter" may well be a second one.
    const bare =
      fresh.phrases.length === 1 && after.terms.every((word) => word === b || keyIn(word, TRADES));
    return changed
      ? sureIf(bare || alike)
      : maybeIf(before.article === after.article && a.key !== "student" && b.key !== "student");
  }
  // A role, such as "the mayor", is one person; but Ann is many things.
  const role = keyIn(head, OFFICES) || (head !== undefined && !head.name && head.key !== "user");
  if (role && (old.shareable || fresh.shareable) && !changed) return MAYBE;
  if (role && inverted)
    return sureIf(
      [a, b].every(
        (word) => word.name || word.key === "user" || old.inverted === fresh.inverted || changed,
      ),
    );
  if (role && named) {
    const describes =
      [a, b].some(isAdjective) || [before, after].some(({ article }) => article === "a");
    return describes && isPerson(fresh)
      ? NO
      : sureIf(changed || (!describes && before.article === after.article && a.name === b.name));
  }
  if (alike) return maybeIf(changed || (named && keyIn(a, AFFILIATIONS)));
  return maybeIf(changed && role && !isPerson(fresh));
}

function singleValued({ fresh, before, after, named }: Contest): Certainty {
  const { relation, changed } = fresh;
  // "Sits on the third floor" has one value, but "sits on a committee" can have many.
  if (keyIn(after.head, BODIES)) return maybeIf(changed);
  // "Works at Orbis", "works in Hull" and "works at a desk" can all be true.
  if (
    relation === "work" &&
    ((before.slot === "in") !== (after.slot === "in") || (!isNamed(before) && !changed))
  )
    return NO;
  const firms = named || (changed && after.slot === "for" && after.article !== undefined);
  const employers = relation === "work" && after.slot !== "in" && firms;
  const distinct = employers ? SURE : distinctValues(before, after, changed);
  const several = (LOOSELY_SINGLE.has(relation) && !named) || MOSTLY_SINGLE.has(relation);
  return least(distinct, sureIf(changed || !several));
}

/** "Now teaches at Y" and "now sends email through Y". */
export function isRerouted({ relation, changed, progressive }: Claim, value: Phrase): boolean {
  const frequented = FREQUENTING.has(relation) && inSlot(value, "at", "from");
  return changed && !progressive && (frequented || inSlot(value, "through", "via"));
}

export function rivalNames(old: Claim, fresh: Claim, before: Phrase, after: Phrase): Certainty {
  const { relation, changed } = fresh;
  const [named, alike] = [isNamed(before) && isNamed(after), before.head?.key === after.head?.key];
  const contest = { old, fresh, before, after, named, alike };
  if (relation === "be" || old.relation === "be") return identity(contest);
  const single = holdsOneValue(relation, after.slot) && holdsOneValue(old.relation, before.slot);
  if (!single && before.slot !== after.slot) return NO;

  // "Holds the rank of X" names the property that it gives a value.
  if (alike && before.ofFrame && after.ofFrame) {
    const property =
      keyIn(after.head, ATTRIBUTES) &&
      !keyIn(after.head, OPEN_ATTRIBUTES) &&
      fresh.tense === "present";
    return sureIf(property || (single && distinctValues(before, after, changed) === SURE));
  }
  if (single) return most(singleValued(contest), maybeIf(named && relation === "locate"));
  if (relation === "prefer") {
    if (alike) return sureIf(changed);
    return maybeIf(!fresh.imperative && (named || (changed && isNamed(before) === isNamed(after))));
  }
  if (relation === "drive" && after.slot === "") return changed ? SURE : maybeIf(named);
  // "Now knows X" is one more thing known, but "now uses X" or "now goes through X" may be a change.
  const route = inSlot(after, "through", "via", "by", "at", "from", "on");
  if (named && isRerouted(fresh, after)) return SURE;
  const choice = changed && (route || CHOICES.has(relation) || fresh.corrects);
  return maybeIf(named && (choice || !MANY_VALUED.has(relation)));
}
