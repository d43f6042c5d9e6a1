// The widest net: news of some change, on the topic of an old fact. It retires nothing, and asks.
import { hasHappened, objectOf } from "../grammar/claim.ts";
import { fieldsOf } from "../grammar/outline.ts";
import { inSlot } from "../grammar/phrases.ts";
import { is, keyIn, type Word } from "../grammar/word.ts";
import { STATES, UNSETTLED } from "../knowledge/alternatives.ts";
import { ACCUMULATING, ALTERATIONS, CARRIERS } from "../knowledge/changes.ts";
import {
  ATTRIBUTES,
  DISTINGUISHING,
  FORMER,
  FORMS,
  LIGHT_NOUNS,
  PEOPLE,
  SEVERAL,
} from "../knowledge/nouns.ts";
import { ATTITUDES, MANY_VALUED, TASTES } from "../knowledge/relations.ts";
import { carries, inSubject, isStanding, type Match, verbOf } from "./match.ts";
import { distinguishes, isAttribute, isPerson, isSpeaker } from "./subjects.ts";
import { rivalOptions, rivalQuantities } from "./values.ts";

const isSomebody = (word: Word): boolean =>
  (word.name && /^\p{Lu}/u.test(word.text)) || keyIn(word, PEOPLE) || keyIn(word, SEVERAL);

/** Whether the news is of another person, or of another thing of the kind. */
function isOfAnother({ old, fresh, shared, lacking, extra, corrects }: Match): boolean {
  const [oldOwn, freshOwn] = [
    lacking.filter((word) => inSubject(old, word)),
    extra.filter((word) => inSubject(fresh, word)),
  ];
  const narrows = (word: Word): boolean => keyIn(word, DISTINGUISHING) && !word.name;
  if (lacking.some((word) => keyIn(word, FORMER))) return true;
  if (!corrects && lacking.some(narrows) && extra.some(narrows)) return true;
  // "Cy is the nanny now" is of another person, and that is the news.
  const role = shared.filter((word) => !inSubject(fresh, word) && !CARRIERS.has(verbOf(word)));
  const successor =
    freshOwn.some(({ name }) => name) &&
    role.length > 0 &&
    (lacking.some((word) => word.name && !oldOwn.includes(word)) ||
      (corrects && lacking.every(({ name }) => name)));
  if (successor) return false;
  const subjectKept = shared.some((word) => inSubject(old, word));
  const unowned = fresh.claim?.subject.some(({ owner, key }) => owner && key !== "user");
  if (oldOwn.some(isSomebody) && !shared.some((word) => word.name && inSubject(old, word)))
    return true;
  if (freshOwn.some(isSomebody) && (!subjectKept || unowned)) return true;
  if (freshOwn.some(distinguishes) && oldOwn.some(distinguishes)) return true;
  if (old.claim && fresh.claim && isSpeaker(old.claim) && isPerson(fresh.claim))
    return !isSpeaker(fresh.claim) && !shared.some(isSomebody);
  // "The adult fare" and "the child fare", "the car's tax" and "the car's colour".
  return (
    oldOwn.length > 0 &&
    freshOwn.length > 0 &&
    (shared.length < 2 || fresh.claim?.head?.key === old.claim?.head?.key)
  );
}

/** "Sells figs", and "no longer sells dates". */
function endsSomethingElse({ fresh, lacking, extra, turns, negated }: Match): boolean {
  const ends =
    negated || (turns.length > 0 && !turns.some((word) => ALTERATIONS.has(verbOf(word))));
  const { claim } = fresh;
  const ended = claim?.phrases.filter((_phrase, at) => at === 0 || claim.negated) ?? [];
  const other = ended.some(({ terms }) => terms.some((word) => extra.includes(word)));
  return ends && other && (negated || lacking.length > 0);
}

/** "Accepts cards", and "now accepts cheques". */
function tellsOfMore({ old, fresh, turns, negated, corrects }: Match): boolean {
  const relation = fresh.claim?.relation ?? "";
  const gathers = ACCUMULATING.has(relation) && relation === old.claim?.relation;
  return gathers && turns.length === 0 && !negated && !corrects && !old.claim?.negated;
}

/** "Has a fish named Bo", and "changed Bo's water". */
function turnsSomethingElse(match: Match): boolean {
  const { old, fresh, extra, turns, corrects } = match;
  const { claim } = fresh;
  if (!claim || claim.changed || corrects || turns.length !== 1) return false;
  const theme = objectOf(claim) ?? { head: claim.head, terms: claim.subject };
  const other = extra.some((word) => word.key === theme.head?.key && !word.measure && !word.name);
  const owned =
    theme.terms.some(({ owner, key }) => owner && key !== "user") || objectOf(claim)?.possessed;
  const about = [ATTRIBUTES, FORMS, LIGHT_NOUNS].some((table) => keyIn(theme.head, table));
  const aimed = claim.phrases.some(({ slot }) => slot === "to" || slot === "for");
  return (
    other &&
    Boolean(owned) &&
    !about &&
    !aimed &&
    !shareField(match) &&
    old.claim?.relation !== "be"
  );
}

function haveRivalValues({ old, lacking, extra }: Match): boolean {
  const difference = { gone: lacking.filter((word) => !inSubject(old, word)), come: extra };
  return (
    rivalQuantities(difference, false).length > 0 ||
    rivalOptions(difference) !== undefined ||
    (old.claim !== undefined &&
      (!MANY_VALUED.has(old.claim.relation) || CARRIERS.has(old.claim.relation)) &&
      !isPerson(old.claim) &&
      !old.claim.head?.name &&
      Object.values(difference).every((words) => words.some(({ name }) => name)))
  );
}

function shareField({ old, fresh }: Match): boolean {
  const fields = fieldsOf(fresh.terms);
  return [...fieldsOf(old.terms)].some((field) => fields.has(field));
}

/** "The claim is pending", and then anything happens to the claim. */
function befallsPassingState({ old, fresh, lacking }: Match): boolean {
  const passing =
    old.claim?.progressive ||
    old.terms.some(
      (word) =>
        !inSubject(old, word) &&
        (keyIn(word, UNSETTLED) ||
          (keyIn(word, STATES) && (old.claim?.relation === "be" || old.claim?.passive))),
    );
  const happened = fresh.claim && hasHappened(fresh.claim) && fresh.claim.relation !== "be";
  return Boolean(passing && happened) && !lacking.some((word) => inSubject(old, word));
}

/** Whether the news names the old fact's subject. A note with none is the speaker's. */
export function isOfSubject({ old, fresh, shared }: Match): boolean {
  if (!old.claim) return shared.length > 0;
  if (!isSpeaker(old.claim)) return shared.some((word) => inSubject(old, word));
  return !fresh.claim || isSpeaker(fresh.claim) || fresh.words.some(({ key }) => key === "user");
}

/** Whether it names something that the old fact says of its subject. */
function isOfValue({ old, shared }: Match): boolean {
  return shared.some(
    (word) => !inSubject(old, word) && !carries(word) && !ATTITUDES.has(verbOf(word)),
  );
}

/** "Ann is suing Cy", and "Ann settled with Cy": the same things, in another relation. */
function retells(match: Match): boolean {
  const { old, fresh, shared } = match;
  // "The mail server got a dashboard" brings in another thing, and says nothing of the old ones.
  const introduces = fresh.claim && objectOf(fresh.claim)?.article === "a" && !isOfValue(match);
  return shared.length > 1 && !introduces && fresh.claim?.relation !== old.claim?.relation;
}

/** With no word of change, it takes a plain denial, or an event that a state could not outlast. */
function doubtsUnmarked(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, negated } = match;
  if (negated) {
    const hedged = fresh.words.some((word) => is(word, "always", "much", "all", "only"));
    const whole = isOfValue(match) && lacking.every(carries) && extra.length === 0;
    return whole && !hedged && !old.claim?.negated && fresh.claim?.tense !== "past";
  }
  if (!old.claim || !fresh.claim || !isOfSubject(match)) return false;
  // People say many things of their own habits that share two words and all hold.
  if (retells(match) && (hasHappened(fresh.claim) || !isPerson(old.claim))) return true;
  if (befallsPassingState(match))
    return shareField(match) || (shared.length > 0 && !isSpeaker(old.claim) && extra.length <= 1);
  // "The sofa is grey", and "had the sofa covered in green".
  const { relation, phrases } = fresh.claim;
  const aimed = phrases.some(
    (phrase) =>
      inSlot(phrase, "to", "into", "in", "until") &&
      phrase.terms.some((word) => extra.includes(word)),
  );
  return (
    hasHappened(fresh.claim) &&
    aimed &&
    ![old.claim.relation, "be"].includes(relation) &&
    !isPerson(old.claim) &&
    !lacking.some((word) => inSubject(old, word) && !carries(word)) &&
    haveRivalValues(match)
  );
}

/** Whether a change, though it is on the topic, leaves the old fact as it was. */
export function isHarmless(match: Match): boolean {
  const { old, fresh, lacking, turns, negated, corrects } = match;
  const [before, after] = [old.claim, fresh.claim];
  const restated =
    lacking.length + turns.length === 0 &&
    negated === before?.negated &&
    before.rejected.length === 0 &&
    after?.relation === before.relation;
  // To have sold a thing is not to dislike it.
  const unfelt =
    TASTES.has(before?.relation ?? "") &&
    after !== undefined &&
    hasHappened(after) &&
    !fresh.words.some((word) => is(word, "instead_of")) &&
    !turns.some((word) => ALTERATIONS.has(verbOf(word)));
  return (
    restated ||
    unfelt ||
    (negated && before?.negated === true) ||
    (endsSomethingElse(match) && !corrects) ||
    tellsOfMore(match) ||
    turnsSomethingElse(match)
  );
}

/** Much is true of one subject, so it takes more than the subject in common. */
function doubtsBySubject(match: Match): boolean {
  const { old, fresh, lacking, extra, corrects } = match;
  const { claim } = old;
  if (shareField(match)) return true;
  if (claim && isSpeaker(claim)) return false;
  if (corrects || haveRivalValues(match) || befallsPassingState(match)) return true;
  const property =
    claim !== undefined &&
    (isAttribute(claim) || (claim.relation === "be" && !claim.head?.name && !isPerson(claim)));
  return (
    (property || extra.length === 0) &&
    !lacking.some((word) => inSubject(old, word)) &&
    !extra.some((word) => inSubject(fresh, word) || keyIn(word, ATTRIBUTES))
  );
}

export function raisesDoubt(match: Match): boolean {
  const { old, fresh, shared, changed, corrects } = match;
  const open = isStanding(old) || corrects || old.claim?.tense === "future";
  if (!open || isOfAnother(match)) return false;
  if (!changed && !fresh.words.some((word) => is(word, "instead_of"))) return doubtsUnmarked(match);
  if (changed && retells(match)) return true;
  if (isHarmless(match)) return false;
  if (!isOfValue(match)) return isOfSubject(match) && doubtsBySubject(match);
  return (
    isOfSubject(match) || shared.length > 1 || (old.claim !== undefined && isSpeaker(old.claim))
  );
}
