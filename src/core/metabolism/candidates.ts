import { type Analysis, analyse } from "./analysis.ts";
import type { Draft } from "./draft.ts";
import type { Claim } from "./grammar/claim.ts";
import { LONGEST_PARSED } from "./grammar/statements.ts";
import { keysOfRelated, keysOfRepeats } from "./keys.ts";
import { MANY_VALUED, SINGLE_VALUED } from "./knowledge/relations.ts";
import type { Language } from "./language.ts";
import type { Memory, Signal } from "./memory.ts";
import { repeats } from "./rules/repeat.ts";

/**
 * What bounds the work of one fact, however large the graph. Comparing two texts takes about as long
 * as the product of their lengths, so of long memories fewer are compared.
 */
const READ = { underOneKey: 12, inAll: 40, atLeast: 6, characterPairs: 600_000 };

/** The active memory that already says all that a text says. */
export function findRepeated(
  language: Language,
  draft: Draft,
  analysis: Analysis,
): Memory | undefined {
  for (const key of keysOfRepeats(analysis)) {
    const found = draft
      .filedUnder(key, READ.underOneKey)
      .find(({ unit }) => repeats(analyse(language, unit), analysis));
    if (found) return found;
  }
  return undefined;
}

/** "Likes figs" is one more of many, and contradicts only a memory that speaks of figs. */
function isRoutine({ assertions, signal }: Analysis): boolean {
  const isOneOfMany = ({ relation, changed, negated, rejected }: Claim): boolean =>
    MANY_VALUED.has(relation) &&
    !SINGLE_VALUED.has(relation) &&
    !(changed || negated || rejected.length > 0);
  return (
    signal === undefined &&
    assertions.every(({ readings }) => readings.length > 0 && readings.every(isOneOfMany))
  );
}

/** The active memories that a text may bear on. `signal` is what was said round it. */
export function findRelated(draft: Draft, analysis: Analysis, signal?: Signal): Memory[] {
  const routine = signal === undefined && isRoutine(analysis);
  const found = new Map<string, { memory: Memory; weight: number }>();
  for (const key of keysOfRelated(analysis)) {
    const filed = draft.filedUnder(key, READ.underOneKey);
    // Under a crowded key the newest few are a mere sample, which is worth a look only for real news.
    const crowded = filed.length === READ.underOneKey;
    if (crowded && routine) continue;
    // A key that few memories share says more about each of them.
    for (const memory of filed) {
      const weight = (found.get(memory.id)?.weight ?? 0) + (crowded ? 0.1 : 1) / filed.length;
      found.set(memory.id, { memory, weight });
    }
  }
  const ranked = [...found.values()].sort((a, b) => b.weight - a.weight);
  let pairs = 0;
  return ranked
    .slice(0, READ.inAll)
    .map(({ memory }) => memory)
    .filter(({ unit }, at) => {
      if (unit.length <= LONGEST_PARSED.characters) pairs += unit.length * analysis.wording.length;
      return at < READ.atLeast || pairs <= READ.characterPairs;
    });
}
