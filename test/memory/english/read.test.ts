import { expect, test } from "vitest";
import { LIMITS } from "../../../src/base/core/limits.ts";
import { loadLanguage } from "../../../src/memory/core/english/language.ts";
import { withDefaults } from "../../../src/memory/core/metabolism/defaults.ts";
import { NOW, reader, readingOf } from "../metabolism/support.ts";

const unitsIn = (text: string, at = NOW): string[] =>
  readingOf(text, at).facts.map(({ unit }) => unit);

test("the dictionary is read out of wink's model as expected", async () => {
  const language = await loadLanguage();
  expect(language.tagsOf("costs")).toEqual(expect.arrayContaining(["NOUN", "VERB"]));
  expect(language.tagsOf("zzyzx")).toEqual([]);
  expect(
    ["hoping", "hopped", "went", "constructor"].map((word) => language.lemma(word, "VERB")),
  ).toEqual(["hope", "hop", "go", "constructor"]);
  expect(language.tag(["she", "sings", "Řeka", "42"])).toEqual(["PRON", "VERB", "PROPN", "NUM"]);
});

test.each([
  ["I'm a nurse and I don't drive.", ["User is a nurse", "User doesn't drive"]],
  ["I have a dog and live in Ghent.", ["User has a dog", "User lives in Ghent"]],
  ["I study my notes daily.", ["User studies their notes daily"]],
  ["My sister and I like tea and scones.", ["User's sister and the user like tea and scones"]],
  ["The user told me they worry about cost.", ["User worries about cost"]],
  ["The user said that I should be brief.", ["I should be brief"]],
  ["User: I hate slides", ["User hates slides"]],
  ["Bob said that the lift is broken.", ["Bob said that the lift is broken"]],
  [
    "Maud joined in June. Her desk is by the window.",
    ["Maud joined in June", "Maud's desk is by the window"],
  ],
  ["Maud called Ilse. She was upset.", ["Maud called Ilse", "She was upset"]],
  ["I love my job. It is raining.", ["User loves their job", "It is raining"]],
  [
    "Dr. Lee works at Acme Inc. in St. Louis. The fee is $1.5M.",
    ["Dr. Lee works at Acme Inc. in St. Louis", "The fee is $1.5M"],
  ],
  [
    "- npm ci runs first\r\n- src/app.ts is the entry",
    ["npm ci runs first", "src/app.ts is the entry"],
  ],
  ["The singer of I Want You is Ann.", ["The singer of I Want You is Ann"]],
  ["Henry V spoke before Charles I.", ["Henry V spoke before Charles I"]],
  ["Ich wohne jetzt in Köln. 缓存已关闭。", ["Ich wohne jetzt in Köln.", "缓存已关闭。"]],
])("restates %j so that each fact stands alone", (text, units) => {
  expect(unitsIn(text)).toEqual(units);
});

test.each([
  ["The pump failed yesterday.", "The pump failed on 5 May 2026"],
  ["Yesterday the pump failed.", "On 5 May 2026 the pump failed"],
  ["The pump was just replaced.", "The pump was replaced in May 2026"],
  ["The pump has leaked since last Friday.", "The pump has leaked since 1 May 2026"],
  ["The pump failed two weeks ago.", "The pump failed in the week of 20 April 2026"],
  ["The pump will arrive in 3 days.", "The pump will arrive on 9 May 2026"],
  ["The pump was bought last year.", "The pump was bought in 2025"],
  ["The pump drains the tank in 3 days.", "The pump drains the tank in 3 days"],
  ["The band may march on the last week of term.", "The band may march on the last week of term"],
])("dates %j from the time of observation", (text, unit) => {
  expect(unitsIn(text)).toEqual([unit]);
});

test("dates go by the local time, and a month back from the 31st is the month before", () => {
  expect(unitsIn("It failed yesterday.", Date.parse("2026-01-01T00:00:01Z"))).toEqual([
    "It failed on 31 December 2025",
  ]);
  expect(unitsIn("It failed last month.", Date.parse("2026-03-31T23:59:59Z"))).toEqual([
    "It failed in February 2026",
  ]);
});

test("what states nothing is listed with a reason", () => {
  const { facts, ignored } = readingOf(
    "Hi there! Where is the key? Suppose we sold it. Thanks so much.",
    NOW,
  );
  expect(facts).toEqual([]);
  expect(ignored).toEqual([
    { text: "Hi there!", reason: "small_talk" },
    { text: "Where is the key?", reason: "question" },
    { text: "Suppose we sold it.", reason: "hypothetical" },
    { text: "Thanks so much.", reason: "small_talk" },
  ]);
});

test.each([
  ["one word", "x".repeat(LIMITS.ingestText)],
  ["one sentence", "the cat and ".repeat(8_000).trim()],
  ["pairs of surrogates", `a${"😀".repeat(40_000)}`],
])("%s longer than a memory is cut up, and nothing is lost", (_, text) => {
  const units = unitsIn(text);
  expect(units.every((unit) => unit.length <= LIMITS.memoryText && unit.isWellFormed())).toBe(true);
  expect(units.join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
});

test.each([
  ["User prefers tea", "profile", "preference", "PERMANENT"],
  ["I work nights", "profile", "fact", "PERMANENT"],
  ["My aunt keeps bees", "profile", "fact", "PERMANENT"],
  ["Ann is the user's aunt", "profile", "fact", "PERMANENT"],
  ["User bought a kayak", "profile", "event", "PERMANENT"],
  ["User is in Oslo for the weekend", "profile", "fact", "FAST_DECAY"],
  ["User accounts are locked after 5 tries", "notes", "fact", "SLOW_DECAY"],
  ["The mill burned down", "notes", "event", "SLOW_DECAY"],
  ["The mill will reopen", "notes", "plan", "SLOW_DECAY"],
  ["The mill might reopen", "notes", "possibility", "FAST_DECAY"],
  ["User worries about cost", "profile", "fact", "PERMANENT"],
  ["User fears spiders", "profile", "fact", "PERMANENT"],
  ["User believes in ghosts", "profile", "fact", "PERMANENT"],
  ["User worries that the mill has closed", "profile", "possibility", "FAST_DECAY"],
  ["User expects to move", "profile", "possibility", "FAST_DECAY"],
  ["Always run the linter", "notes", "instruction", "PERMANENT"],
])("fills in what %j leaves out", (unit, store, type, decay) => {
  expect(withDefaults({ unit }, reader)).toMatchObject({ unit, store, type, decay });
});

test("what a fact does give is kept", () => {
  const given = {
    unit: "User prefers tea",
    store: "notes",
    type: "rumour",
    confidence: 0.4,
    decay: "EPHEMERAL",
  } as const;
  expect(withDefaults(given, reader)).toEqual(given);
});

test.each([
  ["I told my doctor I am allergic to latex.", /told their doctor .*allergic to latex/],
  ["I told Sam that the launch is on Friday.", /^User told Sam that the launch is on Friday$/],
  ["My boss says he wants weekly reports.", /says the user's boss wants weekly reports/],
  ["I don't eat meat and love tofu.", /^User doesn't eat meat · User loves tofu$/],
  ["I read Dune last week.", /^User read Dune/],
  ["World War I ended in 1918.", /^World War I ended in 1918$/],
  ["I am allergic to peanuts and could die if I eat one.", /allergic to peanuts/],
  ["Alert me if any files were deleted.", /files were deleted/],
  ["I would be grateful if you kept answers short.", /answers short/],
  ["I am writing a novel that is set in Lisbon.", /novel that is set in Lisbon/],
  ["The user story that covers checkout is PAY-12.", /PAY-12/],
  ["In the real world, I work as a nurse.", /works as a nurse/],
  ["In Disney World we stayed at the Polynesian.", /Polynesian/],
  ["Treat warnings as if they were errors.", /^Treat warnings as if they were errors$/],
  ["Assume metric units unless I say otherwise.", /metric units/],
  ["Imagine Dragons is my favourite band.", /^Imagine Dragons is/],
  ["Do it in Python from now on.", /in Python/],
  ["Should the build fail, page Dana.", /page Dana/],
  ["What is most important to me is privacy.", /privacy/],
])("%s is kept, and keeps its sense", (text, kept) => {
  expect(unitsIn(text).join(" · ")).toMatch(kept);
});
