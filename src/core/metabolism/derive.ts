// What follows from an event, as a fact of its own.
import type { Analysis } from "./analysis.ts";
import { finalEventOf } from "./grammar/aftermath.ts";
import { type Claim, phraseIn } from "./grammar/claim.ts";
import { textOf, type Word } from "./grammar/word.ts";
import { LEAVING_WORK } from "./knowledge/events.ts";
import { isAcquired } from "./rules/overtaking.ts";

function nameIn(words: readonly Word[]): string {
  return words.length === 1 && words[0]?.key === "user"
    ? "User"
    : textOf(words.filter(({ name, measure }) => name || measure));
}

/** "Left X" may be a party or a town, so it takes a word such as "resigned", or a job that it ended. */
function formerEmployer(
  claim: Claim,
  literal: Claim,
  ended: readonly Analysis[],
): string | undefined {
  if (!claim.implied || !claim.negated || !LEAVING_WORK.has(literal.relation)) return undefined;
  const jobs = ended
    .flatMap(({ assertions }) => assertions.flatMap(({ readings }) => readings))
    .filter(({ relation }) => /^(?:work|employ)$/.test(relation));
  const plainly =
    claim.relation === "work" &&
    (literal.relation !== "leave" ||
      (literal.phrases.length > claim.phrases.length && literal.phrases[0]?.head?.key === "job"));
  const employer =
    jobs[0]?.phrases.find(({ slot }) => /^(?:at|for|by)$/.test(slot)) ??
    (plainly ? claim.phrases[0] : undefined);
  return employer && nameIn(employer.terms);
}

function consequence(claim: Claim, literal: Claim, ended: readonly Analysis[]): string | undefined {
  const subject = claim.head?.name || claim.head?.key === "user" ? nameIn(claim.subject) : "";
  if (!subject || claim.modal === "unreal" || claim.subject.some(({ owner }) => owner))
    return undefined;
  if (isAcquired(claim)) {
    const buyer = nameIn(phraseIn(claim, "by")?.terms ?? []);
    return `${subject} is no longer independent${buyer && `: it is part of ${buyer}`}`;
  }
  if (finalEventOf(claim) === "closure" && subject !== "User")
    return `${subject} is no longer operating`;
  const employer = formerEmployer(claim, literal, ended);
  return employer ? `${subject} no longer works at ${employer}` : undefined;
}

/** `ended` holds the memories that the event retired. */
export function derivedFrom(event: Analysis, ended: readonly Analysis[]): string | undefined {
  for (const { readings } of event.assertions) {
    for (const claim of readings) {
      const unit = consequence(claim, readings[0] as Claim, ended);
      if (unit) return unit;
    }
  }
  return undefined;
}
