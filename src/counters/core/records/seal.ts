import * as z from "zod";
import { kindOf } from "./kind.ts";

/** The node is closed. Releases before 0.3.0 had no floor, and what they sealed keeps its decision. */
export const seal = kindOf<{ kind: "seal"; floor: boolean }>()({
  fields: {
    sealed: z.boolean().optional(),
    floor: z
      .boolean()
      .optional()
      .describe("It was sealed under the rule that each dimension must reach 1."),
  },
  read: ({ sealed, floor = false }) => (sealed ? [{ kind: "seal", floor }] : []),
  write: ({ floor }, fields) => void Object.assign(fields, { sealed: true }, floor && { floor }),
  keyOf: () => "",
  join: (held, other) => (other.floor && !held.floor ? other : held),
});
