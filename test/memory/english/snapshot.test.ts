// The rules were written with these model-labelled pairs in view, so they show what a change does,
// and not how good the rules are. After a change, run this file with `-u` and read the diff.
import { expect, test } from "vitest";
import { EXPECTED_RESULT, pairsOf, scoreUpdate } from "../../eval/score.ts";
import { reader } from "../metabolism/support.ts";

const FOLDER = "../../fixtures/metabolism";
const files = import.meta.glob("../../fixtures/metabolism/*.jsonl", {
  query: "?raw",
  import: "default",
  eager: true,
});

// A pair that is not listed in the snapshot has the result that its label asks for.
test.each(Object.keys(files))("each pair of %s has its recorded result", async (path) => {
  const pairs = files[path]
    .trim()
    .split("\n")
    .flatMap((line) => pairsOf(JSON.parse(line)));
  const misses = pairs.flatMap((pair) => {
    const result = scoreUpdate(reader, pair);
    if (result === EXPECTED_RESULT[pair.expect]) return [];
    return `${pair.expect}, but ${result}: ${pair.old} => ${pair.new}\n`;
  });
  const snapshot = path.replace(FOLDER, `${FOLDER}/misses`).replace(/jsonl$/, "txt");
  await expect(misses.join("")).toMatchFileSnapshot(snapshot);
});
