// The last resort. Something that the old claim speaks of is said to have ended or changed, in a
// way that no other rule can follow. That is never enough to retire a fact, only to question it.
import { isDating } from "../grammar/aftermath.ts";
import { type Claim, hasHappened, holdsNow, objectOf, valuesOf } from "../grammar/claim.ts";
import { inSlot, type Phrase, termsOf } from "../grammar/phrases.ts";
import { is, keyIn, type Word } from "../grammar/word.ts";
import { CHANGING, ENDINGS, EXPIRING, FINAL_EVENTS, JOBS } from "../knowledge/events.ts";
import { FORMS, PEOPLE } from "../knowledge/nouns.ts";
import { ATTITUDES, ORIGINS } from "../knowledge/relations.ts";
import { type Certainty, maybeIf, NO } from "./certainty.ts";
import {
  distinguishes,
  heavy,
  isSpeaker,
  isUnknown,
  mentioned,
  missingFrom,
  weighty,
} from "./subjects.ts";

/** The thing that an event befell, and who brought it about. */
interface Affected {
  thing: Word[];
  head: Word | undefined;
  agent: Word[];
  rest: Phrase[];
}

function affectedBy(claim: Claim): Affected {
  const [first, ...rest] = claim.phrases.filter(
    (phrase) => !isDating(phrase) && phrase.slot !== "how",
  );
  if (first && !claim.passive && inSlot(first, "", "with", "from", "of", "against")) {
    return { thing: first.terms, head: first.head, agent: claim.subject, rest };
  }
  return { thing: claim.subject, head: claim.head, agent: [], rest: first ? [first, ...rest] : [] };
}

/** Whether the old claim speaks of that very thing, and of whoever acted on it. */
function speaksOf(old: Claim, { thing, head, agent }: Affected): boolean {
  const said = mentioned(old);
  const words = weighty(thing).filter((word) => !is(word, "user", "we"));
  const absent = missingFrom(said, words);
  const outsider = missingFrom(said, heavy(agent)).some((word) => word.name || keyIn(word, PEOPLE));
  if (!head || outsider || absent.length === words.length || absent.some(distinguishes))
    return false;
  // "The Acme contract" is near enough to "Acme", but "Ann's dog" is not Ann.
  const stands = said.has(head.key) || keyIn(head, JOBS) || keyIn(head, FORMS);
  // "The old shed" may be the shed, but "the red shed" is not "the blue shed".
  const phrase =
    [old.subject, ...old.phrases.map(({ terms }) => terms)].find((terms) =>
      terms.some(({ key }) => key === head.key),
    ) ?? [];
  const contrasted =
    absent.some((word) => word !== head) &&
    missingFrom(new Set(thing.map(({ key }) => key)), heavy(phrase)).length > 0;
  return stands && !contrasted;
}

function hasEnded(old: Claim, fresh: Claim): boolean {
  const { relation } = fresh;
  const ceased =
    fresh.negated &&
    holdsNow(fresh) &&
    (fresh.changed || fresh.tense === "done") &&
    !fresh.implied &&
    !ATTITUDES.has(relation);
  const over =
    relation === "be" &&
    !fresh.negated &&
    holdsNow(fresh) &&
    is(objectOf(fresh)?.head, "over", "gone");
  const ends =
    [ENDINGS, FINAL_EVENTS, EXPIRING].some((table) => table.has(relation)) &&
    (hasHappened(fresh) || (fresh.passive && !fresh.negated && holdsNow(fresh)));
  if (!ceased && !over && !ends) return false;
  const affected = over ? affectedBy({ ...fresh, phrases: [] }) : affectedBy(fresh);
  // That Ann has left, or no longer sings, says nothing of all else that is known of Ann.
  const ofSubject =
    affected.agent.length === 0 &&
    affected.thing.every(({ key }) => old.subject.some((word) => word.key === key));
  if (ofSubject && (ceased || !EXPIRING.has(relation))) return false;
  const narrowed =
    missingFrom(
      mentioned(old),
      termsOf(affected.rest.filter((phrase) => !inSlot(phrase, "by", "to", "for", "with"))),
    ).length > 0;
  const ownValue =
    !ceased ||
    affected.agent.length === 0 ||
    valuesOf(old).some(({ key }) => key === affected.head?.key);
  return !narrowed && ownValue && !ATTITUDES.has(old.relation) && speaksOf(old, affected);
}

/** "We changed accountants", "I have a new doctor". */
function hasChanged(old: Claim, fresh: Claim): boolean {
  const affected = affectedBy(fresh);
  const renewed =
    affected.agent.length > 0 && affected.thing.some((word) => is(word, "new") && !word.name);
  if (fresh.negated || old.relation !== "be" || affected.head?.key !== old.head?.key) return false;
  if (
    !renewed &&
    !(CHANGING.has(fresh.relation) && hasHappened(fresh) && affected.rest.length === 0)
  )
    return false;
  const thing = affected.thing.filter((word) => !is(word, "new"));
  const another = missingFrom(mentioned(fresh), heavy(old.subject)).some(
    (word) => distinguishes(word) || keyIn(word, PEOPLE),
  );
  return !another && speaksOf(old, { ...affected, thing });
}

export function suspicion(old: Claim, fresh: Claim): Certainty {
  const standing =
    holdsNow(old) && !old.negated && !old.implied && !(ORIGINS.has(old.relation) && old.passive);
  if (
    !standing ||
    fresh.turned ||
    fresh.inverted ||
    isUnknown(old) ||
    (isSpeaker(fresh) && fresh.phrases.length === 0)
  )
    return NO;
  return maybeIf(hasEnded(old, fresh) || hasChanged(old, fresh));
}
