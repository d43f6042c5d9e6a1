import type * as z from "zod";
import { HEADING_TEXT } from "../formats/entry.ts";
import * as field from "../input/fields.ts";
import { Memory } from "../metabolism/memory.ts";

/** A memory as a space keeps it. The rules that reconcile it pass over the extra field. */
export const SpaceMemory = Memory.extend({
  heading: field
    .text(HEADING_TEXT)
    .optional()
    .describe('The headings that it stood under in an imported file, such as "People > Ada"'),
});
export type SpaceMemory = z.output<typeof SpaceMemory>;
