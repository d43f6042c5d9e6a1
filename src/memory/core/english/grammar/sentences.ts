import { wordSet } from "../knowledge/table.ts";

/** A full stop after one of these does not end the sentence. */
const TITLES = wordSet(
  "mr mrs ms dr prof st mt rev gen sen capt lt sgt vs e.g i.e cf approx ca dept",
);
/** After one of these, or an initial, it does only if a new sentence plainly starts. */
const ABBREVIATIONS = wordSet(`
  inc corp ltd co bros jr sr etc vol ave rd ext jan feb mar apr jun jul aug sep sept oct nov dec`);
const PLAIN_START =
  /^(?:The|A|An|I|We|He|She|It|They|My|Our|His|Her|Their|This|Also|But|User)\b(?!\.)/;

const STOP = /(?<![.!?…])[.!?…]+["'”’)\]]?\s+|[。！？]+/g;
const BULLET = /^\s*(?:[-*•–>]+|#{1,6}|\d{1,3}[.)])\s+/;
/** A line that ends like this was wrapped, not finished. */
const UNFINISHED = /(?:,|\b(?:the|a|an|and|or|of|to|in|at|for|with|by|is|are|was|that|my|their))$/;

function endsSentence(before: string, stop: string, after: string): boolean {
  if (/^(?:is|was|are|were|has)\b/.test(after) && /\p{Lu}\S*$/u.test(before)) return false;
  if (stop.trim() !== ".") return true;
  const last = /[\p{L}\d.]*$/u.exec(before)?.[0] ?? "";
  if (TITLES.has(last.toLowerCase())) return false;
  if (last === "No" && /^\d/.test(after)) return false;
  const abbreviated =
    ABBREVIATIONS.has(last.toLowerCase()) || /^(?:\p{L}\.)+\p{L}$|^\p{Lu}$/u.test(last);
  return !abbreviated || PLAIN_START.test(after);
}

function linesOf(text: string): string[] {
  const lines: string[][] = [];
  let wrapped = false;
  for (const raw of text.split(/\r\n|[\n\r\u2028\u2029]/)) {
    const line = raw.trim().replace(BULLET, "");
    if (wrapped && line && line === raw.trim()) lines.at(-1)?.push(line);
    else lines.push([line]);
    wrapped = UNFINISHED.test(line.slice(-8));
  }
  return lines.map((parts) => parts.join(" "));
}

/** The sentences of a text, without list markers. It looks only a few characters around each stop. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (const line of linesOf(text)) {
    let start = 0;
    for (const { 0: stop, index } of line.matchAll(STOP)) {
      const end = index + stop.length;
      const before = line.slice(Math.max(start, index - 16), index);
      if (!endsSentence(before, stop, line.slice(end, end + 8))) continue;
      sentences.push(line.slice(start, end));
      start = end;
    }
    sentences.push(line.slice(start));
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}
