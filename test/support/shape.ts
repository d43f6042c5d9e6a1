import { expect } from "vitest";

/** Lists that may go on after the entries that a case shows. */
const OPEN_LISTS = ["endpoints", "cases"];

/**
 * Compares a reply with a case's: an object lists the fields that must be there, a list has that
 * length, and "<text>" is any text. With `anyTexts`, ["<text>"] is any list of texts.
 */
export function expectShape(actual, expected, { anyTexts = false } = {}, path = "reply") {
  const inner = (value, shape, step) => expectShape(value, shape, { anyTexts }, `${path}.${step}`);
  if (expected === "<text>") {
    expect(actual, path).toMatch(/\S/);
  } else if (anyTexts && JSON.stringify(expected) === '["<text>"]') {
    expect(actual.length, path).toBeGreaterThan(0);
    for (const [at, entry] of actual.entries()) inner(entry, "<text>", at);
  } else if (Array.isArray(expected)) {
    if (!OPEN_LISTS.includes(path.split(".").at(-1)))
      expect(actual, path).toHaveLength(expected.length);
    for (const [at, shape] of expected.entries()) inner(actual[at], shape, at);
  } else if (typeof expected === "object" && expected !== null) {
    for (const [key, shape] of Object.entries(expected)) {
      expect(Object.hasOwn(actual, key), `${path}.${key} is there`).toBe(true);
      inner(actual[key], shape, key);
    }
  } else {
    expect(actual, path).toBe(expected);
  }
}
