// The shapes of the policy and of what it is asked. The rule itself is in `permission.ts`, which
// the hook can load without zod.

import * as z from "zod";
import { ContextKind, Store } from "../../../base/core/access/grant.ts";
import { list, text } from "../../../base/core/input/fields.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { DEFAULT_POLICY, LEVELS, MODES, ON_REFUSAL } from "./permission.ts";

export { ContextKind, Store };

export const Action = z.enum(["add", "correct", "delete"]);
export type Action = z.output<typeof Action>;

const Level = z.enum(LEVELS);
export type Level = z.output<typeof Level>;

/** Chat platforms number their groups, and people write a number without quotes. */
const Session = z.union([text(LIMITS.name).trim().min(1), z.int().transform(String)]);

export const Context = z.strictObject({
  kind: ContextKind,
  session: Session.optional().describe("The chat's id, for `trusted_sessions`."),
});
export type Context = z.output<typeof Context>;

const keys = {
  profile: Level.describe("The level of what is remembered about the user."),
  notes: Level.describe("The level of all other memories."),
  shared: Level.describe("Applied on top of both in a shared chat. It only narrows."),
  scheduled: Level.describe("Applied on top of both in an unattended job. It only narrows."),
  mode: z
    .enum(MODES)
    .describe("`observe` lets every write run, and says what would have been refused."),
  on_refusal: z
    .enum(ON_REFUSAL)
    .describe("`ask` puts a refused tool call to the user, in a direct chat. A space never asks."),
  trusted_sessions: list(Session, 1_000, "sessions").describe(
    "Ids of shared chats that are judged as direct ones.",
  ),
  folders: list(text(4_096).trim().min(1), 100, "folders").describe(
    "Knowledge folders, for judging tool calls.",
  ),
};

/** A whole policy: a key that is left out takes its default. */
export const Policy = z.strictObject({
  profile: keys.profile.default(DEFAULT_POLICY.profile),
  notes: keys.notes.default(DEFAULT_POLICY.notes),
  shared: keys.shared.default(DEFAULT_POLICY.shared),
  scheduled: keys.scheduled.default(DEFAULT_POLICY.scheduled),
  mode: keys.mode.default(DEFAULT_POLICY.mode),
  // Without a default, so that a policy stored before this key existed is still a whole one.
  on_refusal: keys.on_refusal.optional(),
  trusted_sessions: keys.trusted_sessions.default([]),
  folders: keys.folders.default([]),
});

/** Some keys of a policy, to lay over another. `Policy.partial()` would fill in defaults. */
export const PartialPolicy = z.strictObject(keys).partial();

type Keys = z.output<typeof PartialPolicy>;
export type Policy = Required<Omit<Keys, "on_refusal">> & Pick<Keys, "on_refusal">;
