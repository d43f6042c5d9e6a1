// Which clauses the rules may act on. The grammar is small, so it misreads long and loose sentences,
// and a rule that is given a misreading retires a true fact.
import { SUBJECT_PRONOUNS } from "../knowledge/function-words.ts";
import { type Claim, valuesOf } from "./claim.ts";
import type { Clause } from "./clauses.ts";
import { isFiniteAuxiliary, mainVerb } from "./main-verb.ts";
import { among, is, isAdverb, type Word } from "./word.ts";

/** The most phrases after the verb, and the most words with content that are not names. */
const LONGEST = { phrases: 4, words: 7 };

function isShort(claim: Claim): boolean {
  const ordinary = [...claim.subject, ...valuesOf(claim)].filter(({ name }) => !name);
  return claim.phrases.length <= LONGEST.phrases && ordinary.length <= LONGEST.words;
}

/** "It was great", "here is a list" and "bought them online" mean nothing without the sentence before. */
function needsContext({ words, link }: Clause, { subject, phrases }: Claim): boolean {
  const beforeVerb = words.slice(0, mainVerb(words)?.at ?? 0);
  // Only an order or a note may lack a subject, and those begin with their verb.
  const subjectLost = subject.length === 0 && beforeVerb.some((word) => !isAdverb(word));
  return (
    subjectLost ||
    link.some((word) => is(word, "which")) ||
    is(words[0], "here") ||
    is(subject[0], "it", "he", "she", "they") ||
    phrases.some(({ terms }) => terms.some((word) => is(word, "it", "them"))) ||
    is(phrases[0]?.head, "one")
  );
}

/** A second subject and verb show that the sentence was not cut into its clauses. */
function hidesClause(words: readonly Word[]): boolean {
  const predicate = words.slice(mainVerb(words)?.at ?? 0);
  return predicate.some((word, at) => {
    const next = predicate[at + 1];
    const verbFollows = isFiniteAuxiliary(next) || next?.tag === "VERB";
    return (among(word, SUBJECT_PRONOUNS) || is(word, "user")) && verbFollows;
  });
}

/** Enough for it to be stored. One that is also short may retire others. */
export function standsAlone(clause: Clause, claim: Claim): boolean {
  return !needsContext(clause, claim) && !hidesClause(clause.words);
}

export function isSelfContained(clause: Clause, claim: Claim): boolean {
  // What "a customer" did is worth storing, but does not say how things are for everybody.
  if (is(clause.words[0], "a", "an", "1", "some", "somebody", "someone")) return false;
  return isShort(claim) && standsAlone(clause, claim);
}
