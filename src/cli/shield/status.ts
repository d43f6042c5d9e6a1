import { existsSync } from "node:fs";
import { allowedActions } from "../../memory/core/shield/permission.ts";
import type { Action, Context, Policy, Store } from "../../memory/core/shield/policy.ts";
import type { Known } from "../../memory/core/shield/request.ts";
import { inline, show } from "../terminal.ts";
import { memoriesIn, memoriesInOther } from "./folders.ts";
import { loadSettings, type ShieldOptions } from "./settings.ts";

interface Folder extends Record<Store, number> {
  path: string;
  exists: boolean;
}

interface Status {
  policy: Policy;
  policy_file: string | null;
  context: Context;
  allowed: Record<Store, Action[]>;
  folders: Folder[];
}

function survey(path: string, known: Known[]): Folder {
  const profile = known.filter(({ store }) => store === "profile").length;
  return { path, exists: existsSync(path), profile, notes: known.length - profile };
}

function inWords({ policy, policy_file, context, allowed, folders }: Status): string {
  const row = (name: string, value: string): string => `  ${name.padEnd(18)}${value}`;
  const { folders: _, trusted_sessions, ...levels } = policy;
  return [
    `Policy: ${policy_file ?? "the default"}`,
    ...Object.entries(levels).map(([key, level]) => row(key, level)),
    row("trusted_sessions", trusted_sessions.join(", ") || "none"),
    `Context: ${context.kind}${context.session ? `, session ${context.session}` : ""}`,
    ...Object.entries(allowed).map(([store, open]) =>
      row(store, `may ${open.join(", ") || "only read"}`),
    ),
    "Folders:",
    ...folders.map(({ path, exists, profile, notes }) => {
      const files = exists ? `files: ${profile} profile, ${notes} notes` : "does not exist yet";
      return `  ${path} (${files})`;
    }),
  ]
    .map(inline)
    .join("\n");
}

export async function showShield(options: ShieldOptions & { json?: boolean }): Promise<void> {
  const {
    policy,
    others = [],
    file,
    context,
  } = await loadSettings(options, { cwd: process.cwd() });
  const status: Status = {
    policy,
    policy_file: file ?? null,
    context,
    allowed: {
      profile: allowedActions(policy, context, "profile"),
      notes: allowedActions(policy, context, "notes"),
    },
    folders: [
      ...policy.folders.map((path) => survey(path, memoriesIn(path))),
      ...others.map((path) => survey(path, memoriesInOther(path))),
    ],
  };
  show(status, options.json, inWords);
}
