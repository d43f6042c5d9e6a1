// The records of a backup. They are a stored format: add fields, or raise BACKUP_VERSION and go on
// reading the old one.
import * as z from "zod";
import { KeyRecord } from "./access/grant.ts";
import { Webhook } from "./access/webhook.ts";
import { Definition } from "./fusion/definition.ts";
import * as field from "./input/fields.ts";
import { Settings } from "./space/settings.ts";

export const BACKUP_VERSION = 2;

const amount = z.int().min(0);

/** A slot, with its source as that is spelt. The attempt of a running total is 0. `true` marks a failure. */
const Slot = z.tuple([
  z.string(),
  z.string(),
  z.string(),
  amount,
  amount,
  amount,
  z.literal(true).optional(),
]);

/** Some of one node. The parts of a node are numbered from 0, and are loaded in that order. */
export const NodePart = z.object({
  part: amount,
  definition: Definition.optional(),
  revoked: z.array(z.string()).optional(),
  slots: z.array(Slot).optional(),
  log: z.array(z.string()).optional().describe("Entries as JSON, oldest first."),
  days: z.array(z.tuple([z.string(), z.string().nullable()])).optional(),
  sealed: z.boolean().optional(),
  floor: z.boolean().optional(),
});
export type NodePart = z.output<typeof NodePart>;

const kind = z.enum(["node", "space"]);

const exact = z
  .boolean()
  .optional()
  .describe(
    "Unless a name's first record has it, the name is from when names matched in any case.",
  );

/** A tenant's records come in this order, but for `dropped` and `damaged`. */
export const BackupRecord = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tenant"), tenant: z.string(), exact }),
  z.object({ type: z.literal("template"), definition: Definition, exact }),
  z.object({ type: z.literal("node"), name: field.objectName, exact, ...NodePart.shape }),
  z.object({ type: z.literal("space_template"), name: field.pattern, exact, settings: Settings }),
  z.object({ type: z.literal("space"), name: field.objectName, exact, page: z.string() }),
  // It was deleted while its parts were being read, or could not be read. Its parts so far are void.
  z.object({ type: z.enum(["dropped", "damaged"]), kind, name: field.objectName }),
  z.object({ type: z.literal("key"), hash: z.string(), record: KeyRecord }),
  z.object({ type: z.literal("webhook"), webhook: Webhook.extend({ secret: z.string() }) }),
  z.object({ type: z.literal("tenant_end"), ids: z.array(z.string()) }),
]);
export type BackupRecord = z.output<typeof BackupRecord>;
