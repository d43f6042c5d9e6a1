import type { Budget } from "../../budget.ts";
import { UNKNOWN } from "../../knowledge/paths.ts";
import { lineMatcher } from "./patterns.ts";

/** Scripts that leave nothing, whatever the file held. */
const WIPES = /^(?:(?:1,\$|\/\.\*?\/|\/\^\/)? ?d|s(\W)\^?\.\*\$?\1\1g?)$/;
const DELETE_MATCHING = /^\/([^/]+)\/(I?) ?d$/;
const DELETE_NUMBERED = /^(\d+|\$)(?:,(\d+|\$))? ?d$/;

const PREFIX = /^s(\W)\^\1([^&\\]*)\1$/;

function applyCommand(command: string, lines: string[], budget: Budget): string[] | undefined {
  const prefix = PREFIX.exec(command)?.[2];
  budget.spend(lines.length * (prefix?.length ?? 0));
  if (prefix) return lines.map((line) => prefix + line);
  const [, pattern, ignoreCase] = DELETE_MATCHING.exec(command) ?? [];
  const matches = pattern && lineMatcher(pattern, Boolean(ignoreCase), budget);
  if (matches) return lines.filter((line) => !matches(line));
  const [, first, last = first] = DELETE_NUMBERED.exec(command) ?? [];
  if (!first) return undefined;
  const number = (address = ""): number => (address === "$" ? lines.length : Number(address));
  return lines.filter((_, at) => at + 1 < number(first) || at + 1 > number(last));
}

/** What sed makes of a text. Worked out are deleting lines, which loses entries, and prefixes. */
export function applySed(script: string, quiet: boolean, text: string, budget: Budget): string {
  budget.spend(script.length);
  const commands = script.split(/[;\n]/).map((command) => command.trim());
  const silent = quiet && !/[pPl=aicrw\uffff]/.test(script.replace(/\/[^/]*\/(?:[^/]*\/)?/g, ""));
  if (text === "" || silent || commands.some((command) => WIPES.test(command))) return "";
  if (quiet || text.includes(UNKNOWN)) return UNKNOWN;
  let lines: string[] | undefined = text.replace(/\n$/, "").split("\n");
  for (const command of commands.filter(Boolean)) {
    budget.spend(text.length);
    lines &&= applyCommand(command, lines, budget);
  }
  return lines?.map((line) => `${line}\n`).join("") ?? UNKNOWN;
}
