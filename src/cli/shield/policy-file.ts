import { readFileSync } from "node:fs";
import { fail, outcomeOf } from "../../base/core/errors.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { decodeText } from "../../base/core/text/decode.ts";
import { isObject, parseJson } from "../../base/core/text/json.ts";
import { DEFAULT_POLICY, LEVELS, MODES, ON_REFUSAL } from "../../memory/core/shield/permission.ts";
import type { Policy } from "../../memory/core/shield/policy.ts";

function readBytes(file: string, what: string): Uint8Array {
  try {
    return readFileSync(file);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === "ENOENT" ? "there is no such file" : message;
    return fail("bad_request", `${what} cannot be read: ${reason}.`);
  }
}

const isPlainText = (text: unknown): boolean =>
  typeof text === "string" && text !== "" && text === text.trim() && text.length <= LIMITS.name;

/**
 * Whether a policy is so plainly right that the schema would only fill in its defaults. Loading zod
 * takes a third of the time that the hook may add to a tool call, so it is kept for the other files.
 */
export function isPlainPolicy(json: unknown): json is Partial<Policy> {
  if (!isObject(json)) return false;
  return Object.entries(json).every(([key, value]) => {
    if (key === "on_refusal") return ON_REFUSAL.some((word) => word === value);
    if (!Object.hasOwn(DEFAULT_POLICY, key)) return false;
    if (Array.isArray(DEFAULT_POLICY[key as keyof Policy])) {
      return Array.isArray(value) && value.length <= 20 && value.every(isPlainText);
    }
    return (key === "mode" ? MODES : LEVELS).some((word) => word === value);
  });
}

/** A file that is not a valid policy is an error: falling back would hide that it does nothing. */
export async function readPolicy(file: string): Promise<Policy> {
  const what = `The shield's policy ${file}`;
  const json = parseJson(decodeText(readBytes(file, what), what), what);
  if (isPlainPolicy(json)) return { ...DEFAULT_POLICY, ...json };
  const { parseInput } = await import("../../base/core/input/parse.ts");
  const { Policy } = await import("../../memory/core/shield/policy.ts");
  const parsed = outcomeOf(() => parseInput(Policy, json, "it"));
  return "error" in parsed
    ? fail(parsed.error, `${what} is not valid: ${parsed.detail}`)
    : parsed.value;
}
