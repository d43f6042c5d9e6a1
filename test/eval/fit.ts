// npm run fit
// Works out the points of the weighing's clues from the labelled pairs, by logistic regression.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { analyse } from "../../src/core/metabolism/analysis.ts";
import { findRelated } from "../../src/core/metabolism/candidates.ts";
import { Draft } from "../../src/core/metabolism/draft.ts";
import { loadLanguage } from "../../src/core/metabolism/language.ts";
import { NodeGraph, readNodes } from "../../src/core/metabolism/node-graph.ts";
import { readText } from "../../src/core/metabolism/read.ts";
import { SURE } from "../../src/core/metabolism/rules/certainty.ts";
import { effectOf } from "../../src/core/metabolism/rules/compare.ts";
import { cluesIn } from "../../src/core/metabolism/weighing/weigh.ts";
import { now, type Pair, pairsOf, type Update } from "./score.ts";

const PAIRS = new URL("../fixtures/metabolism/", import.meta.url);
const POINTS = new URL("../../src/core/metabolism/weighing/points.ts", import.meta.url);
/** Retiring a true fact is the worst error. Bystanders count once, as each update brings two. */
const WEIGHTS = { replaces: 1, bystanders: 1, keeps: 2 };
/** Pulls each clue towards no points, so that a rare one cannot win many by chance. */
const SHRINKAGE = 1.5;
const STRANGERS = 8;
const ROUNDS = 300;

const language = await loadLanguage();

/** The clues of each fact in the new text, unless the rules retire the old memory by themselves. */
function examplesOf(pair: Pair) {
  const read = (text: string) => analyse(language, text);
  const gathered = [];
  for (const { unit, signal, neighbours = [] } of readText(language, pair.new, now).facts) {
    effectOf(
      read(pair.old),
      read(unit),
      { at: now, signal, around: neighbours.map(read) },
      (evidence) => {
        gathered.push(evidence);
        return evidence.ruled;
      },
    );
  }
  if (gathered.some(({ ruled }) => ruled === SURE)) return [];
  const replaces = pair.expect === "replaces";
  // One fact is enough to replace a memory, and it is taken to be the one nearest to it.
  const nearest = gathered.toSorted((a, b) => b.closest.shared.length - a.closest.shared.length);
  return nearest.slice(0, replaces ? 1 : undefined).map((evidence) => ({
    clues: cluesIn(evidence),
    replaces,
    weight: WEIGHTS[pair.expect],
    odds: 0,
  }));
}

/** Each new text against the other updates' memories that a graph of them all would set before it. */
function strangersIn(updates: Update[]): Pair[] {
  const nodes = updates.map(({ old }, at) => ({ id: String(at), unit: old }));
  const draft = new Draft(new NodeGraph(language, readNodes(language, nodes, "nodes")));
  return updates.flatMap((update, at) =>
    findRelated(draft, analyse(language, update.new))
      .filter(({ id }) => id !== String(at))
      .slice(0, STRANGERS)
      .map(({ unit }) => ({ old: unit, new: update.new, expect: "bystanders" })),
  );
}

const updates: Update[] = readdirSync(PAIRS)
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => readFileSync(new URL(name, PAIRS), "utf8").trim().split("\n"))
  .map((line) => JSON.parse(line))
  .filter(({ expect }) => expect !== "repeats");
// In graphs of a hundred, as more would hold too many memories that the news really does replace.
const graphs = Map.groupBy(
  updates.filter(({ bystanders }) => bystanders),
  (_, at) => Math.floor(at / 100),
);
const examples = [
  ...updates.flatMap(pairsOf),
  ...[...graphs.values()].flatMap(strangersIn),
].flatMap(examplesOf);

const clues = [...new Set(examples.flatMap(({ clues }) => clues))].sort().map((name) => ({
  name,
  odds: 0,
  seen: examples.filter((example) => example.clues.includes(name)),
}));

// Newton's step for one clue at a time. `odds` is always a logarithm.
for (let round = 0; round < ROUNDS; round++) {
  for (const clue of clues) {
    let [slope, curve] = [-SHRINKAGE * clue.odds, SHRINKAGE];
    for (const { odds, replaces, weight } of clue.seen) {
      const chance = 1 / (1 + Math.exp(-odds));
      slope += weight * (Number(replaces) - chance);
      curve += weight * chance * (1 - chance);
    }
    for (const each of [clue, ...clue.seen]) each.odds += slope / curve;
  }
}

const lines = clues
  .toSorted((a, b) => b.odds - a.odds)
  .map(({ name, odds }) => `  ${name}: ${Math.round(10 * odds)},`);
writeFileSync(
  POINTS,
  `// Written by \`npm run fit\`: how much each clue says for an old memory being untrue, or against.
import type { ClueName } from "./weigh.ts";

export const POINTS: Record<ClueName, number> = {
${lines.join("\n")}
};
`,
);
console.log(`Fitted ${clues.length} clues to ${examples.length} examples.`);
