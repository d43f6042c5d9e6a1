// PowerShell is not parsed. A command that both changes files and names a memory is refused unread.
import { Unreadable } from "../budget.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { isWithin } from "../knowledge/paths.ts";
import { requiredText, type ToolInput } from "./reader.ts";

/** Cmdlets, their aliases, methods of .NET, and a redirection that is not to nowhere. */
const CHANGES =
  /\b(?:remove|move|rename|clear|set|add|new|copy|out|tee)-(?:item|content|file|object)\b|(?<![\w./-])(?:rm|ri|del|erase|rd|rmdir|mv|mi|move|ren|rni|cp|cpi|copy|xcopy|robocopy|sc|ac|ni|clc|tee)(?![\w./-])|(?:::|\.)(?:delete|move|copy|replace|create|write|append)\w*\(|>(?![&>]| ?\$null)/i;
const HOME = /\$\{?(?:env:)?(?:home|userprofile)\b\}?/gi;
const QUOTED = /"[^"]+"|'[^']+'/g;
const BARE = /[^\s"'|;,(){}<>=]+/g;

function namesMemory(word: string, knowledge: Knowledge): boolean {
  const { cwd, home, listing } = knowledge;
  const path = knowledge.resolve(word);
  const matches = knowledge.glob(word);
  // Memories lie under `~` and may lie under `.`, which most commands name for other reasons.
  const isAbove = listing.has(path) && !isWithin(home, path) && !isWithin(cwd, path);
  return knowledge.inFolder(path) || isAbove || matches.length > 0;
}

export function readPowerShell(input: ToolInput, knowledge: Knowledge): void {
  const command = requiredText(input, "command").replaceAll("\\", "/").replace(HOME, "~");
  if (!CHANGES.test(command)) return;
  const quoted = (command.match(QUOTED) ?? []).map((text) => text.slice(1, -1));
  if ([...quoted, ...(command.match(BARE) ?? [])].some((word) => namesMemory(word, knowledge))) {
    throw new Unreadable("is PowerShell, which the shield cannot follow as it does the file tools");
  }
}
