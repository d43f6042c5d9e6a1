// Events after which an old fact, though it was true, no longer describes its subject.

import { type Claim, hasHappened, isList, phraseIn, valuesOf } from "../grammar/claim.ts";
import { finalEventOf, isDating } from "../grammar/event.ts";
import { isCalendar } from "../grammar/phrases.ts";
import { keyIn } from "../grammar/word.ts";
import { ACQUIRING, INDEPENDENCE } from "../knowledge/events.ts";
import { FORMS, PEOPLE, PETS, SEVERAL } from "../knowledge/nouns.ts";
import { ATTITUDES, DEPENDING, ORIGINS } from "../knowledge/relations.ts";
import { type Certainty, least, maybeIf, NO, sureIf } from "./certainty.ts";
import {
  contentWordsOrAll,
  isPerson,
  isSpeaker,
  keysOf,
  mentioned,
  missingFrom,
  sameSubject,
} from "./subjects.ts";
import { differenceOf } from "./values.ts";

const MILLION = 1e6;

/** Whether a claim says that its subject, a company, has been acquired. */
export function isAcquired(claim: Claim): boolean {
  if (!ACQUIRING.has(claim.relation) || !claim.passive || !hasHappened(claim)) return false;
  const buyer = phraseIn(claim, "by")?.head;
  if (!claim.head?.name || buyer?.key === "user") return false;
  // Anybody can buy a thing with a name, so "Ann bought X" counts only at the price of a company.
  const priced = valuesOf(claim).some(
    ({ measure, key }) => measure === "money" && Number.parseFloat(key) >= MILLION,
  );
  return (
    claim.relation === "acquire" ||
    (buyer !== undefined && priced) ||
    (buyer?.name === true && !claim.madePassive)
  );
}

function byAcquisition(old: Claim, fresh: Claim): Certainty {
  const said = mentioned(old);
  const standing = [...said].some((key) => INDEPENDENCE.has(key)) && !said.has("price");
  const owned =
    old.relation === "own" && old.passive && differenceOf(old, fresh).removed.length > 0;
  // If the subject was independent or raised money, it is a company, so any purchase is an acquisition.
  const bought =
    isAcquired(fresh) ||
    ((said.has("independent") || old.relation === "raise") &&
      ACQUIRING.has(fresh.relation) &&
      fresh.passive &&
      hasHappened(fresh));
  return bought && (standing || owned) ? sameSubject(old, fresh) : NO;
}

function byEnd(old: Claim, fresh: Claim, event: string): Certainty {
  const funding = event === "closure" && old.relation === "raise";
  const ofOrigin =
    (ORIGINS.has(old.relation) && old.passive) || old.head?.key === "name" || old.inverted;
  if (ofOrigin || finalEventOf(old) || (hasHappened(old) && !funding && old.tense === "past"))
    return NO;
  // "Orbis dropped Globex" ends only Orbis's use of Globex.
  const agent = event === "removal" && fresh.head?.name ? phraseIn(fresh, "by") : undefined;
  if (agent && missingFrom(mentioned(old), agent.terms).length > 0) return NO;
  // The end of a gym membership is not the end of the gym.
  const part = keyIn(fresh.head, FORMS) || fresh.subject.some(({ owner }) => owner);
  const apart = old.subject.length === 0 || (part && !mentioned(old).has(fresh.head?.key ?? ""));
  const subject = apart ? NO : sameSubject(old, { ...fresh, changed: true });
  // A death does not end "is the author of X", and a car that "died" may start again.
  const mortal =
    (fresh.head?.name && !part) || keyIn(fresh.head, PEOPLE) || keyIn(fresh.head, SEVERAL);
  if (subject && event === "death") return least(subject, sureIf(mortal && old.relation !== "be"));
  // A subject that likes things or lives somewhere is a person, and is not ended by a removal or closure.
  if (subject && (ATTITUDES.has(old.relation) || old.relation === "live")) return NO;
  if (subject)
    return least(
      subject,
      sureIf(
        fresh.relation !== "cancel" ||
          (fresh.phrases.length + fresh.asides.length === 0 && !fresh.subject.some(isCalendar)),
      ),
    );

  // "Has a cat named Mog", "uses the old queue".
  const removed = contentWordsOrAll(fresh.subject).filter(({ key }) => key !== "name");
  if (ATTITUDES.has(old.relation) || missingFrom(mentioned(old), removed).length > 0) return NO;
  const somebodys = isPerson(old) || old.head?.name;
  if (
    !old.phrases.some(({ head }) => keysOf(fresh.subject).has(head?.key ?? "")) ||
    (event === "removal" && somebodys && !isSpeaker(old))
  )
    return NO;
  if (!DEPENDING.has(old.relation)) return maybeIf(event !== "death");
  const theOne =
    valuesOf(old).some(({ key, name }) => name && keysOf(removed).has(key)) ||
    (event === "death"
      ? keyIn(fresh.head, PETS) && fresh.phrases.every(isDating)
      : removed.length > 1);
  return sureIf(
    theOne &&
      (event !== "death" || mortal || !part) &&
      !isList(old) &&
      !valuesOf(old).some(({ measure }) => measure),
  );
}

export function finalEvent(old: Claim, fresh: Claim): Certainty {
  if (old.negated) return NO;
  const event = finalEventOf(fresh);
  return event ? byEnd(old, fresh, event) : byAcquisition(old, fresh);
}
