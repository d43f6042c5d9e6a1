import * as fc from "fast-check";
import { expect, test } from "vitest";
import { outcomeOf } from "../../src/base/core/errors.ts";
import {
  counterValue,
  emptyCounter,
  mergeCounters,
  updateCounter,
} from "../../src/counters/core/counter.ts";
import { fuse } from "../../src/counters/core/fuse.ts";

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
const verdict = fc.record({
  basis: said.basis,
  source: said.source,
  verdict: fc.constantFrom("pass", "fail"),
});

/** Leaves out a report whose id is taken by another, which is refused. */
function hear(sofar, [replica, report], at) {
  // A pass and a failure of one millisecond would join in one slot, which the model does not know.
  const now = 2e12 + 2 * at + Number(report.verdict === "fail");
  const heard = outcomeOf(() => updateCounter(sofar, replica, report, now));
  if ("error" in heard) expect(heard.error).toBe("id_conflict");
  return heard.value ?? sofar;
}

// Made without a merge, so that a fault in merging cannot empty the cases.
const counter = fc
  .tuple(
    fc.array(fc.tuple(fc.constantFrom("r1", "r2"), fc.oneof(identified, verdict, fc.record(said)))),
    fc.constantFrom({}, { revoked: ["qa"] }),
  )
  .map(([heard, revoked]) => ({ ...heard.reduce(hear, emptyCounter()), ...revoked }));

/** What a merge must give. Two merges that were wrong in the same way would equal each other. */
function pointwiseMax(...counters) {
  const most = emptyCounter();
  for (const each of counters) {
    if (each.revoked) most.revoked = each.revoked;
    for (const half of ["positive", "negative"]) {
      for (const [key, amount] of Object.entries(each[half]))
        most[half][key] = Math.max(most[half][key] ?? 0, amount);
    }
  }
  return most;
}

/** Beside a negative half, a positive one of 0 may be written or left out. */
const plain = ({ positive, ...rest }) => ({
  ...rest,
  positive: Object.fromEntries(
    Object.entries(positive).filter(([key, amount]) => amount || !rest.negative[key]),
  ),
});

test("merge is commutative", () =>
  check(counter, counter, (a, b) => {
    expect(mergeCounters(a, b)).toEqual(plain(pointwiseMax(a, b)));
    expect(mergeCounters(b, a)).toEqual(mergeCounters(a, b));
    expect(counterValue(mergeCounters(a, b))).toBe(counterValue(mergeCounters(b, a)));
  }));

test("merge is associative", () =>
  check(counter, counter, counter, (a, b, c) => {
    const all = plain(pointwiseMax(a, b, c));
    expect(mergeCounters(mergeCounters(a, b), c)).toEqual(all);
    expect(mergeCounters(a, mergeCounters(b, c))).toEqual(all);
  }));

test("merge is idempotent", () =>
  check(counter, (a) => {
    expect(mergeCounters(a, a)).toEqual(plain(a));
  }));

test("one update after another comes to what a node counts, and leaves each earlier value as it was", () =>
  check(fc.array(fc.oneof(identified, verdict, fc.record(said)), { size: "medium" }), (reports) => {
    const last = reports.reduce((sofar, report, at) => {
      const before = structuredClone(sofar);
      const next = hear(sofar, ["r", report], at);
      expect(sofar).toEqual(before);
      return next;
    }, emptyCounter());
    expect(counterValue(last)).toBe(fuse({ basis: ["a", "b/c"], reports }).score);
  }));

test("an update parses only the slots of its own report", () => {
  const before = { positive: { "A/ci/@r": 2, "no key of a slot": 1 }, negative: {} };
  const after = updateCounter(before, "r", { basis: "a", source: "ci" });
  expect(after.positive).toEqual({ ...before.positive, "a/ci/@r": 3 });
});

test("of two replicas' verdicts the later stands, however often the earlier was sent", () => {
  const say = (sofar, verdict, now) => updateCounter(sofar, "r", { basis: "a", verdict }, now);
  const passed = say(say(emptyCounter(), "pass", 2e12), "pass", 2e12);
  expect(counterValue(mergeCounters(passed, say(emptyCounter(), "fail", 3e12)))).toBe(-1);
});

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
  const passed = updateCounter(emptyCounter(), "r", { basis: "a", source: "ci", id: "t" });
  const objection = { basis: "a", source: "ci", id: "t", delta: -1 };
  expect(() => updateCounter(passed, "r", objection)).toThrow("used for a different report");
  expect(() => updateCounter({ ...passed, revoked: ["CI"] }, "r", objection)).toThrow("revoked");
  const full = { positive: { "b/ci/@east": 1e14 }, negative: {} };
  expect(() => updateCounter(full, "r", { basis: "a", source: "ci" })).toThrow("limit");
});

test("a source is revoked under any spelling, as on a node", () => {
  const heard = updateCounter(emptyCounter(), "r", { basis: "a", source: "CI" });
  expect(counterValue({ ...heard, revoked: ["CI"] })).toBe(0);
  expect(mergeCounters(heard, { ...emptyCounter(), revoked: ["CI", "ci"] }).revoked).toEqual([
    "ci",
  ]);
});
