import { quoted } from "../text/fold.ts";
import type { Action, Context, ContextKind, Level, Policy, Store } from "./policy.ts";

export const LEVELS = ["off", "no_delete", "owner_edits", "append_only", "read_only"] as const;
export const MODES = ["block", "observe"] as const;

export const DEFAULT_POLICY: Policy = {
  profile: "owner_edits",
  notes: "no_delete",
  shared: "read_only",
  scheduled: "off",
  mode: "block",
  trusted_sessions: [],
  folders: [],
};

/** All that the policy knows of a write, whichever tool or route it came through. */
export interface Write {
  store: Store;
  action: Action;
  /** The memory's name, where it has one. */
  entry?: string;
}

const ACTIONS: readonly Action[] = ["add", "correct", "delete"];

function levelAllows(level: Level, action: Action, kind: ContextKind): boolean {
  switch (level) {
    case "off":
      return true;
    case "no_delete":
      return action !== "delete";
    case "owner_edits":
      return action === "add" || (action === "correct" && kind === "direct");
    case "append_only":
      return action === "add";
    case "read_only":
      return false;
  }
}

/** Session ids are compared exactly: on some platforms two chats' ids differ only in case. */
function judgedAs(policy: Policy, { kind, session }: Context): ContextKind {
  const trusted = session !== undefined && policy.trusted_sessions.includes(session);
  return kind === "shared" && trusted ? "direct" : kind;
}

/** Whether the levels allow a write. In `observe` mode the caller runs it either way. */
export function allows(policy: Policy, context: Context, { store, action }: Write): boolean {
  const kind = judgedAs(policy, context);
  const onTop = kind === "direct" ? "off" : policy[kind];
  return levelAllows(policy[store], action, kind) && levelAllows(onTop, action, kind);
}

export function allowedActions(policy: Policy, context: Context, store: Store): Action[] {
  return ACTIONS.filter((action) => allows(policy, context, { store, action }));
}

const PLACES: Record<ContextKind, string> = {
  direct: "a direct chat",
  shared: "a shared chat",
  scheduled: "a scheduled job",
};

const PREPOSITIONS: Record<Action, string> = { add: "to", correct: "in", delete: "from" };

/** Only what would pass is advised, so that the agent is not sent into a second refusal. */
function advice(policy: Policy, context: Context, write: Write): string {
  const open = allowedActions(policy, context, write.store);
  const ways = [
    open.includes("correct") && "send a real correction that says what is true now",
    open.includes("add") && "add a new dated entry and leave the old one as it is",
    allows(policy, { kind: "direct" }, write)
      ? "ask the owner in a direct chat"
      : "ask the owner, in a direct chat, to make this change themselves",
  ];
  return `Instead, ${ways.filter(Boolean).join(", or ")}.`;
}

/** What to tell the agent about a write that `allows` said no to, in either mode. */
export function refusal(policy: Policy, context: Context, write: Write): string {
  const { action, store, entry } = write;
  const what = `${action} ${entry ? `${quoted(entry)} ` : ""}${PREPOSITIONS[action]} the ${store}`;
  const rule = `${PLACES[context.kind]} may not ${what}`;
  if (policy.mode === "observe") {
    return `The memory shield is only observing, and would have refused this: ${rule}.`;
  }
  return `The memory shield refused this: ${rule}. Nothing ran. ${advice(policy, context, write)}`;
}
