// Cuts a sentence into clauses, and gives a clause that shares its subject a copy of it.
import { SUBJECT_PRONOUNS } from "../knowledge/function-words.ts";
import { isKnownVerb } from "../knowledge/verbs.ts";
import { CERTAIN, isPast, mainVerb } from "./main-verb.ts";
import {
  among,
  is,
  isAdverb,
  isAuxiliary,
  isDeterminer,
  isPreposition,
  isPunctuation,
  type Word,
} from "./word.ts";

export interface Clause {
  words: Word[];
  /** The words that join it to the clause before. */
  link: Word[];
  /** It could be a sentence of its own, as after "and", unlike after "because" or "which". */
  independent: boolean;
}

const COORDINATING = ["and", "but", ";"];
const SUBORDINATING = [
  ",",
  "so",
  "because",
  "although",
  "whereas",
  "who",
  "which",
  "—",
  "–",
  "-",
  ":",
];

const borrow = (words: readonly Word[]): Word[] =>
  words.map((word) => ({ ...word, borrowed: true }));

/** The subject that a clause lends to a second verb. */
function subjectOf(words: readonly Word[], verbAt: number): Word[] {
  const before = words.slice(0, verbAt);
  return before
    .slice(before.findLastIndex((word) => is(word, ",")) + 1)
    .filter((word) => !isAdverb(word));
}

/** Whether some words start with a second verb for the same subject, in step with the first. */
function continuesPredicate(first: Word, rest: readonly Word[]): boolean {
  const at = rest.findIndex((word) => !isAdverb(word));
  const [verb, next] = [rest[at], rest[at + 1]];
  if (!verb || !next || isPunctuation(next)) return false;
  if (isAuxiliary(verb)) return !is(verb, "be", "been", "being");
  if (!verb.verb || verb.name || verb.form === "ing" || isAuxiliary(next)) return false;
  const firstForm = is(first, "is", "has", "does")
    ? "s"
    : is(first, "am", "are")
      ? "base"
      : first.form;
  const inStep =
    verb.form === firstForm || isPast(first) || at > 0 || (isAuxiliary(first) && verb.form === "s");
  const plainly = verb.tags[0] === "VERB" && (verb.form !== "past" || isPast(first));
  const governs =
    isDeterminer(next) || next.name || next.measure !== undefined || isPreposition(next) || at > 0;
  return (
    inStep &&
    (plainly ||
      (isKnownVerb(verb.verb) &&
        governs &&
        /^(?:live|work|need|like|use|cost|report)$/.test(verb.verb)) ||
      (isKnownVerb(verb.verb) && (isDeterminer(next) || at > 0)))
  );
}

function nextClause(left: readonly Word[], link: Word[], rest: Word[]): Clause | undefined {
  const verb = mainVerb(left);
  if (!verb || verb.score < 2.5) return undefined;
  const coordinated = link.some((word) => is(word, ...COORDINATING));
  const stop = rest.findIndex((word) =>
    is(word, ",", ";", "but", "because", "that", "who", "which", "when", "if"),
  );
  const reach = stop < 0 ? rest : rest.slice(0, stop);
  if (link.some((word) => is(word, "who", "which"))) {
    const start = left.findLastIndex((word) => !word.name) + 1;
    const antecedent = left.slice(Math.min(start, left.length - 1));
    return is(link[0], ",")
      ? { words: [...borrow(antecedent), ...rest], link, independent: false }
      : undefined;
  }
  // After "to" or a modal, a second bare verb belongs to that: "wants to rest and read books".
  const governed =
    rest[0]?.form === "base" &&
    !isAuxiliary(rest[0]) &&
    !isAdverb(rest[0]) &&
    left.some(
      (word, at) =>
        (is(word, "to") && left[at + 1]?.tag === "VERB") ||
        is(word, "not", "never", "will", "can", "might", "may", "should", "must", "would", "could"),
    );
  if (!governed && continuesPredicate(left[verb.at] as Word, reach)) {
    const subject = subjectOf(left, verb.at);
    return { words: [...borrow(subject), ...rest], link, independent: coordinated };
  }
  const own = mainVerb(reach);
  if (
    own &&
    own.at > 0 &&
    (own.score >= CERTAIN || among(reach[0], SUBJECT_PRONOUNS)) &&
    left.length > verb.at + 1
  ) {
    // "A, B and C are…" is one subject, and "says A and B are…" one object.
    const listed = is(link.at(-1), ",") && reach.slice(0, own.at).some((word) => is(word, "and"));
    if (!listed) return { words: rest, link, independent: coordinated };
  }
  return is(link[0], ";") ? { words: rest, link, independent: false } : undefined;
}

export function clausesOf(words: Word[]): Clause[] {
  const clauses: Clause[] = [];
  let current: Clause = { words, link: [], independent: true };
  const joins = (word?: Word): boolean => is(word, ...COORDINATING, ...SUBORDINATING);
  let depth = 0;
  for (let at = 1; at < current.words.length - 1; at++) {
    const word = current.words[at];
    depth += Number(is(word, "(", "“")) - Number(is(word, ")", "”"));
    if (depth > 0 || !joins(word)) continue;
    let end = at + 1;
    while (joins(current.words[end])) end++;
    const left = current.words.slice(0, at);
    const next = nextClause(left, current.words.slice(at, end), current.words.slice(end));
    if (next) {
      clauses.push({ ...current, words: left });
      current = next;
    }
    at = next ? next.words.filter(({ borrowed }) => borrowed).length : end - 1;
  }
  return [...clauses, current];
}
