import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Memory } from "../../../src/memory/core/metabolism/memory.ts";
import { MetabolizeReply } from "../../../src/memory/core/metabolism/reply.ts";
import { call, DAY, NOW } from "./support.ts";

const SEEDED = { seed: 5, numRuns: 150 };

/** Few subjects and values, so that repeats, contradictions and events meet often. */
const sentence = fc
  .tuple(
    fc.constantFrom("Ann", "Orbis", "The user", "The shop"),
    fc.constantFrom(
      "lives in",
      "moved to",
      "no longer lives in",
      "works at",
      "left",
      "likes",
      "hates",
      "was acquired by",
      "raised $5M from",
      "uses",
      "now uses",
      "dropped",
      "is in",
      "shut down in",
    ),
    fc.constantFrom("Oslo", "Bergen", "Globex"),
  )
  .map((parts) => `${parts.join(" ")}.`);
const text = fc
  .array(sentence, { minLength: 1, maxLength: 5 })
  .map((sentences) => sentences.join(" "));

/** Graphs whose `derived_from` may point anywhere, so that cycles are common. */
const graph = fc
  .array(
    fc.record({ unit: sentence, parents: fc.array(fc.nat(5), { maxLength: 3 }), age: fc.nat(120) }),
    { maxLength: 6 },
  )
  .map((nodes) =>
    nodes.map(({ unit, parents, age }, at) => ({
      id: `m${at}`,
      unit,
      derived_from: parents.map((parent) => `m${parent}`),
      observed_at: new Date(NOW - age * DAY).toISOString(),
    })),
  );

function step(nodes: object[], new_information: string, day = 0): Memory[] {
  const now = new Date(NOW + day * DAY).toISOString();
  const reply = call({
    agent_name: "ann",
    memory_lifespan: "30 days",
    now,
    existing_memory_json: { nodes },
    new_information,
  });
  return MetabolizeReply.parse(reply).updated_memory_graph.nodes;
}

test("no memory disappears or changes its text, ids stay unique, and conflicts are mutual", () => {
  fc.assert(
    fc.property(graph, fc.array(text, { minLength: 1, maxLength: 4 }), (start, texts) => {
      let before: Pick<Memory, "id" | "unit">[] = start;
      for (const [day, each] of texts.entries()) {
        const after = step(before, each, 10 * day);
        expect(after.slice(0, before.length)).toMatchObject(
          before.map(({ id, unit }) => ({ id, unit })),
        );
        const byId = new Map(after.map((memory) => [memory.id, memory]));
        expect(byId.size).toBe(after.length);
        for (const { id, conflicts_with } of after) {
          for (const other of conflicts_with)
            expect(byId.get(other)).toMatchObject({
              status: "ACTIVE",
              conflicts_with: expect.arrayContaining([id]),
            });
        }
        before = after;
      }
    }),
    SEEDED,
  );
});

test("feeding the output back with the same text and time changes nothing", () => {
  const essence = (memories: Memory[]): unknown[] =>
    memories.map(({ id, status, unit, confidence }) => [id, status, unit, confidence]);
  fc.assert(
    fc.property(graph, text, (start, each) => {
      const once = step(start, each);
      expect(essence(step(once, each))).toEqual(essence(once));
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

test("when a memory is retired, so is all that was derived from it, even in a cycle", () => {
  fc.assert(
    fc.property(graph, text, (start, each) => {
      const after = step(start, each);
      const retired = new Set(
        after.filter(({ status }) => status !== "ACTIVE").map(({ id }) => id),
      );
      const orphans = after
        .slice(0, start.length)
        .filter(
          ({ id, derived_from }) =>
            !retired.has(id) && derived_from.some((parent) => retired.has(parent)),
        );
      expect(orphans).toEqual([]);
    }),
    SEEDED,
  );
});

test("any text is either kept or listed as ignored", () => {
  const word = fc.constantFrom(
    ..."I my the user said that is was not no and but , ; : ( ) 's to from of in at by it they now just used stop 5 $ May 3pm first moved like constructor __proto__ who - \" there have been going".split(
      " ",
    ),
  );
  const anyText = fc.oneof(
    fc.array(word, { minLength: 1, maxLength: 12 }).map((words) => words.join(" ")),
    fc.string({ unit: "binary", minLength: 1 }),
  );
  fc.assert(
    fc.property(anyText, anyText, (first, second) => {
      fc.pre(first.trim() !== "" && second.trim() !== "");
      const reply = MetabolizeReply.parse(
        call({ existing_memory_json: { nodes: [{ unit: first }] }, new_information: second }),
      );
      expect(reply.nutrients_extracted.length + reply.ignored.length).toBeGreaterThan(0);
    }),
    { ...SEEDED, numRuns: 1_000 },
  );
});
