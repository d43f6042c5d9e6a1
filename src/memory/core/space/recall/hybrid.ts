// Joins the ranking by words with the ranking by meaning, by reciprocal rank fusion.
import type { Memory } from "../../metabolism/memory.ts";
import { memoryNumber } from "../ids.ts";

/** The usual 60 would let two middling ranks beat a first one, and only the top few are read. */
const K = 10;

/**
 * `byWords` is in order of score, and includes the `nearest`. A rank by words counts in full from
 * `fullScore` up, and less below it, so that a match on "user" alone does not outweigh meaning.
 */
export function fuseRanks(
  byWords: readonly { memory: Memory; score: number }[],
  nearest: readonly number[],
  fullScore: number,
): Memory[] {
  return byWords
    .map(({ memory, score }) => {
      const wordRank = 1 + byWords.findIndex((other) => other.score === score);
      const meaningRank = 1 + nearest.indexOf(memoryNumber(memory.id));
      const byMeaning = meaningRank > 0 ? 1 / (K + meaningRank) : 0;
      return { memory, fused: Math.min(1, score / fullScore) / (K + wordRank) + byMeaning };
    })
    .sort((a, b) => b.fused - a.fused)
    .map(({ memory }) => memory);
}
