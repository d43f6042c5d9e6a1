import { expect, test } from "vitest";
import {
  confidenceAt,
  expiresAt,
  parseLifespan,
} from "../../../src/memory/core/metabolism/decay.ts";
import type { Memory } from "../../../src/memory/core/metabolism/memory.ts";
import { call, DAY, graphOf, NOW } from "./support.ts";

const confirmed_at = new Date(NOW).toISOString();
const LIFESPAN = 30 * DAY;
const memoryThat = (decay: Memory["decay"]): Memory =>
  graphOf({ unit: "The pump hums", confidence: 0.8, decay, confirmed_at }).get("m1") as Memory;

test.each([
  ["30 days", 30],
  ["6 Weeks", 42],
  ["P30D", 30],
  ["P1Y2M", 425],
  ["PT12H", 0.5],
  ["1.5d", 1.5],
  ["a month", 30],
  ["1 year and 2 days", 367],
  ["90-day", 90],
])("%j is %d days", (text, days) => expect(parseLifespan(text)).toBe(days * DAY));

test.each(["", "30", "6m", "0 days", "-3 days", "P", "soon", "3 days ago", "1,5 days"])(
  "%j is no lifespan",
  (text) => {
    expect(parseLifespan(text)).toBeUndefined();
  },
);

test.each([
  ["SLOW_DECAY", 30],
  ["FAST_DECAY", 7.5],
  ["EPHEMERAL", 1],
] as const)("%s halves every %d days of 30", (decay, days) => {
  const memory = memoryThat(decay);
  expect(
    [0, 1, 2].map((halvings) => confidenceAt(memory, NOW + halvings * days * DAY, LIFESPAN)),
  ).toEqual([0.8, 0.4, 0.2]);
  expect(expiresAt(memory, LIFESPAN)).toBe(NOW + 3 * days * DAY + 1);
});

test("nothing decays that is permanent, has no date, or has no lifespan", () => {
  const undated = { ...memoryThat("EPHEMERAL"), confirmed_at: undefined };
  for (const [memory, lifespan] of [
    [memoryThat("PERMANENT"), LIFESPAN],
    [undated, LIFESPAN],
    [memoryThat("EPHEMERAL"), undefined],
  ] as const) {
    expect(confidenceAt(memory, NOW + 999 * DAY, lifespan)).toBe(0.8);
    expect(expiresAt(memory, lifespan)).toBeUndefined();
  }
});

const after = (days: number, nodes: object[]): ReturnType<typeof call> =>
  call({
    memory_lifespan: "30 days",
    now: new Date(NOW + days * DAY).toISOString(),
    existing_memory_json: { nodes },
    facts: [],
  });

test("asking twice never decays twice", () => {
  const once = after(30, [memoryThat("SLOW_DECAY")]).updated_memory_graph.nodes;
  expect(once).toMatchObject([{ confidence: 0.4, base_confidence: 0.8 }]);
  expect(after(30, once).updated_memory_graph.nodes).toEqual(once);
  expect(after(60, once).updated_memory_graph.nodes).toMatchObject([{ confidence: 0.2 }]);
});

test("under the floor a memory is archived, and what was derived from it follows", () => {
  const reply = after(91, [
    memoryThat("SLOW_DECAY"),
    { id: "m2", unit: "The pump needs oil", derived_from: ["m1"] },
  ]);
  expect(reply.updated_memory_graph.nodes).toMatchObject([
    { status: "ARCHIVED", confidence: 0 },
    { status: "SUPERSEDED" },
  ]);
  expect(reply.excreted_nodes).toEqual(["m1"]);
});
