import type { Budget } from "../budget.ts";
import { UNKNOWN } from "../knowledge/paths.ts";

/** A longer range is a counter, not a list of files, and one unknown value stands for it all. */
const LONGEST_RANGE = 100;
const RANGE = /^(?:(\d{1,9})\.\.(\d{1,9})|([a-z])\.\.([a-z]))$/i;

function range(inside: string): string[] | undefined {
  const [found, first, last, firstLetter = "", lastLetter = ""] = RANGE.exec(inside) ?? [];
  if (!found) return undefined;
  const ends = first
    ? [Number(first), Number(last)]
    : [firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)];
  const from = Math.min(...ends);
  const length = Math.max(...ends) - from + 1;
  if (length > LONGEST_RANGE) return [UNKNOWN];
  const width = first?.startsWith("0") ? first.length : 0;
  return Array.from({ length }, (_, step) =>
    first ? String(from + step).padStart(width, "0") : String.fromCharCode(from + step),
  );
}

/** Expands `{a,b}` and `{1..3}` in a word whose quoted characters are backslashed. */
export function expandBraces(word: string, budget: Budget): string[] {
  if (!word.includes("{")) return [word];
  budget.spend(word.length);
  // For each open brace, where it and its commas are.
  const open: number[][] = [];
  for (let at = 0; at < word.length; at++) {
    const character = word[at];
    if (character === "\\") at++;
    else if (character === "{") open.push([at]);
    else if (character === ",") open.at(-1)?.push(at);
    const marks = character === "}" ? open.pop() : undefined;
    if (!marks) continue;
    const items = marks.map((mark, index) => word.slice(mark + 1, marks[index + 1] ?? at));
    const choices = items.length > 1 ? items : range(items[0] as string);
    if (!choices) continue;
    const [before, after] = [word.slice(0, marks[0]), word.slice(at + 1)];
    return choices.flatMap((choice) => {
      budget.spend(word.length);
      return budget.nested(() => expandBraces(before + choice + after, budget));
    });
  }
  return [word];
}
