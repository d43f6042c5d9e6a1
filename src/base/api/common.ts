import * as z from "zod";
import { ROLES } from "../core/access/grant.ts";
import * as field from "../core/input/fields.ts";
import { LIMITS } from "../core/limits.ts";

export const ANY_KEY = ROLES;
export const OWNER = ["owner"] as const;
export const WRITERS = ["owner", "agent"] as const;

/** Plain, not strict: a browser or proxy may add to the query of a page that takes nothing. */
export const NoInput = z.object({});

export const paging = {
  limit: z.int().min(1).max(LIMITS.page).default(100),
  cursor: z.string().optional().describe("From the page before."),
};

export const nextCursor = z.string().nullable().describe("For the next page; null at the end.");

export const Deleted = z.object({ deleted: z.string() });

export const prefix = field
  .text(LIMITS.name)
  .optional()
  .describe("Only names that start with this.");

export const damaged = z
  .array(z.string())
  .optional()
  .describe("Those whose stored data cannot be read. They can be deleted.");
