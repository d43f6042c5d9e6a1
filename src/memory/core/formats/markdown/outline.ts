import { excerpt } from "../../../../base/core/text/fold.ts";
import { leadingDate } from "../dates.ts";
import { HEADING_TEXT } from "../entry.ts";

/** A line in bold heads what follows it, below every real heading. */
export const BOLD_LEVEL = 7;

const TITLE_TEXT = 80;

/** The headings that a line of a file stands under. */
export class Outline {
  #open: { level: number; title: string; date: string | undefined }[] = [];

  enter(level: number, text: string): void {
    const title = excerpt(text, TITLE_TEXT).replace(/^\*\*|(?:\*\*)?:?(?:\*\*)?(?: +#+)?$/g, "");
    this.#open = this.#open.filter((outer) => outer.level < level);
    this.#open.push({ level, title, date: leadingDate(title) });
  }

  /** From the outermost in. The innermost say the most, so a long trail loses its start. */
  get heading(): string | undefined {
    const titles = this.#open.map(({ title }) => title).filter(Boolean);
    while (titles.length > 1 && titles.join(" > ").length > HEADING_TEXT) titles.shift();
    return titles.join(" > ") || undefined;
  }

  /** The date in a heading holds for its whole section. */
  get date(): string | undefined {
    return this.#open.findLast(({ date }) => date)?.date;
  }
}
