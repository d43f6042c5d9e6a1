// A tenant and its members, when calls fail, race or wait.
import { runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Tenant } from "../../durable/base/tenant/tenant.ts";
import { FusionNode } from "../../durable/counters/node.ts";
import { refusal, times } from "../support/http.ts";
import { admin, newTenant } from "../support/worker.ts";

let tenant;
let owner;
const report = (node) => owner(`POST /api/nodes/${node}/fuse`, { reports: [{ basis: "a" }] });
const tenantObject = () => env.TENANTS.getByName(tenant.key.split("_")[1]);

beforeEach(async () => {
  tenant = await newTenant();
  owner = tenant.owner;
  await owner("PUT /api/nodes/*", { basis: ["a"] });
  await report("n");
  vi.spyOn(console, "error").mockImplementation(() => {});
});
afterEach(() => vi.restoreAllMocks());

/** Comes between every node and its callers. `handle` gets the method, the real call and the address. */
function intercept(handle) {
  const getByName = env.NODES.getByName.bind(env.NODES);
  vi.spyOn(env.NODES, "getByName").mockImplementation((address) => ({
    callInRelease(release, method, args) {
      const send = (as = release) => getByName(address).callInRelease(as, method, args);
      return handle(method, send, address);
    },
  }));
}

describe.each([
  ["a full disk", new Error("database or disk is full: SQLITE_FULL")],
  ["no file descriptors", new Error("internal error; reference = ugqrven5qdvl8hqs3vi1pdd1")],
  ["a passing fault", Object.assign(new Error("Reset"), { retryable: true })],
])("%s", (_, error) => {
  const backUp = () => admin(`GET /api/tenants/${tenant.name}/backup`);

  test("is 503 and no damage, in a write, a list and a backup", async () => {
    intercept(() => Promise.reject(error));
    const declared = owner("PUT /api/nodes/n", { basis: ["a"] });
    for (const answer of await Promise.all([
      report("n"),
      owner("GET /api/nodes"),
      backUp(),
      declared,
    ]))
      expect(answer).toMatchObject(refusal(503, "unavailable"));
  });

  test("that ends after two calls costs a list and a backup nothing", async () => {
    let calls = 0;
    intercept((_, send) => (++calls % 3 === 0 ? send() : Promise.reject(error)));
    const { nodes, damaged } = (await owner("GET /api/nodes")).body;
    expect([nodes, damaged]).toMatchObject([[{ node: "n", score: 1 }], undefined]);
    expect((await backUp()).body.records.map(({ type }) => type)).toContain("node");
  });
});

test("an object of another release is not asked, and the caller gets 503", async () => {
  intercept((_, send) => send("0.0.1"));
  expect(await report("n")).toMatchObject(refusal(503, "unavailable", "upgraded"));
  vi.restoreAllMocks();
  expect((await owner("GET /api/nodes/n")).body.score).toBe(1);
});

test("a new REPLICA_EPOCH voids the summaries, once", async () => {
  await owner("GET /api/nodes");
  const asked = vi.spyOn(FusionNode.prototype, "summary");
  await owner("GET /api/nodes");
  expect(asked).toHaveBeenCalledTimes(0);
  const setEpoch = (REPLICA_EPOCH) =>
    runInDurableObject(
      tenantObject(),
      (object) => void Object.assign(object.env, { REPLICA_EPOCH }),
    );
  await setEpoch("rolledback");
  onTestFinished(() => setEpoch(undefined));
  for (const _ of ["first", "again"]) await owner("GET /api/nodes");
  expect(asked).toHaveBeenCalledTimes(1);
});

test("a tenant with 1,100 members is erased in steps that each stay under 1,000 calls", async () => {
  await runInDurableObject(tenantObject(), (object) => {
    for (let at = 0; at < 1_099; at++) object.expect("node", `a-${at}`, false);
  });
  let erased = 0;
  // Only one of them is really woken, which is all that the test needs.
  intercept(async (_, send, address) => {
    erased++;
    return address.endsWith(":n") ? send() : { value: undefined };
  });
  const alarm = vi.spyOn(Tenant.prototype, "alarm").mockImplementation(function () {
    return this.ctx.storage.setAlarm(Date.now() + 60_000);
  });
  expect((await admin(`DELETE /api/tenants/${tenant.name}`)).status).toBe(200);
  expect((await owner("GET /api/nodes")).status).toBe(401);
  expect((await admin("POST /api/tenants", { tenant: tenant.name })).status).toBe(201);
  expect(erased).toBeLessThan(1_000);

  alarm.mockRestore();
  await runDurableObjectAlarm(tenantObject());
  const left = () => runInDurableObject(tenantObject(), (_, { storage }) => [...storage.kv.list()]);
  await expect.poll(left, { timeout: 100_000 }).toEqual([]);
  expect(erased).toBe(1_100);
  vi.restoreAllMocks();
  expect(await tenant.object(env.NODES, "n").hasData()).toBe(false);
});

test("a first write that races a DELETE of its name is counted", async () => {
  for (const name of times(10, (at) => `raced-${at}`)) {
    const [reported, declared, remembered] = await Promise.all([
      report(name),
      owner(`PUT /api/nodes/${name}`, { basis: ["a"] }),
      owner(`POST /api/spaces/${name}/memories`, { unit: "The shed is green" }),
      ...times(4, async (at) => {
        await scheduler.wait(at);
        await Promise.all([
          owner(`DELETE /api/nodes/${name}`),
          owner(`DELETE /api/spaces/${name}`),
        ]);
      }),
    ]);
    expect(reported).toMatchObject({ status: 200, body: { score: 1 } });
    expect(declared.body.basis).toEqual(["a"]);
    expect(remembered.body.memory.unit).toBe("The shed is green");
  }
});

test("readers who wait for a node that has yet to be made cause no calls, and hear of it", async () => {
  const waiting = vi.spyOn(Tenant.prototype, "waitFor");
  const readers = times(50, () => owner("GET /api/nodes/later?wait=60"));
  await expect.poll(() => waiting.mock.calls.length, { timeout: 30_000 }).toBe(50);
  const calls = vi.spyOn(Tenant.prototype, "callInRelease");
  await scheduler.wait(1_100);
  expect(calls).toHaveBeenCalledTimes(0);
  await report("later");
  for (const { body } of await Promise.all(readers)) expect(body.decision).toBe("ship");
});
