import * as z from "zod";
import * as field from "../../../base/core/input/fields.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { CHANGE_ID, MEMORY_ID } from "./ids.ts";
import { ChangeRecord } from "./log.ts";
import { SpaceMemory } from "./memory.ts";
import { SavedSettings } from "./settings.ts";

const version = SpaceMemory.extend({
  id: z.string().regex(MEMORY_ID),
  change: z.string().regex(CHANGE_ID).describe("The change that left it so."),
});
const versions = field.list(version, LIMITS.memories, "memories");
const count = z.int().min(0).max(999_999_999_999);

/** One page of a space as it was at one instant. The log comes first, then each memory in turn. */
export const ExportPage = z.object({
  format: z.literal("memory-fusion"),
  version: z.literal(1),
  space: z.string(),
  snapshot: z
    .object({ lineage: field.id, changes: count, memories: count })
    .describe("Which space this is, and the last numbers that it had given out."),
  page: z.int().min(1),
  ...SavedSettings.shape,
  changes: field.list(ChangeRecord, LIMITS.memories, "changes"),
  memories: versions.describe("Each memory as it is now, of any status."),
  history: versions.describe("Their earlier states."),
  cursor: z.string().nullable().describe("For the next page; null at the end."),
});
export type ExportPage = z.output<typeof ExportPage>;
export type Snapshot = ExportPage["snapshot"];
