import { fail } from "../errors.ts";
import { LIMITS, tooLarge } from "../limits.ts";

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Measures nesting before parsing, when refusing still costs no memory. */
function checkShape(text: string, what: string): void {
  let depth = 0;
  let containers = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < text.length; at++) {
        const inner = text.charCodeAt(at);
        if (inner === QUOTE) break;
        if (inner === BACKSLASH) at++;
      }
    } else if (code === 0x7b || code === 0x5b) {
      if (++depth > LIMITS.jsonDepth) tooLarge(what, LIMITS.jsonDepth, "levels of nesting");
      if (++containers > LIMITS.jsonContainers) {
        tooLarge(what, LIMITS.jsonContainers, "objects and lists");
      }
    } else if (code === 0x7d || code === 0x5d) {
      depth--;
    }
  }
}

/** Parses JSON within the limits. `what` names the input in errors. */
export function parseJson(text: string, what: string): unknown {
  checkShape(text, what);
  try {
    return JSON.parse(text);
  } catch (error) {
    return fail("bad_request", `${what} is not valid JSON: ${(error as Error).message}`);
  }
}
