import type { ParameterExpansionPart } from "unbash";
import { globMatcher, isGlob, unescapeGlob } from "../knowledge/glob.ts";
import { UNKNOWN } from "../knowledge/paths.ts";
import type { Shell } from "./shell.ts";

/** The values of `$name`, `$1`, `$@` or `${name[index]}`, if it is set within the call. */
export function lookUp(shell: Shell, name: string, index = "0"): string[] | undefined {
  if (name === "@" || name === "*") return shell.scope.get("@");
  if (/^[1-9]\d*$/.test(name)) return lookUp(shell, "@")?.slice(Number(name) - 1, Number(name));
  const values = shell.scope.get(name);
  // With an index that is not a plain number, any item may be meant.
  return /^\d+$/.test(index) ? values?.slice(Number(index), Number(index) + 1) : values;
}

/** `${name#prefix}` and `${name%suffix}`, which cut the most when the operator is doubled. */
function trim(value: string, operator: string, matches: (text: string) => boolean): string {
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const at = operator.startsWith("#") ? length : value.length - length;
    const [head, tail] = [value.slice(0, at), value.slice(at)];
    if (operator.startsWith("#") ? matches(head) : matches(tail)) {
      return operator.startsWith("#") ? tail : head;
    }
  }
  return value;
}

export function expandParameter(
  { parameter, index, prefix, operation }: ParameterExpansionPart,
  shell: Shell,
): string[] {
  const { words } = shell;
  const { budget } = shell.knowledge;
  const set = lookUp(shell, parameter, index && words.text(index));
  const values = set ?? [UNKNOWN];
  for (const value of values) budget.spend(value.length);
  if (prefix) return [UNKNOWN];
  switch (operation?.type) {
    case undefined:
      return values;
    case "Default": {
      const filled = set?.some(Boolean);
      if (operation.operator.endsWith("?")) return values;
      if (operation.operator.endsWith("+")) return [filled ? words.text(operation.operand) : ""];
      if (filled) return values;
      const fallback = [words.text(operation.operand) || UNKNOWN];
      if (operation.operator.endsWith("=")) shell.scope.set(parameter, fallback);
      return fallback;
    }
    case "Remove": {
      const matches = globMatcher(words.pattern(operation.operand), budget);
      return values.map((value) => trim(value, operation.operator, matches));
    }
    case "Replace": {
      const pattern = words.pattern(operation.pattern);
      if (isGlob(pattern)) return [UNKNOWN];
      const [from, to] = [unescapeGlob(pattern), words.text(operation.replacement)];
      return values.map((value) => {
        const [head = "", ...rest] = value.split(from);
        budget.spend(rest.length * to.length);
        if (rest.length === 0) return value;
        return head + to + rest.join(operation.operator === "//" ? to : from);
      });
    }
    case "CaseModification":
      if (operation.operator.length === 1) return [UNKNOWN];
      return values.map((value) =>
        operation.operator === "^^" ? value.toUpperCase() : value.toLowerCase(),
      );
    // Part of a list may be any of it; part of a text is not worked out.
    case "Slice":
      return index || parameter === "@" ? values : [UNKNOWN];
    default:
      return [UNKNOWN];
  }
}
