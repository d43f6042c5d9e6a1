// Words that own up to a mistake, and so make a correction of what goes with them.
import { ADMISSIONS, DISOWNING, SAYINGS } from "../knowledge/function-words.ts";
import { among, is, isPunctuation, keyIn, type Word } from "./word.ts";

/** "I misspoke" and "wait, no" take something back, where "the wrong bus" only tells of a mishap. */
export function admitsMistake(words: readonly Word[]): boolean {
  const [first, second] = words.filter((word) => !isPunctuation(word));
  return (
    (is(first, "wait", "sorry", "oops", "no") && is(second, "no", "wait", "sorry")) ||
    words.some(
      (word, at) =>
        (among(word, ADMISSIONS) && words[at + 1]?.tag !== "NOUN") ||
        (among(word, DISOWNING) &&
          words.slice(at + 1, at + 5).some((each) => keyIn(each, SAYINGS))),
    )
  );
}

/** How many words the "I misspoke earlier," of a sentence has, if it names nothing else. */
export function apologyIn(words: readonly Word[]): number {
  const end = words.findIndex((word) => is(word, ",", ":", ";", "—", "–", "-"));
  const apology = words.slice(0, Math.max(0, end));
  const empty = (word: Word): boolean =>
    among(word, ADMISSIONS) ||
    among(word, DISOWNING) ||
    keyIn(word, SAYINGS) ||
    !(word.name || word.measure || word.tag === "NOUN");
  return end < words.length - 2 && admitsMistake(apology) && apology.every(empty) ? end + 1 : 0;
}
