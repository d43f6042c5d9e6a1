// 200 means that a request was counted. Anything else says so in its status, and counts nothing.
import { evictDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { ReportsRefusedError } from "../../src/client/index.ts";
import { refusal, times } from "../support/http.ts";
import { anyone, clientOf, fetchWith, newTenant } from "../support/worker.ts";

const GATE = { basis: ["build", "tests"] };
const METER = { basis: ["calls"], threshold: 0, max_per_basis: 100 };

let tenant;
let owner;
beforeEach(async () => {
  tenant = await newTenant();
  owner = tenant.owner;
  await owner("PUT /api/nodes/gate", GATE);
  await owner("PUT /api/nodes/meter", METER);
});
afterEach(() => vi.useRealTimers());

const calls = (delta, more?) => ({ basis: "calls", delta, ...more });
const toGate = (api, ...reports) => api("POST /api/nodes/gate/fuse", { reports });
const toMeter = (api, ...reports) => api("POST /api/nodes/meter/fuse", { reports });
const read = async (node, api = owner) => (await api(`GET /api/nodes/${node}`)).body;
const logOf = async (node) => (await owner(`GET /api/nodes/${node}/log`)).body.entries;
const reasons = ({ body }) => body.ignored.map((report) => report.reason);

describe("a gate", () => {
  test.each([
    { status: "failed" },
    { passed: false },
    { score: -1 },
    { delta: null },
    { verdict: null },
    { op: "inc", quantity: 1500 },
    { text: "3 of 12 failed" },
  ])("does not take %j for a pass, stateless either", async (fields) => {
    const reports = [{ basis: "build" }, { basis: "tests", ...fields }];
    const ignored = [{ reason: "invalid_delta", detail: expect.stringMatching(/verdict.*delta/) }];
    expect(await toGate(owner, ...reports)).toMatchObject({
      status: 400,
      body: { error: "bad_request", score: 0, accepted: [], ignored },
    });
    expect(await anyone("POST /api/fuse", { ...GATE, max_against: 0, reports })).toMatchObject({
      status: 200,
      body: { decision: "wait", ignored },
    });
  });

  test("takes a bare report for +1, and passes over noise and repeats", async () => {
    const bare = { id: 1, basis: "build", link: "https://ci.test/1", text: "" };
    const noise = [{ text: "Alice" }, { delta: 1 }, { basis: "stars" }, { ...bare, node: "Gate" }];
    const answer = await toGate(owner, bare, bare, ...noise);
    expect([answer.status, answer.body.score, answer.body.ignored.length]).toEqual([200, 1, 5]);
  });

  test.each([
    [{ delta: -0.9 }, 400, "invalid_delta"],
    [{ delta: -1, id: {} }, 400, "malformed_report"],
    [{ verdict: "fail", event_id: "e" }, 400, "malformed_report"],
    [{ verdict: "fail", basis: undefined, Basis: "tests" }, 400, "malformed_report"],
    [{ delta: -1, source: "qa" }, 403, "wrong_source"],
    [{ delta: -1, basis: "build" }, 403, "forbidden_basis"],
  ])("refuses the objection %j with %i", async (fields, status, reason) => {
    const ci = await tenant.grant({ source: "ci", basis: ["tests"] });
    const answer = await toGate(ci, { basis: "tests" }, { basis: "tests", ...fields });
    expect([answer.status, ...reasons(answer)]).toEqual([status, reason]);
    expect((await read("gate")).score).toBe(0);
    expect(await logOf("gate")).toMatchObject([{ reports: [], ignored: [{ reason }] }]);
  });

  test("refuses a verdict that stands beside the reports", async () => {
    const request = { verdict: "fail", reports: [{ basis: "tests" }] };
    expect(await owner("POST /api/nodes/gate/fuse", request)).toMatchObject(
      refusal(400, "bad_request", "verdict"),
    );
  });

  test("refuses a revoked source", async () => {
    await owner("POST /api/nodes/gate/revocations", { source: "owner" });
    expect(await toGate(owner, { basis: "tests" })).toMatchObject(refusal(403, "forbidden"));
  });

  test("logs the fields that it does not read, within the limit on text", async () => {
    const url = "https://ci.test/run/7";
    await toGate(
      owner,
      { basis: "tests", delta: -1, text: "2 fail", evidence: { failed: ["a", "b"] }, url },
      { basis: "build", verdict: "pass", evidence: "x".repeat(9_000) },
    );
    const [first, second] = (await logOf("gate"))[0].reports;
    expect(first).toMatchObject({ text: '2 fail\nevidence: {"failed":["a","b"]}', link: url });
    expect([second.verdict, second.text.length]).toEqual(["pass", 500]);
  });
});

describe("a counter", () => {
  test("answers 429 past its quota, and the client throws that without a retry", async () => {
    expect(await toMeter(owner, calls(101))).toMatchObject({
      status: 429,
      body: { error: "over_limit", remaining: { calls: 100 }, ignored: [{ reason: "over_limit" }] },
    });
    const fetch = vi.fn(fetchWith(env));
    const request = { node: "meter", reports: [calls(101, { id: "a" })] };
    const error = await clientOf(tenant.key, { fetch })
      .fuseNode(request)
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ReportsRefusedError);
    expect(error).toMatchObject({ code: "over_limit", status: 429, reply: { score: 0 } });
    expect([fetch.mock.calls.length, await logOf("meter")]).toEqual([1, []]);
  });

  test.each([
    [calls(0.25), "smaller units"],
    [{ basis: "calls.", delta: 1 }, "not in the basis"],
    [{ delta: 1 }, "no basis"],
    [{ text: "4 calls" }, "no basis"],
    [calls(1, { node: "other" }), 'for the node "other"'],
    [calls(5, { event_id: "z1" }), "must be written id"],
    [calls(5, { idempotency_key: "z1" }), "must be written id"],
    [calls(5, { transactionId: "z1" }), "must be written id"],
    [calls(5, { ID: "z1" }), "must be written id"],
    [{ basis: "calls", op: "dec", quantity: 15 }, "quantity"],
    [calls(1e12 + 1), "1,000,000,000,000"],
  ])("counts nothing of a batch that holds %j", async (report, advice) => {
    expect(await toMeter(owner, calls(2), report)).toMatchObject(
      refusal(400, "bad_request", advice),
    );
    expect((await read("meter")).score).toBe(0);
  });

  test("takes other ids beside its own, but none for the whole request", async () => {
    const tagged = [calls(1, { id: "a", event_id: "z" }), calls(1, { customer_id: "c" })];
    expect((await toMeter(owner, ...tagged)).body.score).toBe(2);
    for (const field of ["id", "idempotency_key"]) {
      const answer = await owner("POST /api/nodes/meter/fuse", {
        [field]: "b",
        reports: [calls(1)],
      });
      expect(answer).toMatchObject(refusal(400, "bad_request", "Idempotency-Key"));
    }
  });

  test("counts bytes by the billion, and never rounds a total", async () => {
    await owner("PUT /api/nodes/meter", { basis: ["calls"], threshold: 0 });
    expect((await toMeter(owner, calls(2_500_000_000), calls(1e12))).body.score).toBe(1.0025e12);
    const large = times(10_000, (id) => calls(999_999_999_999, { id }));
    const undone = large.map(({ id }) => calls(0, { id, attempt: 2 }));
    expect((await toMeter(owner, ...large, ...undone)).status).toBe(413);
  });

  test("adds no correction to the report that it was meant to replace", async () => {
    const [app, billing] = [
      await tenant.grant({ source: "App" }),
      await tenant.grant({ source: "b" }),
    ];
    await toMeter(app, calls(90, { id: "e" }));
    const correction = calls(10, { id: "e", attempt: 2 });
    for (const api of [owner, billing]) {
      expect(await toMeter(api, correction)).toMatchObject(refusal(409, "id_conflict", '"App"'));
    }
    expect((await toMeter(owner, { ...correction, source: "app" })).body.score).toBe(10);
    expect((await toMeter(owner, calls(1, { id: "new", attempt: 2 }))).body.score).toBe(11);
  });

  test("does not call an attempt that was replaced a repeat", async () => {
    await toMeter(owner, calls(50, { id: "r" }));
    await toMeter(owner, calls(0, { id: "r", attempt: 2 }), calls(100));
    expect(reasons(await toMeter(owner, calls(50, { id: "r" })))).toEqual(["stale_attempt"]);
    expect(await logOf("meter")).toHaveLength(2);
  });

  test("tells of its quota when that is used up, whatever was refused before", async () => {
    for (const delta of [5_000, 100]) await toMeter(owner, calls(delta));
    expect(await logOf("meter")).toMatchObject([
      { reports: [{ delta: 100 }], limit_reached: ["calls"] },
    ]);
  });

  test.each([
    [calls(0.5), 400, "reports[20000]"],
    [calls(1, { source: "other" }), 403, "speaks only as app"],
  ])("gets no part of a large batch whose last report is %j", async (last, status, said) => {
    const app = clientOf((await tenant.grant({ source: "app" })).key);
    const reports = [...times(20_000, () => calls(0)), last];
    await expect(app.fuseNode({ node: "meter", reports })).rejects.toMatchObject({
      status,
      message: expect.stringContaining(said),
    });
    expect(await logOf("meter")).toEqual([]);
  });
});

describe("an Idempotency-Key", () => {
  const keyed = (api, key, ...reports) =>
    api("POST /api/nodes/meter/fuse", { reports }, { "Idempotency-Key": key });

  test.each([
    [[calls(3), calls(2)]],
    [[calls(1), calls(2), calls(9)]],
    [[calls(1)]],
    [[calls(9, { id: "own" })]],
  ])("that comes again with %j gets 422", async (reports) => {
    await keyed(owner, "k1", calls(1), calls(2));
    await evictDurableObject(tenant.object(env.NODES, "meter"));
    expect(await keyed(owner, "k1", ...reports)).toMatchObject(refusal(422, "id_conflict"));
    expect((await read("meter")).score).toBe(3);
  });

  test("is known on a replica that has only merged its reports", async () => {
    const other = await newTenant();
    await keyed(owner, "k1", calls(1));
    await other.owner("POST /api/nodes/meter/merge", await read("meter/state"));
    for (const reports of [[calls(2)], [calls(1), calls(9)], [calls(1, { id: "own" })]]) {
      const sending = other.client.fuseNode({ node: "meter", reports }, { idempotencyKey: "k1" });
      await expect(sending).rejects.toMatchObject({ code: "id_conflict", status: 422 });
    }
  });

  test("is one key with or without quotes, in any order of fields, and a refusal leaves it free", async () => {
    expect((await keyed(owner, "k1", calls(101))).status).toBe(429);
    await keyed(owner, "k1", { basis: "calls", delta: 5 });
    const again = await keyed(owner, '"k1"', { delta: 5, basis: "calls" });
    expect([again.status, again.body.score]).toEqual([200, 5]);
  });
});

describe("a batch in parts", () => {
  const part = (api, more, ...reports) =>
    api("POST /api/nodes/gate/fuse", { reports, in_parts: { id: "x", more } });
  const build = { basis: "build" };
  const isHeld = async () => (await read("gate")).catching_up === true;

  test("holds the node only by a part that counted something", async () => {
    const [agent, revoked] = [
      await tenant.grant({ source: "a" }),
      await tenant.grant({ source: "r" }),
    ];
    await owner("POST /api/nodes/gate/revocations", { source: "r" });
    await part(agent, true);
    await part(agent, true, { basis: "stars" });
    await part(revoked, true, build);
    expect(await isHeld()).toBe(false);
    await owner("POST /api/nodes/gate/seal");
    await part(agent, true, build);
    expect(await isHeld()).toBe(false);
  });

  test("is named in the log, and ends only by its own key's last part, if that counts", async () => {
    const [agent, other] = [
      await tenant.grant({ source: "a" }),
      await tenant.grant({ source: "a" }),
    ];
    await part(agent, true, build);
    expect(await logOf("gate")).toMatchObject([{ source: "a", in_parts: "x" }]);
    await part(other, false);
    await part(agent, false, { basis: "tests", delta: -0.5 });
    expect(await isHeld()).toBe(true);
    await part(agent, false);
    expect(await isHeld()).toBe(false);
  });

  test("holds it for five minutes at most, under whatever ids, and again after a pause", async () => {
    const start = Date.now();
    const held = [];
    for (const seconds of [...times(24, (at) => at * 15), 420]) {
      vi.setSystemTime(start + seconds * 1000);
      await evictDurableObject(tenant.object(env.NODES, "gate"));
      await owner("POST /api/nodes/gate/fuse", {
        reports: [build],
        in_parts: { id: `b${seconds}`, more: true },
      });
      if (await isHeld()) held.push(seconds);
    }
    expect(held.slice(-2)).toEqual([285, 420]);
  });
});
