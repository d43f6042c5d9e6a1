import { describe, expect, test } from "vitest";
import { readMemoryFile } from "../../../src/core/formats/read.ts";
import { skippedIn, unitsOf } from "./reading.ts";

const LONG = "The greenhouse pump is switched off by hand every autumn, well before";

describe("Markdown", () => {
  test.each([
    ["bullets under a heading", "## Tools\n- Uses make\n- Uses jq", ["Uses make", "Uses jq"]],
    ["every marker", "* a\n+ b\n1. c\n2) d\n• e", ["a", "b", "c", "d", "e"]],
    ["a wrapped bullet", "- Rows on\n  Sundays\n- Swims", ["Rows on Sundays", "Swims"]],
    ["a bullet wrapped without indent", "- Rows on\nthe river", ["Rows on the river"]],
    [
      "nested bullets",
      "- Allergies\n  - nuts\n  - soy\n- Swims",
      ["Allergies\n  - nuts\n  - soy", "Swims"],
    ],
    [
      "a list with its lead-in",
      "Never:\n- push\n- rebase\n\nSwims.",
      ["Never:\n- push\n- rebase", "Swims."],
    ],
    [
      "a fact to a line",
      "Likes tea\nLives in York.\nRows.",
      ["Likes tea", "Lives in York.", "Rows."],
    ],
    ["facts in lower case", "likes tea\nlives in york", ["likes tea", "lives in york"]],
    ["a wrapped paragraph", `${LONG}\nNovember. It leaks.`, [`${LONG} November. It leaks.`]],
    ["a reason in a bullet", "- Lint\n- **Why:** CI\n- Swims", ["Lint\n- **Why:** CI", "Swims"]],
    [
      "code after its lead-in",
      "Build:\n\n```sh\n# all\n- x\n```\nRows.",
      ["Build:\n```sh\n# all\n- x\n```", "Rows."],
    ],
    ["a fence never closed", "```\n- Rows\n- Swims", ["```", "Rows", "Swims"]],
    ["a comment never closed", "<!-- oh\n- Rows", ["<!-- oh", "Rows"]],
    ["text after a comment", "<!-- a\nb --> Rows", ["Rows"]],
    [
      "a table",
      "| Host | Port |\n|---|:-:|\n| db | 5432 |\n| a\\|b | |",
      ["Host: db; Port: 5432", "Host: a|b"],
    ],
    ["a table without outer bars", "Host | Port\n--- | ---\ndb | 5432", ["Host: db; Port: 5432"]],
    ["other kinds of heading", "Notes\n=====\n\n**Tools**\n\nUses jq", ["Uses jq"]],
    ["no-break spaces", "Lint.\nHow\xa0to\xa0apply: now", ["Lint.\nHow\xa0to\xa0apply: now"]],
    ["a quotation", "> Rows daily", ["Rows daily"]],
    ["rules around a list", "---\n- Rows\n---\n- Swims", ["Rows", "Swims"]],
    ["a fact under the title", "# Me\n\nI row.\n\n## More\n- Swims", ["I row.", "Swims"]],
  ])("%s", (_, text, units) => expect(unitsOf(text)).toEqual(units));

  test.each([
    "Ports: [80, 443]",
    "[x] Paid the rent",
    "[WIP] moving the shed",
    "Branches are named `[type]/[name]`",
    "[Grafana](https://example.com/a.md) shows latency",
    "[[Ada]] — likes tea",
    "Deploys on quiet days [e.g. Sunday]",
    "{{name}} is how the mailer spells a variable",
  ])("%j is a fact", (text) => {
    expect(unitsOf(`- ${text}`)).toEqual([text]);
    expect(unitsOf(text)).toEqual([text]);
  });

  test.each([
    ["- City: [e.g. York]", "placeholder"],
    ["- [host]: [system] on [address]", "placeholder"],
    ["- Name: {{name}}", "placeholder"],
    ["- **Pronouns:** _(optional)_", "placeholder"],
    ["- **Name:**", "label"],
    ["<!-- Likes tea -->", "comment"],
    ["# Always use pnpm", "heading"],
    ["- [Tea](notes/tea.md) — how to brew", "index"],
  ])("%j is reported, not imported", (text, reason) => {
    expect(unitsOf(text)).toEqual([]);
    expect(skippedIn(text)).toEqual([expect.stringMatching(`^line 1: .*${reason}`)]);
  });

  test("a preamble about the file is reported", () => {
    const text = "# Notes\n\nThis file is read at start.\n\n- Rows";
    expect(unitsOf(text)).toEqual(["Rows"]);
    expect(skippedIn(text)).toEqual(["line 3: it describes the file itself"]);
  });

  test("a date comes from a comment, the line's start or its section", () => {
    const text = "## 2026-03-01\n- a\n- 2026-03-02: b\n- c <!-- 2026-03-03 -->\n## Other\n- d";
    const dates = readMemoryFile(text).entries.map((entry) => entry.observed_at?.slice(0, 10));
    expect(dates).toEqual(["2026-03-01", "2026-03-02", "2026-03-03", undefined]);
  });

  test.each([
    ["- a", [undefined]],
    [
      "# People\n## Ada ##\n- a\n### Work\nb\n## Bob:\n- c",
      ["People > Ada", "People > Ada > Work", "People > Bob"],
    ],
    ["## C#\n- a\n##\n- b", ["C#", undefined]],
    [
      "Me\n===\n\n**Likes**\n- a\n\n**Hates**\n- b\n## **Work**\n- c",
      ["Me > Likes", "Me > Hates", "Me > Work"],
    ],
    ["## Hosts\n| Host |\n|---|\n| db |", ["Hosts"]],
    [`# ${LONG}\n## ${LONG}\n### ${LONG}\n#### Pump\n- a`, [`${LONG} > ${LONG} > Pump`]],
  ])("the entries of %j stand under %j", (text, headings) => {
    expect(readMemoryFile(text).entries.map(({ heading }) => heading)).toEqual(headings);
  });

  test("a nested list past the limit goes on in further entries", () => {
    const items = Array.from({ length: 900 }, (_, at) => `crate ${at} is full`);
    const text = `- Crates\n${items.map((item) => `  - ${item}`).join("\n")}`;
    expect(
      unitsOf(text)
        .join("\n")
        .match(/crate \d+ is full/g),
    ).toEqual(items);
  });
});

describe("Hermes", () => {
  test("only a line of § alone separates entries", () => {
    const file = readMemoryFile("See § 2\n\n- and this\n§\n\n§\n\nRows\n§");
    expect(file).toMatchObject({ format: "hermes", skipped: [] });
    expect(file.entries).toEqual([
      { where: "line 1", unit: "See § 2\n\n- and this" },
      { where: "line 8", unit: "Rows" },
    ]);
  });

  test("a trailing comment gives its latest date, and any other comment is text", () => {
    const text = "Rows <!-- created=2026-01-02, last=2026-02-03 -->\n§\nUses <!-- x -->";
    expect(readMemoryFile(text).entries).toEqual([
      { where: "line 1", unit: "Rows", observed_at: "2026-02-03T00:00:00.000Z" },
      { where: "line 3", unit: "Uses <!-- x -->" },
    ]);
  });

  test("entries appended to a starter file", () => {
    expect(unitsOf("# Starter\n- a\n- b\n§\nc")).toEqual(["a", "b", "c"]);
  });

  test("an entry may look like JSON", () => {
    expect(unitsOf('{"a": 1} is the default\n§\nRows')).toHaveLength(2);
  });
});

describe("Claude Code", () => {
  test.each([
    ["type: user", "profile"],
    ['type: "User"', "profile"],
    ["metadata:\n  type: user", "profile"],
    ["metadata: {type: user}", "profile"],
    ["description: Order: lint, then test\ntype: user # who", "profile"],
    ["description: *really* short\nmetadata:\n\ttype: 'user'", "profile"],
    ["description: |\n  type: user\ntype: feedback", "notes"],
    ["type: project\nmetadata:\n  type: user", "notes"],
    ["description: no type", undefined],
  ])("the header %j gives the store %s", (header, store) => {
    const file = readMemoryFile(`---\n${header}\n---\nRows.`);
    expect(file.format).toBe("claude-code");
    expect(file.entries.map((entry) => [entry.unit, entry.store])).toEqual([["Rows.", store]]);
  });

  test("a rule keeps its reasons, and dashes in the body part two rules", () => {
    const text =
      "---\ntype: feedback\nmodified: 2026-05-01T10:00:00+02:00\n---\nLint.\n\n**Why:** slow CI.\n**How to apply:**\n- always\n\n---\n\nRow.";
    const details = { store: "notes", observed_at: "2026-05-01T08:00:00.000Z" };
    expect(readMemoryFile(text, "USER.md").entries).toEqual([
      {
        where: "line 5",
        unit: "Lint.\n**Why:** slow CI.\n**How to apply:**\n- always",
        ...details,
      },
      { where: "line 13", unit: "Row.", ...details },
    ]);
  });

  test("the description is the memory only when there is no body", () => {
    expect(unitsOf("---\ndescription: Rows daily\n---\n")).toEqual(["Rows daily"]);
    expect(skippedIn("---\ndescription: Sport\n---\nRows")).toEqual([
      expect.stringMatching(/^description/),
    ]);
  });

  test("an index gives up its inline facts and reports its links", () => {
    const file = readMemoryFile(
      "# Index\n- [Tea](tea.md) — brewing\n- Uses jq\n- Topics\n  - [b.md](b.md)",
    );
    expect(file.format).toBe("claude-code");
    expect(file.entries.map(({ unit }) => unit)).toEqual(["Uses jq", "Topics"]);
    expect(file.skipped.map(({ where }) => where)).toEqual(["line 2", "line 5"]);
  });
});
