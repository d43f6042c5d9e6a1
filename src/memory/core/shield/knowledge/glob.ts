import type { Budget } from "../budget.ts";

/** A `*`, or a test for one character. */
type Token = "*" | ((character: string) => boolean);

const TOKEN = /\\.|\[[!^]?(?:\[:\w+:\]|[^\]/]){1,64}\]|./gs;

const CLASSES: Record<string, string> = {
  upper: "A-Z",
  lower: "a-z",
  digit: "0-9",
  alpha: "A-Za-z",
};

function bracket(inside: string): Token {
  const negated = /^[!^]/.test(inside);
  const members = inside
    .slice(negated ? 1 : 0)
    .replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? "0-9A-Za-z");
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gs)];
  return (character) =>
    ranges.some(([, from = "", to = from]) => from <= character && character <= to) !== negated;
}

function tokenOf(text: string): Token {
  if (text === "*") return text;
  if (text === "?") return () => true;
  if (text.length > 2) return bracket(text.slice(1, -1));
  const literal = text.slice(-1);
  return (character) => character === literal;
}

/** Backslashes whatever a glob, a brace list or word splitting would act on. */
export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]{}, \t\n]/g, "\\$&");
}

export function unescapeGlob(pattern: string): string {
  return pattern.includes("\\") ? pattern.replace(/\\(.)/gs, "$1") : pattern;
}

export function isGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern) && /[*?[]/.test(pattern.replace(/\\./gs, ""));
}

/** A test for a shell pattern. Not a regular expression: `*a*a*a*a…` would take for ever in one. */
export function globMatcher(pattern: string, budget: Budget): (name: string) => boolean {
  budget.spend(8 * pattern.length);
  const tokens = (pattern.match(TOKEN) ?? []).map(tokenOf);
  return (name) => {
    budget.spend(name.length);
    let next = 0;
    let star: { next: number; at: number } | undefined;
    for (let at = 0; at < name.length || next < tokens.length; ) {
      const token = tokens[next];
      if (token === "*") {
        star = { next: ++next, at };
      } else if (at < name.length && token?.(name.charAt(at))) {
        next++;
        at++;
      } else if (star && star.at < name.length) {
        if (at > star.at) budget.spend(at - star.at);
        next = star.next;
        at = ++star.at;
      } else return false;
    }
    return true;
  };
}
