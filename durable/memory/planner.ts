import { MemoryFusionError } from "../../src/base/core/errors.ts";
import type { BudgetedReader } from "../../src/memory/core/metabolism/budget.ts";
import { atOnce, type Steps } from "../../src/memory/core/metabolism/slices.ts";
import type { SpaceStore } from "./store.ts";

/** A plan that holds for as long as the space is at this revision. */
export interface PlannedAhead<Planned> {
  revision: string;
  planned: Planned;
}

/** Plans in slices, outside any transaction, so that other requests get their turns. */
export async function planAhead<Planned>(
  space: SpaceStore,
  reader: BudgetedReader,
  steps: Steps<Planned>,
): Promise<PlannedAhead<Planned> | undefined> {
  const { revision } = space;
  try {
    return { revision, planned: await reader.inSlices(steps) };
  } catch (error) {
    // A refusal may rest on what has changed meanwhile, so it is the transaction's to make.
    if (error instanceof MemoryFusionError) return undefined;
    throw error;
  }
}

/** The plan for a transaction. If a memory has expired since the one made ahead, it plans again. */
export function planNow<Planned>(
  space: SpaceStore,
  ahead: PlannedAhead<Planned> | undefined,
  steps: Steps<Planned>,
): Planned {
  return ahead?.revision === space.revision ? ahead.planned : atOnce(steps);
}
