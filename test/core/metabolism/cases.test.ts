// Model-labelled pairs of an old memory and a new text. The rules and the points come from these, so
// the floors here guard against regressions; docs/figures.md has the figures for unseen cases.
import { expect, test } from "vitest";
import { type Pair, pairsOf, scorePersona, scoreUpdate } from "../../eval/score.ts";
import bystanders from "../../fixtures/metabolism/bystanders.jsonl?raw";
import encyclopaedic from "../../fixtures/metabolism/encyclopaedic.jsonl?raw";
import everyday from "../../fixtures/metabolism/everyday.jsonl?raw";
import lookalikes from "../../fixtures/metabolism/lookalikes.jsonl?raw";
import oblique from "../../fixtures/metabolism/oblique.jsonl?raw";
import traps from "../../fixtures/metabolism/traps.jsonl?raw";
import updates from "../../fixtures/metabolism/updates.jsonl?raw";
import { language } from "./support.ts";

function shareOf(file: string, expectation: Pair["expect"]): (...results: string[]) => number {
  const cases = file
    .trim()
    .split("\n")
    .flatMap((line) => pairsOf(JSON.parse(line)));
  const scored = cases
    .filter((each) => each.expect === expectation)
    .map((each) => scoreUpdate(language, each));
  return (...results) => scored.filter((result) => results.includes(result)).length / scored.length;
}

test.each([
  ["updates", updates],
  ["everyday", everyday],
])("%s: true facts stay, and most updates and repeats are seen", (_, file) => {
  const [keeps, replaces, repeats] = [
    shareOf(file, "keeps"),
    shareOf(file, "replaces"),
    shareOf(file, "repeats"),
  ];
  expect(keeps("retired", "repeated")).toBe(0);
  expect(keeps("flagged")).toBeLessThan(0.1);
  expect(replaces("retired")).toBeGreaterThan(0.7);
  expect(replaces("retired", "flagged")).toBeGreaterThan(0.88);
  expect(replaces("repeated")).toBe(0);
  expect(repeats("repeated")).toBeGreaterThan(0.9);
});

test("updates that are told obliquely are mostly seen, at no cost to true facts", () => {
  const [keeps, replaces] = [shareOf(oblique, "keeps"), shareOf(oblique, "replaces")];
  expect(keeps("retired", "repeated")).toBe(0);
  expect(keeps("flagged")).toBeLessThan(0.05);
  expect(replaces("retired")).toBeGreaterThan(0.7);
  expect(replaces("retired", "flagged")).toBeGreaterThan(0.85);
  expect(shareOf(oblique, "repeats")("repeated")).toBeGreaterThan(0.85);
});

test("an update retires its own memory, and seldom the near misses beside it", () => {
  const [replaces, others] = [shareOf(bystanders, "replaces"), shareOf(bystanders, "bystanders")];
  expect(replaces("retired")).toBeGreaterThan(0.55);
  expect(replaces("retired", "flagged")).toBeGreaterThan(0.75);
  expect(others("retired")).toBeLessThan(0.035);
  expect(others("flagged")).toBeLessThan(0.15);
}, 60_000);

test("news of a change to something else leaves a true fact alone", () => {
  const keeps = shareOf(lookalikes, "keeps");
  expect(keeps("retired")).toBeLessThan(0.015);
  expect(keeps("flagged")).toBeLessThan(0.15);
  expect(keeps("repeated")).toBe(0);
  expect(shareOf(lookalikes, "repeats")("repeated")).toBeGreaterThan(0.85);
}, 60_000);

test.each([
  ["User lives in Leeds.", "I moved to Linux."],
  ["The clinic takes walk-ins.", "The clinic no longer takes walk-ins after 4pm."],
  ["The shop sells bread.", "The shop no longer bakes bread."],
  ["The flat's rent is £900.", "The flat's deposit is now £1,200."],
  ["The pool is 25 metres long.", "The pool is now 2 metres deep."],
  ["The club has 40 members.", "The club has now added 15 members."],
  ["The building has a lift.", "The lift in the building stopped."],
  ["The team is in the office.", "The team is out of office today."],
  ["The manager is Bo.", "Bo quit smoking."],
])("%s outlasts a change in much the same words: %s", (old, news) => {
  expect(scoreUpdate(language, { old, new: news })).not.toBe("retired");
});

test("cases written to trap the rules retire at most 2% of true facts, and pass for no repeat", () => {
  const keeps = shareOf(traps, "keeps");
  expect(keeps("retired")).toBeLessThanOrEqual(0.02);
  expect(keeps("repeated")).toBe(0);
});

test("a changed encyclopaedic relation is retired or flagged", () => {
  expect(shareOf(encyclopaedic, "replaces")("retired", "flagged")).toBeGreaterThan(0.95);
});

test("many things are true of one person at once", () => {
  const sentences = [
    "I live in Oregon.",
    "I live on a houseboat.",
    "I live in Portland.",
    "I am a baker.",
    "I am a father.",
    "I am retired from the army.",
    "I have two cats.",
    "I have three nieces.",
    "I don't have a dog.",
    "I like dogs.",
    "I like green tea.",
    "I like black coffee.",
    "I work at night.",
    "I work at Crumb.",
    "I used to live in Reno.",
    "My wife is a pilot.",
    "My wife is Greek.",
    "I am married.",
    "I was divorced.",
  ];
  expect(scorePersona(language, sentences).retired).toEqual([]);
});
