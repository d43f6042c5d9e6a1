import { LIMITS } from "../../../../base/core/limits.ts";
import { excerpt } from "../../../../base/core/text/fold.ts";
import { leadingDate, splitDateComment } from "../dates.ts";
import { HEADING_TEXT } from "../entry.ts";
import type { Details, Findings } from "../findings.ts";
import { type Block, blocksOf } from "./blocks.ts";
import { describesFile, fillerReason, isBareLabel } from "./filler.ts";
import { isExplanation, leadsIn, wraps } from "./joining.ts";
import { BOLD_LEVEL, Outline } from "./outline.ts";
import { cellsOf, rowText } from "./table.ts";

/** An entry that later lines may still add to. */
interface Draft {
  first: Block;
  last: Block;
  text: string;
  date?: string;
  /** Items indented this far are part of it. */
  itemIndent: number;
  /** It is a paragraph that comes straight after the title. */
  preamble: boolean;
}

/** Past this many UTF-16 units a text is sure to be refused, so no more work goes into it. */
const HOPELESS = 2 * LIMITS.memoryText;

const BOLD_TITLE = /^\*\*[^*.!?]{1,40}\*\*:?$/;

class Reader {
  readonly #details: Details;
  readonly #found: Findings;
  readonly #outline = new Outline();
  #draft: Draft | undefined;
  #columns: string[] | undefined;
  /** The latest heading, while nothing has come under it. */
  #bareHeading: Block | undefined;

  constructor(details: Details, found: Findings) {
    this.#details = details;
    this.#found = found;
  }

  take(block: Block): void {
    if (block.kind === "heading") {
      this.#heading(block);
      return;
    }
    const underTitle = this.#bareHeading?.marker === "#";
    this.#bareHeading = undefined;
    if (block.kind === "comment") this.#comment(block);
    else if (block.kind === "rule") this.#close();
    else if (block.kind === "underline") this.#underline(block);
    else if (block.kind === "delimiter") this.#startTable();
    else if (block.kind === "text" && this.#columns && block.text.includes("|")) this.#row(block);
    else if (block.text !== "") this.#content(block, underTitle);
  }

  finish(): void {
    this.#close();
    this.#reportBareHeading();
  }

  #heading(block: Block): void {
    this.#close();
    const level = block.marker.length;
    if (level <= (this.#bareHeading?.marker.length ?? 0)) this.#reportBareHeading();
    this.#bareHeading = block;
    this.#outline.enter(level, block.text);
  }

  /** It may be a fact that was written as a heading. */
  #reportBareHeading(): void {
    if (this.#bareHeading) this.#skip(this.#bareHeading, "a heading with nothing under it");
  }

  #comment(block: Block): void {
    const { date } = splitDateComment(block.text, this.#found);
    if (date && this.#draft) this.#draft.date = date;
    else this.#skip(block, "a comment");
  }

  #underline(block: Block): void {
    const draft = this.#draft;
    if (draft?.first.kind === "text" && draft.first === draft.last && draft.text.length < 60) {
      this.#skip(draft.first, "an underlined heading");
      this.#outline.enter(block.text.startsWith("=") ? 1 : 2, draft.text);
      this.#draft = undefined;
    }
    this.#close();
  }

  #startTable(): void {
    const header = this.#draft?.last;
    if (!header?.text.includes("|") || header.text.length > HOPELESS) return;
    if (header === this.#draft?.first) this.#draft = undefined;
    this.#close();
    this.#columns = cellsOf(header.text);
  }

  #row(block: Block): void {
    const cells = block.text.length > HOPELESS ? undefined : cellsOf(block.text);
    const reason = cells && fillerReason(cells[0] ?? "");
    if (reason) this.#skip(block, reason);
    else this.#add(block, cells ? rowText(this.#columns ?? [], cells) : block.text);
  }

  #content(block: Block, underTitle: boolean): void {
    const draft = this.#draft;
    const { text, date } = splitDateComment(block.text, this.#found);
    const joint = draft && jointBetween(draft, block);
    if (draft && joint !== undefined) {
      const reason = block.kind === "item" && text.length <= HOPELESS && fillerReason(text);
      if (reason) this.#skip(block, reason);
      else if (draft.text.length <= HOPELESS) draft.text += joint + text;
      if (block.kind === "item" && !isExplanation(text)) {
        draft.itemIndent = Math.min(draft.itemIndent, block.indent);
      }
      draft.last = block;
      draft.date = date ?? draft.date;
      return;
    }
    this.#close();
    // An indent of one space is a slip, not a level.
    const itemIndent = block.kind === "item" ? block.indent + 2 : Number.POSITIVE_INFINITY;
    const preamble = underTitle && block.kind === "text";
    this.#draft = { first: block, last: block, text, date, itemIndent, preamble };
  }

  #close(): void {
    const draft = this.#draft;
    this.#draft = this.#columns = undefined;
    if (!draft) return;
    const { first, text, date, preamble } = draft;
    if (first.kind === "text" && BOLD_TITLE.test(text)) {
      this.#skip(first, "a heading in bold");
      this.#outline.enter(BOLD_LEVEL, text);
    } else if (isBareLabel(text)) this.#skip(first, "a label with nothing after it");
    else if (preamble && describesFile(text)) this.#skip(first, "it describes the file itself");
    else this.#add(first, text, date);
  }

  #add(block: Block, text: string, date?: string): void {
    const reason = block.kind !== "code" && text.length <= HOPELESS && fillerReason(text);
    const { heading: inner, date: sectionDate } = this.#outline;
    const outer = excerpt(this.#details.heading ?? "", HEADING_TEXT);
    const heading = excerpt([outer, inner].filter(Boolean).join(" > "), HEADING_TEXT) || undefined;
    const observed_at = date ?? leadingDate(text) ?? sectionDate ?? this.#details.observed_at;
    if (reason) this.#skip(block, reason);
    else this.#found.add(`line ${block.line}`, text, { ...this.#details, observed_at, heading });
  }

  #skip(block: Block, reason: string): void {
    this.#found.skip(`line ${block.line}`, reason);
  }
}

/** What goes between a draft and a block that is part of it; nothing if the block starts anew. */
function jointBetween({ first, last, text, itemIndent }: Draft, block: Block): string | undefined {
  const introduced = last.kind === "text" && leadsIn(last.text);
  const nested = first.kind === "item" && block.indent > first.indent;
  if (block.kind === "code") return nested || leadsIn(last.text) ? "\n" : undefined;
  if (block.kind === "item") {
    // "Never:" and "push to main" are one memory: apart, the second says the opposite.
    const belongs =
      block.indent >= itemIndent ||
      (introduced && (first.kind === "text" || isExplanation(last.text)));
    const indent = " ".repeat(Math.max(0, Math.min(block.indent - first.indent, 16)));
    const joint = `\n${indent}${block.marker} `;
    // A long list goes on in a new entry instead of being refused whole.
    const fits = text.length + joint.length + block.text.length <= LIMITS.memoryText;
    return (belongs || isExplanation(block.text)) && fits ? joint : undefined;
  }
  if (block.text.startsWith("|") || last.text.startsWith("|")) return undefined;
  if (isExplanation(block.text)) return "\n";
  if (nested || wraps(last, block)) return last.kind === "code" ? "\n" : " ";
  return introduced && !block.afterBlank && !block.text.includes(":") ? " " : undefined;
}

/** Reads bullets, paragraphs, code and table rows. `details` holds for every entry. */
export function readMarkdown(text: string, details: Details, found: Findings, firstLine = 1): void {
  const reader = new Reader(details, found);
  for (const block of blocksOf(text, firstLine)) reader.take(block);
  reader.finish();
}
