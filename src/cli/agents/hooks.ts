// This program's entries among the hooks in Claude Code's settings.
import { resolve } from "node:path";
import { isObject } from "../../base/core/text/json.ts";
import { script } from "./service.ts";
import { type Json, listAt, objectAt } from "./settings-file.ts";

export const WRITING_TOOLS = "Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit";
/** Claude Code lets a call through when a hook fails with any other status, as one that is gone does. */
export const OR_BLOCK = " || exit 2";
/** The matcher that `setup` of 0.2 stored in users' settings. */
const OUTDATED_MATCHER = "Bash|Write|Edit|MultiEdit|NotebookEdit";

/** The local file, because the hooks' paths hold only on this machine. */
export const settingsPath = (project = "."): string =>
  resolve(project, ".claude", "settings.local.json");

/** A hook as the manual or an earlier `setup` wrote it: its command, and the flags after that. */
const OWN_HOOK =
  /^(?:(?:npx )?memory-fusion|.*[\\/]cli[\\/]main\.js'? --data .*) (hook|session-start)((?: .*)?)$/s;

/** Another tool's script may be called `cli/main.js` too, so the command must also name this one. */
function ownFlags(command: string): string | undefined {
  const isOurs = command.includes("memory-fusion") || command.includes(script());
  return isOurs ? OWN_HOOK.exec(command)?.[2]?.replace(OR_BLOCK, "") : undefined;
}

/** Brings a shield's hook that 0.2 installed up to date. */
export function updateShieldHook({ hooks }: Json): void {
  for (const group of [isObject(hooks) && hooks.PreToolUse].flat().filter(isObject)) {
    const [hook, ...others] = [group.hooks].flat().filter(isObject);
    // Another tool's hook in the same group must not get calls that it did not ask for.
    if (group.matcher !== OUTDATED_MATCHER || !hook || others.length > 0) continue;
    if (ownFlags(`${hook.command}`) === undefined) continue;
    group.matcher = WRITING_TOOLS;
    hook.command = `${hook.command}`.replace(OR_BLOCK, "") + OR_BLOCK;
  }
}

/** Puts the hook in place of an earlier one, or else after the user's own. */
export function setHook(
  settings: Json,
  event: string,
  group: { matcher?: string },
  line: (flags: string) => string,
): void {
  const groups = listAt(objectAt(settings, "hooks"), event);
  let flags = "";
  let isCovered = false;
  for (const { matcher, hooks } of groups.filter(isObject)) {
    for (const hook of [hooks].flat().filter(isObject)) {
      const own = ownFlags(`${hook.command}`);
      if (own === undefined) continue;
      flags = own;
      hook.command = line(flags);
      // Under a narrower matcher, the other tools would go unguarded.
      const matched = `${matcher || "*"}`.split("|");
      const needed = group.matcher?.split("|") ?? [];
      isCovered ||= matched.includes("*") || needed.every((tool) => matched.includes(tool));
    }
  }
  if (!isCovered) groups.push({ ...group, hooks: [{ type: "command", command: line(flags) }] });
}
