// The shapes of the policy and of what it is asked. The rule itself is in `permission.ts`, which
// the hook can load without zod.
import * as z from "zod";
import { list, text } from "../input/fields.ts";
import { LIMITS } from "../limits.ts";
import { DEFAULT_POLICY, LEVELS, MODES } from "./permission.ts";

export const storeSchema = z
  .enum(["profile", "notes"])
  .describe("`profile` is what is remembered about the user; `notes` is everything else.");
export type Store = z.output<typeof storeSchema>;

export const actionSchema = z.enum(["add", "correct", "delete"]);
export type Action = z.output<typeof actionSchema>;

const levelSchema = z.enum(LEVELS);
export type Level = z.output<typeof levelSchema>;

export const contextKindSchema = z
  .enum(["direct", "shared", "scheduled"])
  .describe("A chat with the owner alone, a chat with others, or an unattended job.");
export type ContextKind = z.output<typeof contextKindSchema>;

/** Chat platforms number their groups, and people write a number without quotes. */
const sessionSchema = z.union([text(LIMITS.name).trim().min(1), z.int().transform(String)]);

export const contextSchema = z.strictObject({
  kind: contextKindSchema,
  session: sessionSchema.optional().describe("The chat's id, for `trusted_sessions`."),
});
export type Context = z.output<typeof contextSchema>;

const keys = {
  profile: levelSchema.describe("The level of what is remembered about the user."),
  notes: levelSchema.describe("The level of all other memories."),
  shared: levelSchema.describe("Applied on top of both in a shared chat. It only narrows."),
  scheduled: levelSchema.describe("Applied on top of both in an unattended job. It only narrows."),
  mode: z
    .enum(MODES)
    .describe("`observe` lets every write run, and says what would have been refused."),
  trusted_sessions: list(sessionSchema, 1_000, "sessions").describe(
    "Ids of shared chats that are judged as direct ones.",
  ),
  folders: list(text(4_096).trim().min(1), 100, "folders").describe(
    "Knowledge folders, for judging tool calls.",
  ),
};

/** A whole policy: a key that is left out takes its default. */
export const policySchema = z.strictObject({
  profile: keys.profile.default(DEFAULT_POLICY.profile),
  notes: keys.notes.default(DEFAULT_POLICY.notes),
  shared: keys.shared.default(DEFAULT_POLICY.shared),
  scheduled: keys.scheduled.default(DEFAULT_POLICY.scheduled),
  mode: keys.mode.default(DEFAULT_POLICY.mode),
  trusted_sessions: keys.trusted_sessions.default([]),
  folders: keys.folders.default([]),
});

/** Some keys of a policy, to lay over another. `policySchema.partial()` would fill in defaults. */
export const partialPolicySchema = z.strictObject(keys).partial();

export type Policy = Required<z.output<typeof partialPolicySchema>>;
