// The records of a backup. They are a stored format: add fields, or raise BACKUP_VERSION and go on
// reading the old one.
import * as z from "zod";
import { Totals } from "../../counters/core/decision.ts";
import { Definition, define } from "../../counters/core/definition.ts";
import { LogEntry } from "../../counters/core/log.ts";
import { isId } from "../../counters/core/slot.ts";
import { SavedSettings } from "../../memory/core/space/settings.ts";
import { KeyRecord } from "./access/grant.ts";
import { Message, Webhook } from "./access/webhook.ts";
import { outcomeOf } from "./errors.ts";
import * as field from "./input/fields.ts";
import { LIMITS } from "./limits.ts";
import { fold } from "./text/fold.ts";

export const BACKUP_VERSION = 2;

const amount = z.int().min(0);

/** Text that is stored as it comes, and so must be checked for what later readers will take it for. */
function jsonOf(schema: z.ZodType, what: string): z.ZodString {
  return z.string().refine((text) => {
    try {
      return schema.safeParse(JSON.parse(text)).success;
    } catch {
      return false;
    }
  }, `must be ${what}, as JSON`);
}

/** Rules that declaring a node would have accepted. */
const Declared = Definition.superRefine((rules, context) => {
  const checked = outcomeOf(() => define(rules.node, rules));
  if ("error" in checked) context.addIssue(`is not valid: ${checked.detail}`);
});
const identity = { id: field.name, created_at: field.timestamp };
const prefix = field.pattern.refine((name) => name.endsWith("*"), "must end in *");

/** A slot, with its source as that is spelt. The attempt of a running total is 0. `true` marks a failure. */
const Slot = z
  .tuple([
    field.name,
    field.name,
    z.string().refine(isId, `must be an id of 1 to ${LIMITS.name} characters`),
    amount,
    amount,
    amount,
    z.literal(true).optional(),
  ])
  .refine(
    ([, , , attempt, positive, negative]) =>
      Math.max(positive, negative) <= (attempt ? LIMITS.delta : LIMITS.sourceTotal),
    "holds more than a slot can",
  )
  .refine(
    ([, , , attempt, , negative, failed]) => !failed || (attempt > 0 && negative > 0),
    "can have failed only with an attempt and a negative amount",
  );

/** Some of one node. The parts of a node are numbered from 0, and are loaded in that order. */
export const NodePart = z.object({
  part: amount,
  definition: Declared.optional(),
  revoked: z.array(field.name).optional(),
  slots: z.array(Slot).optional(),
  log: z
    .array(jsonOf(LogEntry, "an entry of a node's log"))
    .optional()
    .describe("Entries as JSON, oldest first."),
  days: z
    .array(z.tuple([z.iso.date("must be a date"), jsonOf(Totals, "totals").nullable()]))
    .optional(),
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
  z.object({ type: z.literal("tenant"), tenant: field.objectName, exact }),
  z.object({
    type: z.literal("template"),
    definition: Declared.safeExtend({ node: prefix }),
    exact,
  }),
  z
    .object({ type: z.literal("node"), name: field.objectName, exact, ...NodePart.shape })
    .refine(
      ({ name, part, definition }) =>
        definition ? fold(definition.node) === fold(name) : part > 0,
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
