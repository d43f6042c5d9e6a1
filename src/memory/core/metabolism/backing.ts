// Being the newer is not enough to retire a memory. These rules say when the two are left in conflict.
import { fold } from "../../../base/core/text/fold.ts";
import { rounded } from "./decay.ts";
import type { Memory } from "./memory.ts";
import type { Doubt } from "./messages.ts";

/** What speaks for a memory or a new fact. */
export type Backing = Pick<Memory, "store" | "second_hand" | "sources" | "confidence">;

/** Wide enough for a plan, at its default of 0.7, to replace a certainty. */
const CONFIDENCE_MARGIN = 0.3;

/** Whether it is what the user said of themselves, which nothing that was read somewhere retires. */
export function isUsersWord({ store, second_hand }: Backing): boolean {
  return store === "profile" && !second_hand;
}

/** Why a claim holds out against a newer one that contradicts it, if it does. */
export function holdsOut(claim: Backing, rival: Backing): Doubt | undefined {
  if (rival.second_hand && isUsersWord(claim)) return "second_hand";
  // A source that has changed its mind speaks only for the newer claim.
  const converts = new Set(rival.sources.map(fold));
  const backers = claim.sources.filter((source) => !converts.has(fold(source)));
  if (backers.length > Math.max(converts.size, 1)) return "outnumbered";
  return rounded(claim.confidence - rival.confidence) > CONFIDENCE_MARGIN ? "less_sure" : undefined;
}
