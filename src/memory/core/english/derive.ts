// What follows from an event, as a fact of its own.
import type { Analysis } from "./analysis.ts";
import { type Claim, phraseIn } from "./grammar/claim.ts";
import { finalEventOf } from "./grammar/event.ts";
import { is, keyIn, textOf, type Word } from "./grammar/word.ts";
import { JOBS, LEAVING_WORK } from "./knowledge/events.ts";
import { isAcquired } from "./rules/final-event.ts";

/** The name among some words, as it was written, with any "&" or "of" inside it. */
function nameIn(terms: readonly Word[], { assertions }: Analysis): string {
  if (terms.length === 1 && is(terms[0], "user")) return "User";
  const words = assertions.flatMap((assertion) => assertion.words);
  const named = (word: Word): boolean => terms.some(({ text, name }) => name && text === word.text);
  const start = words.findIndex(named);
  if (start < 0) return "";
  let end = start + 1;
  while (
    words[end] &&
    (named(words[end] as Word) ||
      (is(words[end], "&", "of", "and") && words[end + 1] && named(words[end + 1] as Word)))
  )
    end++;
  return textOf(words.slice(start, end));
}

const claimsOf = ({ assertions }: Analysis): Claim[] =>
  assertions.flatMap(({ readings }) => readings);

/** "Left X" may be a party or a town, so it takes a word such as "resigned", or a job that it ended. */
function formerEmployer(claim: Claim, event: Analysis, ended: readonly Analysis[]): string {
  const leaving = claimsOf(event).find(({ relation }) => LEAVING_WORK.has(relation));
  if (!leaving || !claim.implied || !claim.negated) return "";
  for (const old of ended) {
    const job = claimsOf(old).find(({ relation }) => relation === "work" || relation === "employ");
    const employer = job && phraseIn(job, "at", "for", "by");
    if (employer) return nameIn(employer.terms, old);
  }
  const plainly =
    keyIn(leaving.phrases[0]?.head, JOBS) ||
    leaving.relation === "fire" ||
    (leaving.relation === "quit" && phraseIn(leaving, "from"));
  return plainly ? nameIn(claim.phrases[0]?.terms ?? [], event) : "";
}

function consequence(
  claim: Claim,
  event: Analysis,
  ended: readonly Analysis[],
): string | undefined {
  const itself =
    (claim.head?.name || is(claim.head, "user")) && !claim.subject.some(({ owner }) => owner);
  const subject =
    itself && claim.modal !== "unreal" && !claim.longAgo ? nameIn(claim.subject, event) : "";
  if (!subject) return undefined;
  if (isAcquired(claim)) {
    const buyer = nameIn(phraseIn(claim, "by")?.terms ?? [], event);
    return `${subject} is no longer independent${buyer && `: it is part of ${buyer}`}`;
  }
  if (finalEventOf(claim) === "closure") return `${subject} is no longer operating`;
  const employer = formerEmployer(claim, event, ended);
  return employer ? `${subject} no longer works at ${employer}` : undefined;
}

/** `ended` holds the memories that the event retired. */
export function consequenceOf(event: Analysis, ended: readonly Analysis[]): string | undefined {
  return claimsOf(event)
    .map((claim) => consequence(claim, event, ended))
    .find(Boolean);
}
