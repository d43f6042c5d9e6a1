// Words that own up to a mistake, and so make a correction of what goes with them.
import {
  ADMISSIONS,
  INFORMING,
  REMINDER_PADDING,
  REMINDING,
  RETRACTING,
  STATEMENT_NOUNS,
} from "../knowledge/function-words.ts";
import { among, is, isPunctuation, keyIn, type Word } from "./word.ts";

/** "I misspoke" and "wait, no" take something back, where "the wrong bus" only tells of a mishap. */
export function admitsMistake(words: readonly Word[]): boolean {
  const [first, second] = words.filter((word) => !isPunctuation(word));
  return (
    (is(first, "wait", "sorry", "oops", "no") && is(second, "no", "wait", "sorry")) ||
    words.some(
      (word, at) =>
        (among(word, ADMISSIONS) && words[at + 1]?.tag !== "NOUN") ||
        (is(word, "wrong") &&
          words.slice(Math.max(0, at - 3), at).some((each) => INFORMING.has(each.verb ?? ""))) ||
        (among(word, RETRACTING) &&
          words.slice(at + 1, at + 5).some((each) => keyIn(each, STATEMENT_NOUNS))),
    )
  );
}

/** How many words an "I misheard before," or a "Quick reminder:" has, if it names nothing else. */
export function preambleIn(words: readonly Word[]): number {
  const end = words.findIndex((word) => is(word, ",", ":", ";", "—", "–", "-"));
  const preamble = words.slice(0, Math.max(0, end));
  const ofTalk = (word: Word): boolean =>
    [ADMISSIONS, RETRACTING].some((table) => among(word, table)) || keyIn(word, STATEMENT_NOUNS);
  const empty = (word: Word): boolean =>
    ofTalk(word) || !(word.name || word.measure || word.tag === "NOUN");
  const reminds =
    preamble.length > 1 &&
    preamble.some((word) => keyIn(word, REMINDING)) &&
    preamble.every((word) => keyIn(word, REMINDING) || among(word, REMINDER_PADDING));
  const aside = reminds || (admitsMistake(preamble) && preamble.every(empty));
  return aside && end < words.length - 2 ? end + 1 : 0;
}
