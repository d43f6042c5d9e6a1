// Exact names, and what a limited key reaches. Older names are in `test/e2e/stored.test.ts`.
import { env } from "cloudflare:workers";
import { describe, expect, test } from "vitest";
import { sync } from "../../src/client/index.ts";
import { MCP_HEADERS, refusal } from "../support/http.ts";
import { admin, as, clientOf, newTenant } from "../support/worker.ts";

const METER = { basis: ["calls"], threshold: 0, max_per_basis: 100 };
const use = (api, node, delta = 1) =>
  api(`POST /api/nodes/${node}/fuse`, { reports: [{ basis: "CALLS", delta }] });
const remember = (api, space, unit = "The shed is green") =>
  api(`POST /api/spaces/${space}/memories`, { unit });
const unitsIn = async (api, space) =>
  (await api(`GET /api/spaces/${space}/memories`)).body.memories.map(({ unit }) => unit);
const scoresOf = async (api, query = "") =>
  (await api(`GET /api/nodes${query}`)).body.nodes.map(({ node, score }) => [node, score]);

async function twoCustomers() {
  const tenant = await newTenant();
  await tenant.owner("PUT /api/nodes/u-*", METER);
  await use(tenant.owner, "u-cus_Ab3X", 3);
  await use(tenant.owner, "u-cus_aB3x", 5);
  await remember(tenant.owner, "user-aB3x", "The shed is green");
  await remember(tenant.owner, "user-Ab3X", "The door is red");
  return tenant;
}
const SCORES = [
  ["u-cus_Ab3X", 3],
  ["u-cus_aB3x", 5],
];

async function backupOf(tenant) {
  const records = [];
  for await (const page of clientOf(env.ADMIN_TOKEN).pages("backUpTenant", { tenant }))
    records.push(...page.records);
  return () => clientOf(env.ADMIN_TOKEN).restoreTenant({ tenant, backup: "monday", records });
}

describe("names that differ in case", () => {
  test("are two nodes, also in pages, under a prefix and after one is deleted", async () => {
    const { owner } = await twoCustomers();
    expect(await scoresOf(owner)).toEqual(SCORES);
    const { cursor } = (await owner("GET /api/nodes?prefix=u-c&limit=1")).body;
    expect(await scoresOf(owner, `?cursor=${cursor}`)).toEqual([SCORES[1]]);
    expect(await scoresOf(owner, "?prefix=u-cus_A")).toEqual([SCORES[0]]);
    await use(owner, "u-cus_aB3x");
    await owner("DELETE /api/nodes/u-cus_Ab3X");
    expect(await scoresOf(owner)).toEqual([["u-cus_aB3x", 6]]);
  });

  test("are two spaces, and deleting one leaves the other", async () => {
    const { owner } = await twoCustomers();
    expect(await unitsIn(owner, "user-aB3x")).toEqual(["The shed is green"]);
    await owner("DELETE /api/spaces/user-aB3x");
    expect(await unitsIn(owner, "user-Ab3X")).toEqual(["The door is red"]);
  });

  test("are two tenants", async () => {
    const [one, other] = [await newTenant("org_aB"), await newTenant("org_Ab")];
    await remember(other.owner, "default");
    expect(await unitsIn(one.owner, "default")).toEqual([]);
    const astray = as(one.key, { "X-Memory-Tenant": "org_Ab" });
    expect(await astray("GET /api/whoami")).toMatchObject(refusal(403, "forbidden"));
    expect((await admin("DELETE /api/tenants/org_ab")).status).toBe(404);
    await admin("DELETE /api/tenants/org_aB");
    expect(await unitsIn(other.owner, "default")).toEqual(["The shed is green"]);
  });

  test("have their own templates", async () => {
    const { owner } = await newTenant();
    await owner("PUT /api/nodes/u-aB-*", METER);
    await owner("PUT /api/nodes/u-Ab-*", { ...METER, max_per_basis: 7 });
    expect((await use(owner, "u-aB-1")).body.remaining).toEqual({ calls: 99 });
    expect((await use(owner, "u-Ab-1")).body.remaining).toEqual({ calls: 6 });
    expect((await use(owner, "u-ab-1")).status).toBe(404);
  });

  test("have their own webhooks", async () => {
    const { owner, key } = await newTenant();
    const made = await owner("POST /api/webhooks", {
      url: "http://127.0.0.1:9/unused",
      nodes: ["u-aB-*"],
    });
    const tenant = env.TENANTS.getByName(key.split("_")[1]);
    const waitingAfter = async (node) => {
      await tenant.acceptMessages([{ id: "msg_1", node, body: "{}", at: "9999", heardBy: [] }]);
      return (await owner("GET /api/webhooks")).body.webhooks[0].waiting;
    };
    expect([await waitingAfter("u-Ab-1"), await waitingAfter("u-aB-1")]).toEqual([0, 1]);
    await owner(`DELETE /api/webhooks/${made.body.id}`);
  });

  test("are not mixed up by a body or a state that names the other", async () => {
    const { owner } = await twoCustomers();
    const state = (await owner("GET /api/nodes/u-cus_Ab3X/state")).body;
    for (const [route, body] of [
      ["fuse", { node: "u-cus_Ab3X" }],
      ["merge", state],
    ]) {
      const answer = await owner(`POST /api/nodes/u-cus_aB3x/${route}`, body);
      expect(answer).toMatchObject(refusal(409, "wrong_node"));
    }
  });

  test("stay apart through a sync, and through a backup", async () => {
    const [ours, theirs] = [await twoCustomers(), await newTenant()];
    for (const _ of ["first", "again"])
      expect((await sync(ours.client, theirs.client)).failed).toEqual([]);
    expect(await scoresOf(theirs.owner)).toEqual(SCORES);

    const restore = await backupOf(ours.name);
    await admin(`DELETE /api/tenants/${ours.name}`);
    await restore();
    expect(await scoresOf(ours.owner)).toEqual(SCORES);
    expect(await unitsIn(ours.owner, "user-Ab3X")).toEqual(["The door is red"]);
    expect((await use(ours.owner, "u-cus_ab3x")).body.score).toBe(1);
  });
});

test("a name is the same in either Unicode form", async () => {
  const { owner } = await twoCustomers();
  await use(owner, "u-e\u0301");
  expect((await use(owner, "u-\u00e9")).body.score).toBe(2);
});

describe("a limited key", () => {
  test("does not reach a name in another case", async () => {
    const { grant, owner } = await twoCustomers();
    await use(owner, "u-cus_Ab3X-2026");
    const key = await grant({ source: "app", nodes: ["u-cus_aB3x-*"], spaces: ["user-aB3x"] });
    for (const route of ["nodes/u-cus_Ab3X-2026", "spaces/user-Ab3X/memories"])
      expect(await key(`GET /api/${route}`)).toMatchObject(refusal(403, "forbidden"));
    expect(await scoresOf(key)).toEqual([]);
    expect((await key("GET /api/spaces")).body.spaces).toMatchObject([{ space: "user-aB3x" }]);
  });

  test.each([
    [{ nodes: ["u-*"] }, { nodes: true, spaces: false }],
    [{ spaces: ["user-*"] }, { nodes: false, spaces: true }],
    [{ stores: ["notes"] }, { nodes: false, spaces: true }],
    [
      { spaces: ["user-*"], basis: ["calls"] },
      { nodes: false, spaces: true },
    ],
    [
      { nodes: ["u-*"], spaces: ["*"] },
      { nodes: true, spaces: true },
    ],
    [{ spaces: [] }, { nodes: true, spaces: false }],
  ])("with %j reaches %j", async (limits, reaches) => {
    const key = await (await twoCustomers()).grant({ source: "app", ...limits });
    const me = (await key("GET /api/whoami")).body;
    const list = { jsonrpc: "2.0", id: 1, method: "tools/list" };
    const tools = (await key("POST /mcp", list, MCP_HEADERS)).body;
    for (const [kind, answer, tool] of [
      ["nodes", await use(key, "u-cus_aB3x"), "decision"],
      ["spaces", await key("GET /api/spaces/user-aB3x/memories"), "recall"],
    ]) {
      expect(answer.status).toBe(reaches[kind] ? 200 : 403);
      expect((await key(`GET /api/${kind}`)).body[kind]).toHaveLength(reaches[kind] ? 2 : 0);
      expect(me[kind]?.length !== 0).toBe(reaches[kind]);
      expect(tools.includes(`"name":"${tool}"`)).toBe(reaches[kind]);
    }
  });
});

test("a key that was revoked after a backup stays revoked through each delete and restore", async () => {
  const { name, owner, grant } = await newTenant();
  const keys = [await grant({ source: "first" }), await grant({ source: "second" })];
  const restore = await backupOf(name);
  for (const [at, { id }] of keys.entries()) {
    await owner(`DELETE /api/keys/${id}`);
    await admin(`DELETE /api/tenants/${name}`);
    await restore();
    const statuses = await Promise.all(
      keys.map(async (key) => (await key("GET /api/nodes")).status),
    );
    expect(statuses).toEqual([401, at === 0 ? 200 : 401]);
  }
  expect((await owner("GET /api/keys")).body.keys).toMatchObject([{ source: "owner" }]);
});
