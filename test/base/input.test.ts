import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import * as field from "../../src/base/core/input/fields.ts";
import { parseInput } from "../../src/base/core/input/parse.ts";
import { fold } from "../../src/base/core/text/fold.ts";

const schema = z.strictObject({
  count: z.int().default(1),
  on: z.boolean().optional(),
  query: z.string().optional(),
  role: z.enum(["agent", "reader"]).optional(),
  at: field.timestamp.optional(),
  items: field.list(z.strictObject({ name: field.name }), 2, "items").optional(),
});

describe("input as people and models send it", () => {
  test("JSON in a string is that value, but text stays text", () => {
    const sent = { count: "3", on: "True", query: "[1,2]", items: '[{"name":" a "}]' };
    expect(parseInput(schema, sent)).toEqual({
      count: 3,
      on: true,
      query: "[1,2]",
      items: [{ name: "a" }],
    });
  });

  test("null is absent, and fixed words match in any case", () => {
    expect(parseInput(schema, { count: null, role: " Reader" })).toEqual({
      count: 1,
      role: "reader",
    });
  });

  // The second is what a query makes of a `+` that was not escaped.
  test.each(["2026-04-16 01:30+02:00", "2026-04-16T01:30:00 02:00"])("%s becomes UTC", (sent) => {
    const { at } = parseInput(schema, { at: sent });
    expect(at).toBe("2026-04-15T23:30:00.000Z");
  });

  test.each([
    [{ count: 1.5 }, "bad_request", "count must be a whole number, not 1.5."],
    [{ items: [{ name: 4 }] }, "bad_request", "items[0].name must be text, not 4."],
    [{ items: [{ name: "a".repeat(129) }] }, "too_large", "items[0].name is past the limit of 128"],
    [{ items: Array(3).fill({ name: "a" }) }, "too_large", "items is past the limit of 2 items."],
    [{ cuont: 1 }, "bad_request", "cuont is not a known field (the fields are count, on"],
    [{ at: "2026-02-30" }, "bad_request", "at must be an ISO 8601 date"],
    [{ at: "01/02/2026" }, "bad_request", "at must be an ISO 8601 date"],
    [[], "bad_request", "The request must be an object, not a list."],
  ])("%j is refused with its place", (input, code, detail) => {
    expect(() => parseInput(schema, input)).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(detail) }),
    );
  });
});

test("no entry after a list's first bad one is looked at, however deep the list", () => {
  let checked = 0;
  const entry = z.string().refine((value) => ++checked > 0 && value !== "bad");
  const nested = z.object({ rows: field.list(field.list(entry, 1_000, "cells"), 1_000, "rows") });
  const rows = Array(1_000).fill(Array(1_000).fill("bad"));
  expect(() => parseInput(nested, { rows })).toThrow("rows[0][0]");
  expect(checked).toBeLessThan(10);
});

describe("folding", () => {
  test.each([
    ["Straße", "STRASSE"],
    ["café", " CAFE\u0301 "],
    ["ΟΔΟΣ", "οδος"],
  ])("%s is %s", (a, b) => expect(fold(a)).toBe(fold(b)));

  test("a folded name folds to itself, since slots are folded again on merging", () => {
    const once = fc.string({ unit: "binary" }).map(fold);
    fc.assert(
      fc.property(once, (name) => fold(name) === name),
      { seed: 1, numRuns: 2000 },
    );
  });
});
