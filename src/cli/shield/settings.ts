import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { DEFAULT_POLICY } from "../../memory/core/shield/permission.ts";
import type { Context, ContextKind, Policy } from "../../memory/core/shield/policy.ts";
import { allMemoryFolders, autoMemoryFolders, type Project } from "./claude-code.ts";
import { readPolicy } from "./policy-file.ts";

export interface ShieldOptions {
  policy?: string;
  data: string;
  context: ContextKind;
  session?: string;
}

export interface Settings {
  /** With its folders made absolute, or else the project's auto-memory folders. */
  policy: Policy;
  /** The memory folders of Claude Code's other projects, unless the policy names its own folders. */
  others: string[] | undefined;
  /** The file that the policy came from; none for the default. */
  file: string | undefined;
  context: Context;
}

export async function loadSettings(options: ShieldOptions, project: Project): Promise<Settings> {
  const file = resolve(options.policy ?? join(options.data, "shield.json"));
  // `lstat`, so that a broken link is reported instead of passing for no file at all.
  const present = options.policy !== undefined || lstatSync(file, { throwIfNoEntry: false });
  const policy = present ? await readPolicy(file) : DEFAULT_POLICY;
  const named = policy.folders.map((folder) =>
    resolve(dirname(file), folder.replace(/^(?:~|\$HOME)(?=$|[\\/])/, homedir)),
  );
  const folders = named.length > 0 ? named : autoMemoryFolders(project);
  const others = named.length > 0 ? undefined : [...new Set(allMemoryFolders(project))];
  return {
    policy: { ...policy, folders },
    others: others?.filter((folder) => !folders.includes(folder)),
    file: present ? file : undefined,
    context: { kind: options.context, session: options.session ?? project.session },
  };
}
