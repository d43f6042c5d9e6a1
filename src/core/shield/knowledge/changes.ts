// Tells a correction from a delete. A text that is not known is UNKNOWN, or has it inside.
import { dropsLines, entriesOf, linesOf, losesEntries, wordsOf } from "./entries.ts";
import { UNKNOWN } from "./paths.ts";

type Change = "correct" | "delete";

export interface Replacement {
  from: string;
  to: string;
  everywhere?: boolean;
}

/** A cut of up to this many words from the middle of a line is copy-editing. */
const SMALL_CUT = 3;

export function changeByRewrite(path: string, before: string, after: string): Change {
  if (after.includes(UNKNOWN)) return "correct";
  const now = entriesOf(path, after);
  if (before.includes(UNKNOWN)) return now.length === 0 ? "delete" : "correct";
  const was = entriesOf(path, before);
  const lost = was.length > 1 ? losesEntries(was, now) : now.length < was.length;
  return lost ? "delete" : "correct";
}

/** `after` is UNKNOWN unless the file's text is known and holds what is replaced. */
export function changeByEdit(
  path: string,
  { from, to }: Replacement,
  before: string,
  after: string,
): Change {
  if (!after.includes(UNKNOWN)) {
    const [was, now] = [entriesOf(path, before), entriesOf(path, after)];
    if (now.length < was.length && losesEntries(was, now)) return "delete";
    const trimmed = wordsOf(to).length === 0 && wordsOf(from).length <= SMALL_CUT;
    if (trimmed && linesOf(after).length === linesOf(before).length) return "correct";
  }
  const emptied = entriesOf(path, to).length === 0 && (!from || entriesOf(path, from).length > 0);
  return emptied || dropsLines(from, to) ? "delete" : "correct";
}
