// Tells a correction from a delete. A text that is not known is UNKNOWN, or has it inside.
import {
  dropsLines,
  entriesOf,
  linesOf,
  linkedFile,
  losesEntries,
  without,
  wordsOf,
} from "./entries.ts";
import { UNKNOWN } from "./paths.ts";

type Change = "correct" | "delete";

export interface Replacement {
  from: string;
  to: string;
  everywhere?: boolean;
}

/** A cut of up to this many words from the middle of a line is copy-editing. */
const SMALL_CUT = 3;

/**
 * The change to an index from which only link lines go. A link line is no memory, but an index that
 * is left with nothing hides from the agent every file that it pointed to.
 */
function changeOfLinks(
  path: string,
  was: string[],
  now: string[],
  fileNames: Set<string>,
): Change | undefined {
  const targets = without(was, now).map((entry) => linkedFile(path, entry));
  if (targets.length === 0 || !targets.every((name) => name !== undefined)) return undefined;
  return now.length === 0 && targets.some((name) => fileNames.has(name)) ? "delete" : "correct";
}

/** `fileNames` are those of the memories that exist. */
export function changeByRewrite(
  path: string,
  before: string,
  after: string,
  fileNames: Set<string>,
): Change {
  if (after.includes(UNKNOWN)) return "correct";
  const now = entriesOf(path, after);
  if (before.includes(UNKNOWN)) return now.length === 0 ? "delete" : "correct";
  const was = entriesOf(path, before);
  const lost = was.length > 1 ? losesEntries(path, was, now) : now.length < was.length;
  return changeOfLinks(path, was, now, fileNames) ?? (lost ? "delete" : "correct");
}

/** `after` is UNKNOWN unless the file's text is known and holds what is replaced. */
export function changeByEdit(
  path: string,
  { from, to }: Replacement,
  before: string,
  after: string,
  fileNames: Set<string>,
): Change {
  if (!after.includes(UNKNOWN)) {
    const [was, now] = [entriesOf(path, before), entriesOf(path, after)];
    const ofLinks = changeOfLinks(path, was, now, fileNames);
    if (ofLinks) return ofLinks;
    if (now.length < was.length && losesEntries(path, was, now)) return "delete";
    const trimmed = wordsOf(to).length === 0 && wordsOf(from).length <= SMALL_CUT;
    if (trimmed && linesOf(after).length === linesOf(before).length) return "correct";
  }
  const heldMemory = entriesOf(path, from).some((entry) => !linkedFile(path, entry));
  const emptied = entriesOf(path, to).length === 0 && (!from || heldMemory);
  return emptied || dropsLines(path, from, to) ? "delete" : "correct";
}
