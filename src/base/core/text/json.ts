import { fail } from "../errors.ts";
import { LIMITS, tooLarge } from "../limits.ts";

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** How often a character occurs, inside strings or out. The engine's own search makes it quick. */
export function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

function countContainers(text: string): number {
  let count = 0;
  for (let at = 0, inString = false; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (!inString && (code === 0x7b || code === 0x5b)) count++;
  }
  return count;
}

function deeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((inner) => deeperThan(inner, levels - 1));
  for (const key in value)
    if (deeperThan((value as Record<string, unknown>)[key], levels - 1)) return true;
  return false;
}

/** Parses JSON within the limits. `what` names the input in errors. */
export function parseJson(text: string, what: string): unknown {
  const brackets = occurrences(text, "{") + occurrences(text, "[");
  // Before parsing, when refusing still costs no memory.
  if (brackets > LIMITS.jsonContainers && countContainers(text) > LIMITS.jsonContainers) {
    tooLarge(what, LIMITS.jsonContainers, "objects and lists");
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    fail("bad_request", `${what} is not valid JSON: ${(error as Error).message}`);
  }
  if (brackets > LIMITS.jsonDepth && deeperThan(value, LIMITS.jsonDepth)) {
    tooLarge(what, LIMITS.jsonDepth, "levels of nesting");
  }
  return value;
}
