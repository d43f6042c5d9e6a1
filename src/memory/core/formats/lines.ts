import { occurrences } from "../../../base/core/text/json.ts";

export interface Line {
  text: string;
  number: number;
  /** Where it starts in the text. */
  offset: number;
}

/** One at a time, because a list of millions of short lines is many times the size of its file. */
export function* linesOf(text: string, firstNumber = 1): Generator<Line> {
  for (let offset = 0, number = firstNumber; offset < text.length; number++) {
    const newline = text.indexOf("\n", offset);
    const end = newline < 0 ? text.length : newline;
    yield { text: text.slice(offset, end), number, offset };
    offset = end + 1;
  }
}

export function newlinesIn(text: string): number {
  return occurrences(text, "\n");
}

/** The text without what editors add: byte-order marks, carriage returns and trailing spaces. */
export function tidy(text: string): string {
  // Most files need nothing, and are spared the copy.
  if (!/[\r\uFEFF]|[^\S\n](?:\n|$)/.test(text)) return text;
  const blocks: string[] = [];
  let block: string[] = [];
  // Converting a file to CRLF twice leaves CR CR LF.
  const ending = /\r?\r?\n|\r|$/g;
  for (let at = 0; at < text.length; at = ending.lastIndex) {
    const line = text.slice(at, ending.exec(text)?.index);
    // Files that were joined end to end have a mark at the start of each.
    block.push(line.replace(/^\uFEFF+/, "").trimEnd(), "\n");
    if (block.length < 4096) continue;
    blocks.push(block.join(""));
    block = [];
  }
  return blocks.join("") + block.join("");
}
