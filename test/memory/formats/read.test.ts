import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../../src/base/core/limits.ts";
import { readMemoryFile } from "../../../src/memory/core/formats/read.ts";
import { entity, jsonLines, refusalOf, skippedIn, unitsOf } from "./reading.ts";

/** Each format's way to write a list of texts. */
const WRITERS = {
  markdown: (texts) => `# Notes\n${texts.map((text) => `- ${text}`).join("\n")}`,
  hermes: (texts) => texts.join("\n§\n"),
  "claude-code": (texts) => `---\ntype: user\n---\n${texts.join("\n\n---\n\n")}`,
  mcp: (texts) => jsonLines(...texts.map((text) => entity("Ada", text))),
  mem0: (texts) => JSON.stringify({ results: texts.map((memory) => ({ memory })) }, null, 1),
  nodecode: (texts) => texts.map((text) => `(define-memory m "${text}")`).join("\n"),
};
const FORMATS = Object.entries(WRITERS);

const SAVINGS = [
  (text) => `\uFEFF${text}`,
  (text) => text.replaceAll("\n", "\r\n"),
  (text) => text.replaceAll("\n", "\r"),
  (text) => text.replaceAll("\n", "\r\r\n"),
  (text) => text.replaceAll("\n", " \t\n"),
  (text) => `\n\n${text.replaceAll("\n", "\n\n")}\n\n`,
];

function contentOf(text) {
  const { format, entries } = readMemoryFile(text);
  return { format, entries: entries.map(({ where: _, ...entry }) => entry) };
}

test.each(FORMATS)("%s reads the same however it was saved", (format, write) => {
  const text = write(["Rows daily.", "喜欢茶", "Lives in York."]);
  expect(contentOf(text)).toMatchObject({ format, entries: { length: 3 } });
  for (const save of SAVINGS) expect(contentOf(save(text))).toEqual(contentOf(text));
});

test.each([
  "- Rows on\n  Sundays\n  - early\n- Swims\n\n| a | b |\n|---|---|\n| 1 | 2 |",
  "Rows\nand swims\n§\nRuns",
])("so do the entries of several lines in %j", (text) => {
  for (const save of SAVINGS) expect(contentOf(save(text))).toEqual(contentOf(text));
});

test.each(FORMATS)("in %s, an entry that cannot be stored loses nothing else", (_, write) => {
  const text = write(["Rows.", "X".repeat(LIMITS.memoryText + 1), "Half \ud83d.", "Swims."]);
  expect(unitsOf(text)).toEqual([
    expect.stringMatching(/Rows.$/),
    expect.stringMatching(/Swims.$/),
  ]);
  expect(skippedIn(text)).toEqual([
    expect.stringMatching(/\d.*8,000 characters/),
    expect.stringMatching(/\d.*broken Unicode/),
  ]);
});

test("an entry's limit counts characters", () => {
  const longest = "🚣".repeat(LIMITS.memoryText);
  expect(unitsOf(`- ${longest}`)).toEqual([longest]);
});

test.each(FORMATS)("%s is read up to the limit of entries", (_, write) => {
  const texts = Array.from({ length: LIMITS.memories }, (_, at) => `Crate ${at} is full.`);
  expect(unitsOf(write(texts))).toHaveLength(LIMITS.memories);
  expect(refusalOf(write([...texts, "One more."]))).toMatchObject({ error: "too_large" });
});

test("a repeated subject cannot multiply a file without bound", () => {
  const text = jsonLines(entity("A".repeat(7_000), ...Array(9_000).fill("x")));
  expect(refusalOf(text)).toMatchObject({ error: "too_large" });
});

test("the list of what was skipped is bounded, and counts the rest", () => {
  const skipped = skippedIn("<!-- a -->\n".repeat(LIMITS.page + 1_500));
  expect(skipped).toHaveLength(LIMITS.page + 1);
  expect(skipped.at(-1)).toContain("1,500 more");
});

test.each(["", " \n", "[]", '{"results": []}', '{"entities": []}', "§", "(in-package :a)"])(
  "%j yields nothing and says so",
  (text) => {
    expect(readMemoryFile(text)).toMatchObject({
      entries: [],
      skipped: [{ reason: "it holds no memories" }],
    });
  },
);

test.each([
  ["SQLite format 3\0\x10\0\x01\x01\0", "binary"],
  ["%PDF-1.7\n", "PDF"],
  ["<!DOCTYPE html>\n<p>Not found</p>", "HTML"],
])("%j is no memory file", (text, cause) => {
  expect(refusalOf(text)).toEqual({ error: "bad_request", detail: expect.stringContaining(cause) });
});

test.each([
  ["USER.md", "profile"],
  ["C:\\memories\\user.md", "profile"],
  ["backup/work.USER.md", "profile"],
  ["USER (1).md", "profile"],
  ["USER/MEMORY.md", "notes"],
  ["ask_user.md", undefined],
  ["USER_GUIDE.md", undefined],
  [undefined, undefined],
])("the name %s gives the store %s", (name, store) => {
  for (const text of ["- Rows", "Rows\n§"]) {
    expect(readMemoryFile(text, name).entries.map((entry) => entry.store)).toEqual([store]);
  }
});

const scrap = fc.oneof(
  fc.constantFrom(..."\n\n\n\r\t §#-*|:>[]{}()\"'`\\&!,;\0\ud83d\uFEFF"),
  fc.constantFrom("---\n", "```", "<!--", "-->", "type: ", "|---|", "(define-memory a ", "#|"),
  fc.constantFrom("created=", "2026-02-30", "9999-12-31T23:59-23:59", "**Why:**", "<<: *a"),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const scraps = fc.array(scrap, { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
const damaged = fc
  .tuple(fc.constantFrom(...Object.values(WRITERS)), fc.array(scraps), fc.nat(), scraps)
  .map(([write, texts, place, noise]) => {
    const text = write(texts);
    const at = place % (text.length + 1);
    return text.slice(0, at) + noise + text.slice(at);
  });
const key = fc.constantFrom(
  ..."results entities relations observations name memory data type from to relationType created_at expiration_date count".split(
    " ",
  ),
);
const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.jsonValue({ maxDepth: 0 }),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 5 }),
  ),
})).value;

test("any text is refused with a reason or read into entries that can be stored", () => {
  const texts = fc.oneof(
    scraps,
    damaged,
    scraps.map((header) => `---\na: ${header}\n---\nRows`),
    fc.array(json, { maxLength: 2 }).map((records) => jsonLines(...records)),
  );
  fc.assert(
    fc.property(texts, (text) => {
      // Anything but a MemoryFusionError is thrown on, and fails the property.
      const outcome = refusalOf(text);
      if ("error" in outcome) return ["bad_request", "too_large"].includes(outcome.error);
      const { entries, skipped } = outcome.value;
      const storable = entries.every(({ unit }) => unit.trim() !== "" && unit.isWellFormed());
      return storable && entries.length + skipped.length > 0;
    }),
    { seed: 1, numRuns: 5_000 },
  );
});
