import * as z from "zod";
import * as field from "../input/fields.ts";
import { LIMITS } from "../limits.ts";

export const ROLES = ["owner", "agent", "reader", "replica"] as const;
export type Role = (typeof ROLES)[number];

export const Store = z
  .enum(["profile", "notes"])
  .describe("`profile` is what is remembered about the user; `notes` is everything else.");
export type Store = z.output<typeof Store>;

export const ContextKind = z
  .enum(["direct", "shared", "scheduled"])
  .describe("A chat with the owner alone, a chat with others, or an unattended job.");
export type ContextKind = z.output<typeof ContextKind>;

const patterns = field.list(field.pattern, LIMITS.patterns, "names");

/** Who a key speaks as, and what it may reach. */
export const Grant = z.strictObject({
  source: field.name.describe("Who the key speaks as."),
  role: z.enum(ROLES).default("agent"),
  nodes: patterns
    .optional()
    .describe(
      "The nodes it may use: names, or prefixes ending in *. Default: all, or none if it names spaces or stores.",
    ),
  basis: field
    .list(field.name, LIMITS.dimensions, "dimensions")
    .optional()
    .describe("The dimensions it may report on."),
  spaces: patterns
    .optional()
    .describe(
      "The spaces it may use: names, or prefixes ending in *. Default: all, or none if it names nodes and no stores.",
    ),
  stores: field
    .list(Store, 10, "stores")
    .optional()
    .describe("The stores whose memories it may see and touch."),
  context: ContextKind.default("direct"),
  session: field.id.optional().describe("The chat that the key belongs to."),
});
export type Grant = z.output<typeof Grant>;

export const KeyRecord = z.object({ id: z.string(), ...Grant.shape, created_at: z.string() });
export type KeyRecord = z.output<typeof KeyRecord>;

export const FIRST_OWNER: Grant = { source: "owner", role: "owner", context: "direct" };

/** A key that names nodes reaches no spaces unless it names those too, and the other way round. */
export function withReach<Key extends Grant>(key: Key): Key {
  const [namesNodes, namesSpaces] = [key.nodes?.length, key.spaces?.length || key.stores?.length];
  if (namesNodes && !namesSpaces) return { ...key, spaces: [] };
  return namesSpaces && !namesNodes ? { ...key, nodes: [] } : key;
}

export function isLimited(grant: Grant): boolean {
  const { nodes, basis, spaces, stores } = grant;
  return [nodes, basis, spaces, stores].some((limit) => limit !== undefined);
}
