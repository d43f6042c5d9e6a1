// The widest net: news of some change, on the topic of an old fact. It retires nothing, and asks.
import { hasHappened, objectOf } from "../grammar/claim.ts";
import { fieldsOf } from "../grammar/outline.ts";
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
import { inSubject, isStanding, type Match, verbOf } from "./match.ts";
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

export function raisesDoubt(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, turns, negated, changed, corrects } = match;
  const ahead = old.claim?.tense === "future";
  if (!(isStanding(old) || corrects || ahead) || isOfAnother(match)) return false;
  const ofSpeaker = old.claim !== undefined && isSpeaker(old.claim);
  const ofSubject = ofSpeaker
    ? !fresh.claim ||
      isSpeaker(fresh.claim) ||
      fresh.roots.size === 0 ||
      fresh.words.some(({ key }) => key === "user")
    : shared.some((word) => inSubject(old, word) || !old.claim);
  const ofValue = shared.some(
    (word) => !inSubject(old, word) && !CARRIERS.has(verbOf(word)) && !ATTITUDES.has(verbOf(word)),
  );
  if (!changed) {
    const covered = ofValue && lacking.every((word) => CARRIERS.has(verbOf(word)));
    const undoes = negated
      ? !old.claim?.negated &&
        extra.length === 0 &&
        fresh.claim?.tense !== "past" &&
        !fresh.words.some((word) => is(word, "always", "much", "all", "only"))
      : false;
    return (
      (covered && undoes) ||
      (shared.length > 0 &&
        !ofSpeaker &&
        befallsPassingState(match) &&
        (extra.length <= 1 || shareField(match)))
    );
  }
  if (endsSomethingElse(match) && !corrects) return false;
  // To say it all again, with more, is no change; nor is it one to deny what was denied.
  const restated =
    lacking.length === 0 && turns.length === 0 && negated === (old.claim?.negated ?? false);
  if (restated && old.claim?.rejected.length === 0 && fresh.claim?.relation === old.claim.relation)
    return false;
  if (old.claim?.negated && negated) return false;
  // To have sold a thing is not to dislike it.
  if (
    old.claim &&
    TASTES.has(old.claim.relation) &&
    fresh.claim &&
    hasHappened(fresh.claim) &&
    !turns.some((word) => ALTERATIONS.has(verbOf(word)))
  )
    return false;
  if (tellsOfMore(match) || turnsSomethingElse(match)) return false;
  if (ofValue) return ofSubject || ofSpeaker || shared.length > 1;
  if (!ofSubject) return false;
  const property =
    old.claim &&
    (isAttribute(old.claim) ||
      (old.claim.relation === "be" && !old.claim.head?.name && !isPerson(old.claim)));
  const wholly = !lacking.some((word) => inSubject(old, word));
  const otherProperty = extra.some((word) => inSubject(fresh, word) || keyIn(word, ATTRIBUTES));
  return (
    shareField(match) ||
    (!ofSpeaker && (corrects || haveRivalValues(match) || befallsPassingState(match))) ||
    (!ofSpeaker && wholly && !otherProperty && (property || extra.length === 0))
  );
}
