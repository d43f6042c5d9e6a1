import { describe, expect, test } from "vitest";
import { readMemoryFile } from "../../../src/memory/core/formats/read.ts";
import { entity, jsonLines, refusalOf, skippedIn, unitsOf } from "./reading.ts";

describe("the MCP memory server", () => {
  const relation = { type: "relation", from: "Ada", to: "Mill_Co", relationType: "works_at" };
  const units = ["Ada: Rows", "Ada: Swims", "Ada works at Mill_Co"];
  const ada = entity("Ada", "Rows", "Swims");

  test.each([
    ["JSON Lines", jsonLines(ada, relation)],
    ["a code fence", `\`\`\`json\n${jsonLines(ada, relation)}\n\`\`\`\n`],
    ["a marker line", jsonLines({ type: "_fork", source: "fork" }, ada, relation)],
    ["no type field", jsonLines({ ...ada, type: undefined }, { ...relation, type: undefined })],
    ["one graph", JSON.stringify({ entities: [ada], relations: [relation] })],
    ["an indented graph", JSON.stringify({ entities: [ada], relations: [relation] }, null, 2)],
    [
      "a list with a record to a line",
      `[\n${JSON.stringify(ada)},\n${JSON.stringify(relation)}\n]`,
    ],
  ])("%s, in a file named memory.json", (_, text) => {
    expect(readMemoryFile(text, "memory.json")).toMatchObject({ format: "mcp", skipped: [] });
    expect(unitsOf(text)).toEqual(units);
  });

  test.each(['{"type":"entity","na', '{"type":"entity","observations":[', "oops", "\0\0\0\0"])(
    "the broken line %j loses nothing else, wherever it is",
    (broken) => {
      for (const at of [0, 1, 2]) {
        const text = jsonLines(ada, relation).split("\n").toSpliced(at, 0, broken).join("\n");
        expect(unitsOf(text)).toEqual(units);
        expect(skippedIn(text)).toEqual([
          expect.stringMatching(`^line ${at + 1}: .*not valid JSON`),
        ]);
      }
    },
  );

  test("what gives no memory is reported", () => {
    const text = jsonLines(
      entity("Ada"),
      entity("Bo", null, "Rows"),
      { ...relation, to: "" },
      { a: 1 },
    );
    expect(unitsOf(text)).toEqual(["Bo: Rows"]);
    expect(readMemoryFile(text).skipped.map(({ where }) => where)).toEqual([
      "line 1",
      "line 2, observations[0]",
      "line 3",
      "line 4",
    ]);
  });

  test("a fork's dates are kept, and default_user is the profile", () => {
    const user = entity("default_user", "Rows", { content: "Swims", timestamp: 1_800_000_000_000 });
    expect(readMemoryFile(jsonLines({ ...user, createdAt: 1_700_000_000 })).entries).toMatchObject([
      { unit: "default_user: Rows", store: "profile", observed_at: "2023-11-14T22:13:20.000Z" },
      { unit: "default_user: Swims", store: "profile", observed_at: "2027-01-15T08:00:00.000Z" },
    ]);
  });
});

describe("mem0", () => {
  const record = {
    memory: "Rows",
    created_at: "2026-01-02T20:00:00.123456-07:00",
    updated_at: null,
  };
  const noticesOf = (dump) => readMemoryFile(JSON.stringify(dump)).notices.join();

  test.each([
    [{ results: [record] }, "results[0]"],
    [[record], "[0]"],
    [record, "line 1"],
    [
      { memories: [{ memory: "Rows", createdAt: "2025-01-01", updatedAt: record.created_at }] },
      "memories[0]",
    ],
    [{ items: [{ content: "Rows", app_name: "a", created_at: record.created_at }] }, "items[0]"],
  ])("%j", (dump, where) => {
    expect(readMemoryFile(JSON.stringify(dump))).toEqual({
      format: "mem0",
      entries: [{ where, unit: "Rows", observed_at: "2026-01-03T03:00:00.123Z" }],
      skipped: [],
      notices: [],
    });
  });

  test("it says when a dump is one page, holds several people or has unreadable dates", () => {
    expect(noticesOf({ next: "?page=2", results: [record] })).toContain("only one page");
    expect(noticesOf({ count: 40, results: [record] })).toContain("1 of 40");
    expect(noticesOf({ count: 1, next: null, results: [record] })).toBe("");
    expect(noticesOf(["a", "b"].map((actor_id) => ({ ...record, actor_id })))).toContain(
      "Several people",
    );
    expect(noticesOf([{ ...record, created_at: "01/02/2026" }])).toContain("Dates");
    expect(noticesOf([{ ...record, expiration_date: "01/02/2027" }])).toContain("Dates");
  });

  test("a memory that expires decays", () => {
    const dump = ["2026-01-03", "2026-01-20", "2027-01-01", null].map((expiration_date) => ({
      ...record,
      expiration_date,
    }));
    const { entries } = readMemoryFile(JSON.stringify(dump));
    expect(entries.map(({ decay }) => decay)).toEqual([
      "EPHEMERAL",
      "FAST_DECAY",
      "SLOW_DECAY",
      undefined,
    ]);
  });

  test("relations are sentences, and deleted or textless records are reported", () => {
    const text = JSON.stringify({
      results: [{ ...record, event: "DELETE" }, { id: 1 }, record],
      relations: [{ source: "ada", relationship: "lives_in", target: "york" }],
    });
    expect(unitsOf(text)).toEqual(["Rows", "ada lives in york"]);
    expect(readMemoryFile(text).skipped.map(({ where }) => where)).toEqual([
      "results[0]",
      "results[1]",
    ]);
  });
});

test.each([
  ['{"full_name": "Ada", "skills": ["rowing"]}', "schema"],
  ['[{"role": "user", "content": "hi"}]', "not a list of memories"],
  ['{"cpu": 2, "memory": "512Mi"}', "not a list of memories"],
  ['// saved\n{\n"results": []}', "not valid JSON"],
  ["[1, 2]", "not a list of memories"],
  ['{"a": 1}\n{"a": 2}', "JSON Lines"],
  ['{"results": [\n{"memory": "Rows"}\n', "not valid JSON"],
  ["{'results': []}", "not valid JSON"],
])("%j is refused", (text, cause) => {
  expect(refusalOf(text)).toEqual({ error: "bad_request", detail: expect.stringContaining(cause) });
});
