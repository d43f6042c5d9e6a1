// The records of a backup. They are a stored format: add fields, or raise BACKUP_VERSION and go on
// reading the old one.
import * as z from "zod";
import { Declared, NodePart } from "../../counters/core/backup.ts";
import { SavedSettings } from "../../memory/core/space/settings.ts";
import { KeyRecord } from "./access/grant.ts";
import { Message, Webhook } from "./access/webhook.ts";
import * as field from "./input/fields.ts";
import { fold } from "./text/fold.ts";

export const BACKUP_VERSION = 2;

const identity = { id: field.name, created_at: field.timestamp };
const prefix = field.pattern.refine((name) => name.endsWith("*"), "must end in *");

const kind = z.enum(["node", "space"]);

const exact = z
  .boolean()
  .optional()
  .describe(
    "Unless a name's first record has it, the name is from when names matched in any case.",
  );

/** A tenant's records come in this order, but for `dropped` and `damaged`. */
export const BackupRecord = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tenant"), tenant: field.objectName, exact }),
  z.object({
    type: z.literal("template"),
    definition: Declared.safeExtend({ node: prefix }),
    exact,
  }),
  NodePart.safeExtend({ type: z.literal("node"), name: field.objectName, exact }).refine(
    ({ name, part, definition }) => (definition ? fold(definition.node) === fold(name) : part > 0),
    "must have a definition of that node in its first part, and of no other",
  ),
  z.object({ type: z.literal("space_template"), name: prefix, exact, ...SavedSettings.shape }),
  z.object({ type: z.literal("space"), name: field.objectName, exact, page: z.string() }),
  // It was deleted while its parts were being read, or could not be read. Its parts so far are void.
  z.object({ type: z.enum(["dropped", "damaged"]), kind, name: field.objectName }),
  z.object({
    type: z.literal("key"),
    hash: z.string().regex(/^[\da-f]{64}$/, "must be a SHA-256 hash"),
    record: KeyRecord.extend(identity),
  }),
  z.object({
    type: z.literal("webhook"),
    webhook: Webhook.extend({
      ...identity,
      secret: z
        .string()
        .regex(
          /^whsec_(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{3}=|[A-Za-z\d+/]{2}==)?$/,
          "must be whsec_ and Base64",
        ),
    }),
  }),
  z.object({ type: z.literal("message"), webhook: z.string(), message: Message }),
  z.object({
    type: z.literal("tenant_end"),
    ids: z.array(z.string().regex(/^[\da-f]{24}$/, "must be a tenant's id")),
  }),
]);
export type BackupRecord = z.output<typeof BackupRecord>;
