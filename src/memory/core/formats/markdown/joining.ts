// Which lines belong to the entry before them. Markdown joins all the lines of a paragraph, but
// agents write a fact to a line, so the words decide more than the blank lines do.
import type { Block } from "./blocks.ts";

/** Nobody wraps text narrower than this. */
const WRAP_WIDTH = 60;

const FINISHED = /(?:[.!?。！？]|-->)["'”’)*_`]{0,3}$/;
const MID_SENTENCE = /(?:[,;，、(—]|\b(?:a|an|and|the|of|to|or|with|in|for|by|at|is|are))$/;
const LABELLED = /^[*_]{0,2}\p{Lu}[\p{L} ]{0,30}[*_]{0,2}:[*_]{0,2}(?: |$)/u;
const FIELD = /^[*_]{0,2}\p{L}[\p{L}_ -]{0,30}[*_]{0,2}:[*_]{0,2} /u;
const EXPLANATION = /^[*_]{0,2}(?:why|how\sto\sapply|reason|rationale)[*_]{0,2}:/i;

/** Claude Code follows a rule with `**Why:**` and `**How to apply:**`, which mean nothing alone. */
export function isExplanation(text: string): boolean {
  return EXPLANATION.test(text);
}

export function leadsIn(text: string): boolean {
  return /[:：][*_]{0,2}$/.test(text.slice(-3));
}

/** Whether a line of text is the rest of the line before it. */
export function wraps(previous: Block, next: Block): boolean {
  if (previous.kind === "code") return false;
  const ending = previous.text.slice(-12);
  const lowerCase = /^\p{Ll}/u.test(next.text);
  if (FINISHED.test(ending)) return lowerCase && !next.afterBlank && isFull(previous);
  if (LABELLED.test(next.text)) return false;
  if (MID_SENTENCE.test(ending)) return lowerCase || !next.afterBlank;
  // In a run of `key: value` lines, a key in lower case starts a fact like any other.
  if (!isFull(previous) && FIELD.test(previous.text) && FIELD.test(next.text)) return false;
  // Someone who starts one fact in lower case starts the next one so too.
  const changesCase = lowerCase && !/^\p{Ll}/u.test(previous.text);
  if (next.afterBlank) return changesCase && isFull(previous);
  return changesCase || (isFull(previous) && (lowerCase || /[.!?。]/.test(next.text)));
}

function isFull(line: Block): boolean {
  return line.text.length >= WRAP_WIDTH;
}
