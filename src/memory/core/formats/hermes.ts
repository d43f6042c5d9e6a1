import type { Store } from "../metabolism/memory.ts";
import { splitDateComment } from "./dates.ts";
import type { Findings } from "./findings.ts";
import { linesOf, newlinesIn } from "./lines.ts";
import { readMarkdown } from "./markdown/read.ts";

const SEPARATOR = /(?:^|\n)[ \t]*§(?:\n|$)/;

export function isHermes(text: string): boolean {
  return SEPARATOR.test(text);
}

/** The texts between `§` lines. Hermes has no escape, so every such line is a separator. */
function* sectionsOf(text: string): Generator<{ section: string; line: number }> {
  let [start, line] = [0, 1];
  for (const each of linesOf(text)) {
    if (each.text.trim() !== "§") continue;
    yield { section: text.slice(start, each.offset), line };
    [start, line] = [each.offset + each.text.length + 1, each.number + 1];
  }
  yield { section: text.slice(start), line };
}

export function readHermes(text: string, store: Store | undefined, found: Findings): void {
  // With a blank line after every line, none of them is the writer's own.
  const doubleSpaced = !/[^\n]\n[^\n]/.test(text);
  for (const { section, line } of sectionsOf(text)) {
    const written = section.trim();
    if (written === "") continue;
    // Hermes appends its entries to whatever starter file it was given.
    if (line === 1 && /^(?:#{1,6} |<!--)/.test(written)) {
      readMarkdown(section, { store }, found);
      continue;
    }
    const where = `line ${line + newlinesIn(section.slice(0, section.search(/\S/)))}`;
    const { text: unit, date } = splitDateComment(written, found);
    found.add(where, doubleSpaced ? unit.replaceAll("\n\n", "\n") : unit, {
      store,
      observed_at: date,
    });
  }
}
