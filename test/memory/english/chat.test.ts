import { expect, test } from "vitest";
import { NOW, reader } from "../metabolism/support.ts";

const unitsIn = (text: string): string[] =>
  [...reader.extract(text, NOW, true)].flatMap(({ facts }) => facts.map(({ unit }) => unit));

test.each([
  ["I read Dune in December.", "User read Dune in December"],
  ["I read science fiction.", "User reads science fiction"],
  ["I run Fedora on my laptop.", "User runs Fedora on their laptop"],
  ["I keep bees, by the way.", "User keeps bees"],
  ["I have arthritis in both wrists.", "User has arthritis in both wrists"],
  ["I rent a flat in Leith.", "User rents a flat in Leith"],
  ["I have one sister.", "User has one sister"],
  ["I am in the army.", "User is in the army"],
  ["I joined Orbis around two months ago.", "User joined Orbis around March 2026"],
])("%j is kept as %j", (text, unit) => {
  expect(unitsIn(text)).toEqual([unit]);
});

test.each([
  "I am on page 40.",
  "I bought a bigger one from Ikea.",
  "I made a few changes.",
  "We got a new sofa.",
  "I love the colour.",
  "I love their coffee.",
  "I like both.",
  "I keep getting timeouts.",
  "I'm making progress.",
  "I have a dentist appointment next weekend.",
  "I just hit 20,000 miles.",
  "I was really impressed by Lisbon.",
  "It rained, and I took a taxi.",
])("%j leans on the conversation, and is not kept", (text) => {
  expect(unitsIn(text)).toEqual([]);
});

test("a later clause is not kept without the opening that limits it", () => {
  expect(unitsIn("On Mondays, I teach chess, and I get up at 5am.").join()).not.toContain("5am");
});
