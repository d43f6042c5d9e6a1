import * as z from "zod";
import { NodeFlags, offBasis, Standing } from "./decision.ts";
import { define, sameDefinition } from "./definition.ts";
import { countedTallies, type Ledger, type Plan, statusOf } from "./ledger.ts";
import type { Incoming } from "./state.ts";

export const MergeReply = Standing.extend({
  ...NodeFlags.shape,
  changed: z.int().describe("How many slots, revocations and seals were news to this replica."),
  replica: z.string().describe("This replica's id. When it changes, sync from the beginning."),
  cursor: z.string().nullable().describe("The merged state's own cursor."),
  more: z.boolean().describe("Whether the merged state has more pages."),
  definition_differs: z.boolean(),
  off_basis: z.array(z.string()).describe("Dimensions whose slots are held but not counted."),
  learned: z
    .object({ from: z.string().nullable(), to: z.string() })
    .describe(
      "This replica's cursors around the merge; `from` is null if it was empty. Sending back what lies between is needless.",
    ),
});
export type MergeReply = z.output<typeof MergeReply>;

/** For a ledger that has saved the plan of a merge. */
export function mergeReply(
  ledger: Ledger,
  { change }: Plan,
  { rules, cursor, more }: Incoming,
  now: number,
): Omit<MergeReply, "learned"> {
  const { definition, replica } = ledger;
  return {
    ...statusOf(ledger, now),
    changed: change ? change.slots.length + change.marks.length : 0,
    replica,
    cursor,
    more,
    definition_differs: rules !== undefined && !sameDefinition(definition, define("", rules)),
    off_basis: offBasis(definition.basis, countedTallies(ledger)),
  };
}
