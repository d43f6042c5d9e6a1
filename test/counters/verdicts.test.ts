// What keeps failed work from shipping when no rule is stated: the floor, verdicts and templates.
import { evictDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { refusal, times } from "../support/http.ts";
import { anyone, clientOf, fetchWith, newTenant } from "../support/worker.ts";

const GATE = { basis: ["build", "tests"] };
const pass = (basis, more?) => ({ basis, verdict: "pass", ...more });
const fail = (basis, more?) => ({ basis, verdict: "fail", ...more });

let tenant;
let owner;
beforeEach(async () => {
  tenant = await newTenant();
  owner = tenant.owner;
  await owner("PUT /api/nodes/n", GATE);
});
afterEach(() => vi.useRealTimers());

const send = async (api, ...reports) => (await api("POST /api/nodes/n/fuse", { reports })).body;
const stateOf = async (api) => (await api("GET /api/nodes/n/state")).body;
const carry = async (from, to) => (await to("POST /api/nodes/n/merge", await stateOf(from))).body;

/** The reply of `/api/fuse`, once a new node has given the same decision. */
async function decided(rules, reports) {
  const request = {
    ...GATE,
    ...rules,
    reports: reports.map((each) => ({ source: "ci", ...each })),
  };
  const { body } = await anyone("POST /api/fuse", request);
  const node = await owner(`POST /api/nodes/${crypto.randomUUID()}/fuse`, request);
  const { decision, waiting_for, score } = body;
  expect(node.body).toMatchObject({ decision, waiting_for, score });
  return body;
}

describe("the floor", () => {
  const surplus = [
    { basis: "build", delta: 3 },
    { basis: "tests", delta: -1 },
  ];

  test.each([
    [surplus, -1],
    [[...times(3, () => ({ basis: "build" })), surplus[1]], -1],
    [[surplus[0], { basis: "tests", delta: 0 }], 0],
  ])("lets no surplus hide a failed dimension: %j", async (reports, net) => {
    expect(await decided({}, reports)).toMatchObject({
      decision: "wait",
      waiting_for: [`a total of 1 on tests (now ${net})`],
    });
  });

  test.each([
    [{ min_per_basis: { tests: -1 } }, "ship"],
    [{ min_per_basis: { build: 2 } }, "wait"],
    [{ threshold: 1 }, "wait"],
    [{ threshold: 0 }, "ship"],
    [{ max_per_basis: 9 }, "ship"],
    [{ max_per_basis: 9, threshold: 2 }, "wait"],
  ])("under %j gives %s", async (rules, decision) => {
    expect((await decided(rules, surplus)).decision).toBe(decision);
  });

  test("stays through a seal, a sleep and a sync", async () => {
    await send(owner, ...surplus);
    await owner("POST /api/nodes/n/seal");
    await evictDurableObject(tenant.object(env.NODES, "n"));
    expect((await owner("GET /api/nodes")).body.nodes[0].decision).toBe("wait");
    expect((await carry(owner, (await newTenant()).owner)).decision).toBe("wait");
  });

  test("is not laid on a node that was sealed without it, unless a replica sealed it with it", async () => {
    await send(owner, ...surplus);
    const [early, third] = [(await newTenant()).owner, (await newTenant()).owner];
    await early("POST /api/nodes/n/merge", { ...(await stateOf(owner)), sealed: true });
    expect(await carry(early, third)).toMatchObject({ sealed: true, decision: "ship" });
    await owner("POST /api/nodes/n/seal");
    expect((await carry(early, owner)).decision).toBe("wait");
    expect((await carry(owner, early)).decision).toBe("wait");
  });
});

describe("a verdict", () => {
  test("that fails blocks however much is in favour, until its own source passes", async () => {
    const [ci, ...others] = await Promise.all(
      ["CI", "a", "b", "c"].map((source) => tenant.grant({ source })),
    );
    await send(ci, fail("tests"));
    for (const key of others) await send(key, pass("build"), pass("tests"));
    await evictDurableObject(tenant.object(env.NODES, "n"));
    expect((await owner("GET /api/nodes/n")).body).toMatchObject({
      decision: "wait",
      waiting_for: ["tests failed (CI)"],
    });
    expect(await send(ci, pass("tests"))).toMatchObject({ decision: "ship", score: 7 });
  });

  test("adds nothing when it is sent again, and each id has its own", async () => {
    const reports = [pass("build"), pass("build"), fail("tests", { id: "mac" }), pass("tests")];
    expect(await decided({}, reports)).toMatchObject({
      score: 1,
      waiting_for: ["tests failed (ci)"],
    });
    const mended = await decided({}, [...reports, pass("tests", { id: "mac" })]);
    expect([mended.decision, mended.score]).toEqual(["ship", 3]);
  });

  test.each([
    [{ max_against: 1 }, []],
    [{ max_against: { build: 1 } }, ["tests failed (c)"]],
    [{ max_against: 0 }, ["tests failed (c)"]],
    [{ threshold: 0 }, ["tests failed (c)"]],
  ])("that fails beside two passes, under %j, leaves %j", async (rules, unmet) => {
    const votes = [pass("tests", { source: "a" }), pass("tests", { source: "b" })];
    const reports = [pass("build"), ...votes, fail("tests", { source: "c" })];
    expect((await decided(rules, reports)).waiting_for).toEqual(unmet);
  });

  test("replaces a report of the same id, and a delta cannot replace it unnoticed", async () => {
    await send(owner, pass("build"), { id: "t", basis: "tests" });
    const objection = { reports: [{ id: "t", basis: "tests", delta: -1 }] };
    const advice = refusal(409, "id_conflict", 'verdict: "pass" or "fail"');
    expect(await owner("POST /api/nodes/n/fuse", objection)).toMatchObject(advice);
    expect((await send(owner, fail("tests", { id: "t" }))).decision).toBe("wait");
    expect((await send(owner, pass("tests", { id: "t" }))).decision).toBe("ship");
    for (const attempt of [1, 2]) {
      objection.reports[0].attempt = attempt;
      expect(await owner("POST /api/nodes/n/fuse", objection)).toMatchObject(advice);
    }
  });

  test("of a run that began earlier never wins, though the later verdict changed nothing", async () => {
    await send(owner, pass("build"), fail("tests"));
    const began = Date.now() + 1_000;
    vi.setSystemTime(began + 1_000);
    await send(owner, fail("tests"));
    expect(await send(owner, pass("tests", { attempt: began }))).toMatchObject({
      decision: "wait",
      ignored: [{ reason: "stale_attempt" }],
    });
  });

  test("replaces one that came from a replica whose clock is ahead", async () => {
    const other = (await newTenant()).owner;
    await carry(owner, other);
    vi.setSystemTime(Date.now() + 3_600_000);
    await send(other, pass("build"), pass("tests"));
    vi.useRealTimers();
    await carry(other, owner);
    await send(owner, fail("tests"));
    expect((await carry(owner, other)).waiting_for).toEqual(["tests failed (owner)"]);
  });

  test("that is retried under its Idempotency-Key does not overturn a later one", async () => {
    const keyed = (key, report, api = owner) =>
      api("POST /api/nodes/n/fuse", { reports: [report] }, { "Idempotency-Key": key });
    await keyed("run-1", pass("tests"));
    await keyed("run-2", fail("tests"));
    const other = (await newTenant()).owner;
    await carry(owner, other);
    for (const api of [owner, other]) {
      expect((await keyed("run-1", pass("tests"), api)).body).toMatchObject({
        score: -1,
        ignored: [{ reason: "duplicate_report" }],
      });
    }
  });

  test("that the client sends again by itself does not either", async () => {
    const fetch = vi.fn(fetchWith(env)).mockImplementationOnce(async (url, init) => {
      await fetchWith(env)(url, init);
      await send(owner, fail("tests"));
      throw new Error("The reply was lost");
    });
    const reply = await clientOf(tenant.key, { fetch }).fuseNode({
      node: "n",
      reports: [pass("tests")],
    });
    expect([reply.score, fetch.mock.calls.length]).toEqual([-1, 2]);
  });

  test("that claims a time in the future does not silence the runs after it", async () => {
    await send(owner, pass("build"), pass("tests", { attempt: Date.now() * 1_000 }));
    expect((await send(owner, fail("tests", { attempt: Date.now() }))).decision).toBe("wait");
  });

  test("that stands may be sent again after the seal, and no other", async () => {
    await send(owner, pass("tests"));
    await owner("POST /api/nodes/n/seal");
    const again = (report) => owner("POST /api/nodes/n/fuse", { reports: [report] });
    expect((await again(pass("tests"))).status).toBe(200);
    expect(await again(fail("tests"))).toMatchObject(refusal(409, "sealed"));
  });

  test.each([
    { verdict: "failed" },
    { verdict: false },
    { Verdict: "fail" },
    pass("tests", { delta: -1 }),
  ])("is not guessed from %j", async (fields) => {
    const { ignored } = await decided({}, [{ basis: "tests", ...fields }]);
    expect(ignored).toMatchObject([{ reason: "invalid_delta" }]);
  });
});

test('"*" gives a rule to the dimensions that its map does not name, also those added later', async () => {
  const max_against = { "*": 0, lint: 3 };
  await owner("PUT /api/nodes/n", { basis: ["lint"], max_against });
  await owner("PUT /api/nodes/n", { basis: ["lint", "tests"], max_against });
  const reports = ["lint", "tests"].flatMap((basis) => [5, -1].map((delta) => ({ basis, delta })));
  const restated = { max_against: { LINT: 3, tests: 0 }, reports };
  expect((await owner("POST /api/nodes/n/fuse", restated)).body.waiting_for).toEqual([
    "no objection on tests (now 1, from owner)",
  ]);
});

describe("a node that is declared under a template", () => {
  const TEMPLATE = { basis: ["build", "tests"], max_against: 0, min_sources: { tests: 2 } };
  const declare = async (rules) => (await owner("PUT /api/nodes/r-1", rules)).body;
  beforeEach(() => owner("PUT /api/nodes/r-*", TEMPLATE));

  test("starts from its rules, the second time too", async () => {
    for (const created of [true, false]) {
      expect(await declare({ basis: ["Tests", "docs", "lint"] })).toMatchObject({
        created,
        threshold: 3,
        max_against: 0,
        min_sources: { Tests: 2 },
      });
    }
  });

  test("by a first report does so too", async () => {
    const { body } = await owner("POST /api/nodes/r-1/fuse", { basis: ["build"] });
    expect([body.max_against, body.min_sources]).toEqual([0, undefined]);
  });

  test("keeps them on each dimension that it does not name, and stays a gate with a quota", async () => {
    expect(await declare({ ...GATE, max_against: { build: 2 }, max_per_basis: 5 })).toMatchObject({
      threshold: 2,
      max_against: { "*": 0, build: 2 },
    });
  });

  test("does not fall back on them unasked, with replace: false", async () => {
    await declare({ ...GATE, min_sources: 3 });
    expect((await declare({ ...GATE, replace: false })).detail).toContain("min_sources 3");
    expect((await declare({ ...GATE, min_sources: 3, replace: false })).max_against).toBe(0);
  });

  test("has only its own with replace", async () => {
    expect((await declare({ ...GATE, replace: true })).max_against).toBeUndefined();
  });
});

test.each([
  [{ max_per_basis: 100 }, {}, "max_per_basis 100"],
  [{ max_per_basis: 100 }, { max_per_basis: { build: 5 } }, "max_per_basis 100"],
  [{ threshold: 9, min_sources: 2 }, {}, "threshold 9, min_sources 2"],
  [{ threshold: 0 }, {}, "threshold 0"],
  [{}, { max_per_basis: 5 }, "threshold 2"],
  [{ max_per_basis: 100 }, { max_per_basis: 200 }, undefined],
  [{}, {}, undefined],
])(
  "with replace: false, %j and then %j with one more dimension would lose: %s",
  async (first, then, lost) => {
    await owner("PUT /api/nodes/n", { ...GATE, ...first });
    const next = { basis: [...GATE.basis, "docs"], ...then, replace: false };
    expect(await owner("PUT /api/nodes/n", next)).toMatchObject(
      lost ? refusal(409, "definition_mismatch", lost) : { status: 200 },
    );
    expect((await owner("GET /api/nodes/n")).body.basis).toHaveLength(lost ? 2 : 3);
  },
);
