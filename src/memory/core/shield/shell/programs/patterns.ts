import type { Budget } from "../../budget.ts";
import { escapeGlob, globMatcher } from "../../knowledge/glob.ts";
import { UNKNOWN } from "../../knowledge/paths.ts";
import { expandBraces } from "../braces.ts";

const TOKEN = /\\?[(|)]|\.[*+]|\[[^\]]{1,40}\]|\\?./gs;
/** Basic and extended syntax are not told apart: `\|` and `|` both separate alternatives. */
const AS_GLOB: Record<string, string> = {
  "(": "{",
  ")": "}",
  "|": ",",
  "\\(": "{",
  "\\)": "}",
  "\\|": ",",
  "\n": ",",
  ".": "?",
  ".*": "*",
  ".+": "?*",
  // Anchors become the newlines that are put around a line.
  "^": "\n",
  $: "\n",
};
const UNSUPPORTED = /^(?:[*+?{}[]|\\[\w+?{}<>]|\[\[.*)$/;

/** A test for `--exclude` and its like: whether a relative path, or a folder on it, fits a glob. */
export function excludedBy(globs: readonly string[], budget: Budget): (path: string) => boolean {
  const tests = globs
    .flatMap((glob) => expandBraces(glob, budget))
    .map((glob) => glob.replace(/^(?:\.?\/|\*\*\/)|\/(?:\*\*)?$/g, ""))
    .map((glob) => ({ depth: glob.split("/").length, fits: globMatcher(glob, budget) }));
  return (path) => {
    const steps = path.split("/");
    return tests.some(({ depth, fits }) =>
      steps.some((_, at) => fits(steps.slice(at, at + depth).join("/"))),
    );
  };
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
  budget.spend(4 * expression.length);
  const cased = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  const tokens = cased(expression).match(TOKEN) ?? [];
  if (expression.includes(UNKNOWN) || tokens.some((token) => UNSUPPORTED.test(token))) return;
  const glob = tokens
    .map((token) => AS_GLOB[token] ?? (token.length > 2 ? token : escapeGlob(token.slice(-1))))
    .join("");
  const choices = expandBraces(`{${glob}}`, budget);
  // Braces that are left held a single alternative.
  const bare = choices.map((choice) => choice.replace(/(\\.)|[{}]/gs, "$1"));
  const tests = bare.map((choice) => globMatcher(`*${choice}*`, budget));
  return (line) => tests.some((matches) => matches(`\n${cased(line)}\n`));
}
