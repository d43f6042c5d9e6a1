import { expect, test } from "vitest";
import { sharedMemory } from "../../durable/counters/shared-memory.ts";

test("the holders that were idle longest forget, and never the one that asks", () => {
  const forgotten = [];
  const [a, b, c] = ["a", "b", "c"].map((name) => ({ forget: () => forgotten.push(name) }));
  const noteBytes = sharedMemory(100_000);
  noteBytes(a, 40_000);
  noteBytes(b, 40_000);
  noteBytes(a, 40_000);
  noteBytes(c, 40_000);
  expect(forgotten).toEqual(["b"]);
  noteBytes(c, 0);
  noteBytes(a, 100_000);
  expect(forgotten).toEqual(["b"]);
  noteBytes(b, 10_000);
  noteBytes(b, 500_000);
  expect(forgotten).toEqual(["b", "a"]);
  noteBytes(c, 1);
  expect(forgotten).toEqual(["b", "a", "b"]);
  noteBytes(a, 50_000);
  noteBytes(c, 70_000);
  expect(forgotten).toEqual(["b", "a", "b", "a"]);
});
