import { grouped, LIMITS, tooLarge } from "../../../base/core/limits.ts";
import { longerThan } from "../../../base/core/text/fold.ts";
import type { Entry, MemoryFile, Skipped } from "./entry.ts";

/** A record of a file, or its front matter. */
export type Fields = Record<string, unknown>;

/** What a file says about a memory besides its text. */
export type Details = Omit<Entry, "where" | "unit">;

/** An entity's name or a table's header is repeated in each entry, so text can outgrow its file. */
const ALL_TEXT = 2 * LIMITS.bodyBytes;

/** What has been read from one file so far. Every format meets the limits here. */
export class Findings {
  readonly #entries: Entry[] = [];
  readonly #skipped: Skipped[] = [];
  readonly #notices = new Set<string>();
  #unlisted = 0;
  #characters = 0;

  get entryCount(): number {
    return this.#entries.length;
  }

  add(where: string, text: string, details: Details = {}): void {
    this.#characters += text.length;
    if (this.#characters > ALL_TEXT) tooLarge("The file", ALL_TEXT, "characters", "Split it.");
    const unit = text.trim();
    const problem = problemWith(unit);
    if (problem) {
      this.skip(where, problem);
      return;
    }
    if (this.#entries.length === LIMITS.memories) {
      tooLarge("The file", LIMITS.memories, "entries", "Split it.");
    }
    const given = Object.entries(details).filter(([, value]) => value !== undefined);
    this.#entries.push({ where, unit, ...Object.fromEntries(given) });
  }

  skip(where: string, reason: string): void {
    if (this.#skipped.length < LIMITS.page) this.#skipped.push({ where, reason });
    else this.#unlisted++;
  }

  notice(text: string): void {
    this.#notices.add(text);
  }

  toFile(format: string): MemoryFile {
    const skipped = [...this.#skipped];
    if (this.#unlisted > 0) {
      const reason = `${grouped(this.#unlisted)} more were skipped, too many to list`;
      skipped.push({ where: "the rest of the file", reason });
    }
    if (this.#entries.length === 0 && skipped.length === 0) {
      skipped.push({ where: "the file", reason: "it holds no memories" });
    }
    return { format, entries: this.#entries, skipped, notices: [...this.#notices] };
  }
}

function problemWith(unit: string): string | undefined {
  if (unit === "") return "its text is empty";
  if (longerThan(unit, LIMITS.memoryText)) {
    return `it is past the limit of ${grouped(LIMITS.memoryText)} characters`;
  }
  if (!unit.isWellFormed()) return "it holds broken Unicode";
  return unit.includes("\0") ? "it holds a NUL character" : undefined;
}
