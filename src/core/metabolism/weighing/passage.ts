// The clauses that are weighed against an old one: a fact's own, and those round it on the same topic.
import type { Analysis } from "../analysis.ts";
import { type Outline, rootOf } from "../grammar/outline.ts";
import { periodOf } from "../grammar/period.ts";
import { is } from "../grammar/word.ts";
import type { Signal } from "../memory.ts";
import { isSpeaker } from "../rules/subjects.ts";
import { isWeighty } from "./kinship.ts";

export interface Occasion {
  /** When the new text was observed. */
  at: number;
  signal: Signal | undefined;
  /** What was said just before and after it. */
  around: readonly Analysis[];
}

export interface Passage {
  clauses: Outline[];
  /** Those that tell how things are from now on. */
  news: Outline[];
  signal: Signal | undefined;
}

export function isCorrection(signal: Signal | undefined, fresh: Analysis): boolean {
  return [signal, fresh.signal].some((each) => each !== undefined && each !== "change");
}

/** Not an idea, an addition, a short spell or another time. */
function isNews({ claim, words }: Outline, at: number): boolean {
  if (is(words[0], "when", "once")) return false;
  if (!claim) return !words.some((word) => is(word, "also", "too", "another", "maybe"));
  // "This year" and "today" may as well say since when as for how long.
  const spell = claim.temporary && !claim.asides.some(({ slot }) => slot === "when");
  const elsewhen = claim.tense === "future" || claim.tense === "former" || periodOf(claim, at);
  return !(claim.modal === "unreal" || claim.additive || spell || elsewhen);
}

export function passageFor(
  old: Outline,
  fresh: Analysis,
  { at, signal, around }: Occasion,
): Passage {
  const sameWords = ({ roots }: Outline): boolean =>
    roots.size === old.roots.size && [...roots].every((root) => old.roots.has(root));
  const bears = (clause: Outline): boolean =>
    !sameWords(clause) &&
    clause.terms.some((word) => isWeighty(word) && old.roots.has(rootOf(word)));
  const outlinesOf = ({ assertions }: Analysis): Outline[] =>
    assertions.map(({ outline }) => outline);
  // Whoever "he" or "she" may be, it is not the speaker.
  const mayConcern = ({ claim }: Outline): boolean =>
    !(old.claim && isSpeaker(old.claim) && is(claim?.subject[0], "he", "she"));
  const own = outlinesOf(fresh).filter(mayConcern);
  const clauses = own.some((clause) => isNews(clause, at))
    ? [...own, ...around.flatMap(outlinesOf).filter(mayConcern).filter(bears)]
    : [];
  return {
    clauses,
    news: clauses.filter((clause) => isNews(clause, at)),
    signal: isCorrection(signal, fresh) ? "correction" : (signal ?? fresh.signal),
  };
}
