import { type Analysis, analyse } from "./analysis.ts";
import type { Draft } from "./draft.ts";
import { lookupKeys } from "./keys.ts";
import type { Language } from "./language.ts";
import type { Memory } from "./memory.ts";
import { repeats } from "./rules/repeat.ts";

/** What bounds the work of one fact, however large the graph. */
const READ = { underOneKey: 12, inAll: 40 };

/** The active memory that already says all that a text says. */
export function findRepeated(
  language: Language,
  draft: Draft,
  analysis: Analysis,
): Memory | undefined {
  for (const key of lookupKeys(analysis).repeats) {
    const found = draft
      .filedUnder(key, READ.underOneKey)
      .find(({ unit }) => repeats(analyse(language, unit), analysis));
    if (found) return found;
  }
  return undefined;
}

/** The active memories that a text may bear on. */
export function findRelated(draft: Draft, analysis: Analysis): Memory[] {
  const found = new Map<string, { memory: Memory; weight: number }>();
  for (const key of lookupKeys(analysis).related) {
    const filed = draft.filedUnder(key, READ.underOneKey);
    // A key that few memories share says more about each of them.
    for (const memory of filed) {
      const weight =
        (found.get(memory.id)?.weight ?? 0) +
        (filed.length < READ.underOneKey ? 1 : 0.1) / filed.length;
      found.set(memory.id, { memory, weight });
    }
  }
  const ranked = [...found.values()].sort((a, b) => b.weight - a.weight);
  return ranked.slice(0, READ.inAll).map(({ memory }) => memory);
}
