import * as z from "zod";
import { NodeFlags, Standing } from "./decision.ts";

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
