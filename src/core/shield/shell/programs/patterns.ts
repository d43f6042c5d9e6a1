import type { Budget } from "../../budget.ts";
import { escapeGlob, globMatcher } from "../../knowledge/glob.ts";
import { UNKNOWN } from "../../knowledge/paths.ts";

function asGlob(expression: string): string | undefined {
  const inside = expression.replace(/^\^|\$$/g, "");
  if (/[[\](){}*+?^$]|\\\w/.test(inside.replace(/\\[^\w(){}]|\.\*/g, ""))) return undefined;
  const glob = inside.replace(/\\?\.\*?|\\?./gs, (token) => {
    if (token === ".*") return "*";
    return token === "." ? "?" : escapeGlob(token.slice(-1));
  });
  return `${expression.startsWith("^") ? "" : "*"}${glob}${expression.endsWith("$") ? "" : "*"}`;
}

/**
 * A test for the everyday part of regular expressions: text, dots, anchors and alternatives. There
 * is none for the rest, because a caller's expression could run for ever in `RegExp`.
 */
export function lineMatcher(
  expression: string,
  ignoreCase: boolean,
  budget: Budget,
): ((line: string) => boolean) | undefined {
  const cased = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  const globs = expression.split(/\\?\||\n/).map(asGlob);
  if (expression.includes(UNKNOWN) || !globs.every((glob) => glob !== undefined)) return undefined;
  const tests = globs.map((glob) => globMatcher(cased(glob), budget));
  return (line) => tests.some((matches) => matches(cased(line)));
}
