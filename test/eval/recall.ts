import { LIMITS } from "../../src/base/core/limits.ts";
import { cleanUp, serve } from "../support/serve.ts";
import { type Kind, share } from "./kind.ts";

interface Row {
  /** Without one, the evidence is only there to distract. */
  question: string | null;
  evidence: string[];
}

/** All the evidence goes into one space of a real server. A hit is any of a question's own in the top 5. */
export const recall: Kind<Row> = {
  name: "questions",
  holds: (row): row is Row => row?.question !== undefined && Array.isArray(row.evidence),
  async measure(rows) {
    try {
      const { client } = await serve();
      const nodes = [...new Set(rows.flatMap((row) => row.evidence))].map((unit) => ({ unit }));
      for (let at = 0; at < nodes.length; at += LIMITS.facts) {
        await client.importFile({
          space: "eval",
          content: { nodes: nodes.slice(at, at + LIMITS.facts) },
        });
      }
      const asked = rows.filter((row) => row.question !== null);
      const misses = [];
      for (const { question, evidence } of asked) {
        const { memories } = await client.listMemories({ space: "eval", q: question, limit: 5 });
        if (!memories.some(({ unit }) => evidence.includes(unit))) misses.push(question);
      }
      return {
        totals: [`hit in the top 5: ${share(asked.length - misses.length, asked.length)}`],
        misses,
      };
    } finally {
      await cleanUp();
    }
  },
};
