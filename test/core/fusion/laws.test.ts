import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  counterValue,
  emptyCounter,
  mergeCounters,
  updateCounter,
} from "../../../src/core/fusion/counter.ts";
import { fuse } from "../../../src/core/fusion/fuse.ts";

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 300 });

const said = {
  basis: fc.constantFrom("a", "A", "b/c"),
  source: fc.constantFrom("ci", "qa", "é"),
  delta: fc.integer({ min: -5, max: 5 }),
};
const identified = fc.record({
  ...said,
  id: fc.constantFrom("1", "2", "1/2"),
  attempt: fc.integer({ min: 1, max: 3 }),
});
const counter = fc
  .tuple(
    fc.array(fc.tuple(fc.constantFrom("r1", "r2"), fc.oneof(identified, fc.record(said)))),
    fc.subarray(["qa"]),
  )
  .map(([heard, revoked]) => {
    const counted = heard.reduce(
      (sofar, [replica, report]) => updateCounter(sofar, replica, report),
      emptyCounter(),
    );
    return mergeCounters(counted, { ...emptyCounter(), revoked });
  });

test("merge is commutative", () =>
  check(counter, counter, (a, b) => {
    expect(mergeCounters(a, b)).toEqual(mergeCounters(b, a));
    expect(counterValue(mergeCounters(a, b))).toBe(counterValue(mergeCounters(b, a)));
  }));

test("merge is associative", () =>
  check(counter, counter, counter, (a, b, c) => {
    expect(mergeCounters(mergeCounters(a, b), c)).toEqual(mergeCounters(a, mergeCounters(b, c)));
  }));

test("merge is idempotent", () =>
  check(counter, (a) => {
    expect(mergeCounters(a, a)).toEqual(a);
  }));

test("the order of distinct reports never changes a total", () => {
  const distinct = fc.uniqueArray(identified, {
    selector: ({ id, attempt }) => `${id} ${attempt}`,
  });
  const twoOrders = distinct.chain((reports) =>
    fc.tuple(fc.constant(reports), fc.shuffledSubarray(reports, { minLength: reports.length })),
  );
  check(twoOrders, (orders) => {
    const [first, second] = orders.map((reports) =>
      fuse({ node: "n", basis: ["a", "b/c"], min_sources: 2, reports }),
    );
    expect([first.pn_counter, first.waiting_for]).toEqual([second.pn_counter, second.waiting_for]);
  });
});

test("an invalid report is thrown, not dropped", () => {
  expect(() => updateCounter(emptyCounter(), "r", { basis: "a", delta: 0.5 })).toThrow(
    "delta must be",
  );
  expect(() => updateCounter(emptyCounter(), "r", {})).toThrow("basis must not be empty");
});

test("a source is revoked under any spelling, as on a node", () => {
  const heard = updateCounter(emptyCounter(), "r", { basis: "a", source: "CI" });
  expect(counterValue({ ...heard, revoked: ["CI"] })).toBe(0);
  expect(mergeCounters(heard, { ...emptyCounter(), revoked: ["CI", "ci"] }).revoked).toEqual([
    "ci",
  ]);
});
