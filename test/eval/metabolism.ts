import { isObject } from "../../src/base/core/text/json.ts";
import { english } from "../../src/memory/core/english/reader.ts";
import { type Kind, share } from "./kind.ts";
import {
  EXPECTED_RESULT,
  explainUpdate,
  type Pair,
  pairsOf,
  type Result,
  scoreConversation,
  type Update,
} from "./score.ts";

/** The shares that are reported for each expectation. */
const SHOWN: Record<Pair["expect"], Result[][]> = {
  keeps: [["retired"], ["flagged"], ["repeated"]],
  replaces: [["retired"], ["retired", "flagged"]],
  repeats: [["repeated"], ["retired"]],
  bystanders: [["retired"], ["flagged"]],
};

export const updates: Kind<Update> = {
  name: "updates",
  holds: (row): row is Update =>
    isObject(row) &&
    typeof row.old === "string" &&
    typeof row.new === "string" &&
    Object.hasOwn(SHOWN, String(row.expect)),
  async measure(rows) {
    const reader = await english.load();
    const scored = rows.flatMap(pairsOf).map((row) => ({ ...row, ...explainUpdate(reader, row) }));
    const totals = Object.entries(SHOWN).flatMap(([expect, shown]) => {
      const cases = scored.filter((row) => row.expect === expect);
      const shares = shown.map(
        (results) =>
          `${results.join(" or ")} ${share(cases.filter(({ result }) => results.includes(result)).length, cases.length)}`,
      );
      return cases.length > 0 ? `${expect}: ${shares.join(", ")}` : [];
    });
    const misses = scored
      .filter(({ expect, result }) => result !== EXPECTED_RESULT[expect])
      .map((row) => `${row.expect}, but ${row.result}: ${row.old} => ${row.new}`);
    return { totals, misses, reasons: scored.flatMap(({ reasons }) => reasons) };
  },
};

export const conversations: Kind<string[]> = {
  name: "conversations",
  holds: (row): row is string[] =>
    Array.isArray(row) && row.every((turn) => typeof turn === "string"),
  async measure(rows) {
    const reader = await english.load();
    const scored = rows.map((turns) => scoreConversation(reader, turns));
    const sum = (field: "turnsThatRetired" | "inConflict"): string =>
      share(
        scored.reduce((total, score) => total + score[field], 0),
        rows.flat().length,
      );
    return {
      totals: [
        `turns that retired a memory ${sum("turnsThatRetired")}`,
        `memories in conflict, by turns ${sum("inConflict")}`,
      ],
      misses: scored.flatMap(({ retired }) => retired),
      reasons: scored.flatMap(({ reasons }) => reasons),
    };
  },
};
