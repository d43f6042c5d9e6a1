import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { caller, refusal, times } from "../support/http.ts";
import { LONG } from "../support/long.ts";
import { receiver } from "../support/receiver.ts";
import { cleanUp, scratch, serve, until, withOpenFiles } from "../support/serve.ts";

const flags = ["--local-webhooks"];
afterEach(cleanUp);

const verdict = ({ client }, attempt, delta, node = "n") =>
  client.fuseNode({
    node,
    basis: ["tests"],
    reports: [{ id: "suite", basis: "tests", attempt, delta }],
  });
const failures = async ({ client }) =>
  (await client.listWebhooks()).webhooks.map((each) => each.last_failure);

test("a receiver that was down hears every change in order, although the server was killed in between", async () => {
  let server = await serve({ flags });
  const hook = await receiver(() => undefined);
  hook.secret = (await server.cli(["webhooks", "create", hook.url, "--owner"])).stdout.trim();
  for (const [attempt, delta] of [1, -1, 1].entries()) await verdict(server, attempt + 1, delta);
  await until(async () => (await failures(server))[0]);
  expect((await server.cli(["webhooks", "list", "--owner"])).stdout).toMatch(
    /last failed .* for n: /,
  );
  await server.kill();

  hook.answer = () => 200;
  server = await serve({ data: server.data, flags });
  await until(() => hook.heard.length >= 3);
  expect(hook.types()).toEqual(["node.shipped", "node.waiting", "node.shipped"]);
  expect(hook.heard[0]).toMatchObject({
    timestamp: expect.stringMatching(/Z$/),
    data: { node: "n", decision: "ship", pn_counter: { value: 1 } },
  });
  expect(new Set(hook.requests.map(({ id }) => id)).size, "a retry keeps its id").toBe(3);
  expect(JSON.stringify(await server.client.listWebhooks())).not.toContain(hook.secret);
});

test("a receiver that hangs holds up no report, and a message cut off by a kill comes again", async () => {
  let server = await serve({ flags });
  const hook = await (await receiver(() => new Promise(() => {}))).subscribe(server);
  await verdict(server, 1, 1);
  await until(() => hook.requests.length === 1);
  expect((await verdict(server, 2, -1)).decision).toBe("wait");
  expect([await failures(server), hook.requests.length]).toEqual([[null], 1]);
  await server.kill();
  hook.answer = () => 200;
  server = await serve({ data: server.data, flags });
  await until(() => hook.heard.length === 2);
  expect(hook.types()).toEqual(["node.shipped", "node.waiting"]);
});

test("a receiver that answers 410 is left alone, until its webhook is enabled", LONG, async () => {
  const server = await serve({ flags });
  const gone = await (await receiver(() => 410)).subscribe(server);
  const other = await (await receiver()).subscribe(server);
  const listed = async () => (await server.cli(["webhooks", "list", "--owner"])).stdout;
  await verdict(server, 1, 1);
  await until(async () => (await failures(server))[0]);
  await verdict(server, 2, -1);
  await verdict(server, 1, 1, "deleted");
  await until(() => other.heard.length === 3);
  await server.client.deleteNode({ node: "deleted" });
  expect(await listed()).toMatch(
    new RegExp(`off +2 messages waiting.*answered 410.*webhooks enable ${gone.id}`),
  );
  expect(gone.requests).toHaveLength(1);

  gone.answer = () => 204;
  expect((await server.cli(["webhooks", "enable", gone.id, "--owner"])).status).toBe(0);
  await until(() => gone.heard.length === 2);
  expect(gone.types()).toEqual(["node.shipped", "node.waiting"]);
  expect(await listed()).toMatch(/recovered +It recovered at/);
  expect(await server.owner("POST /api/webhooks/wh_0/enable")).toMatchObject(
    refusal(404, "not_found"),
  );
});

test("Retry-After holds back every node's messages, and a backup keeps them", LONG, async () => {
  const [server, restored] = await Promise.all([serve({ flags }), serve({ flags })]);
  const busy = await (await receiver(() => 429)).subscribe(server);
  const other = await (await receiver()).subscribe(server);
  busy.headers = { "Retry-After": "3600" };
  await verdict(server, 1, 1);
  await until(async () => (await failures(server))[0]);
  await verdict(server, 2, -1);
  await verdict(server, 1, 1, "later");
  await until(() => other.heard.length === 3);
  const [paused] = (await server.client.listWebhooks()).webhooks;
  expect(Date.parse(paused.paused_until) - Date.parse(paused.last_failure.at)).toBe(3_600_000);

  const file = join(scratch(), "backup.jsonl");
  await server.cli(["backup", file]);
  expect((await restored.cli(["restore", file])).status).toBe(0);
  expect((await restored.client.listWebhooks()).webhooks[0]).toEqual({ ...paused, waiting: 3 });
  expect(busy.requests).toHaveLength(1);
  busy.answer = () => 204;
  await restored.client.enableWebhook({ id: busy.id });
  await until(() => busy.heard.length === 3);
  expect(busy.heard.filter(({ data }) => data.node === "n")).toEqual(other.heard.slice(0, 2));
  expect(new Set(busy.requests.map(({ id }) => id))).toEqual(
    new Set(other.requests.map(({ id }) => id)),
  );
});

test.skipIf(process.platform === "win32")(
  "700 nodes that each owe a message deliver it after a start with 1,024 open files",
  LONG,
  async () => {
    const first = await serve({ flags });
    const hook = await (await receiver(() => new Promise(() => {}))).subscribe(first);
    for (let made = 0; made < 700; made += 20) {
      await Promise.all(times(20, (at) => verdict(first, 1, 1, `n${made + at}`)));
    }
    await first.kill();
    hook.answer = () => 204;
    await serve({ data: first.data, flags, command: withOpenFiles(1_024) });
    await until(() => new Set(hook.heard.map(({ data }) => data.node)).size === 700);
  },
);

test("each webhook hears its own nodes from when it was made, whatever another does", async () => {
  const server = await serve({ flags });
  const moved = await (await receiver(() => 307)).subscribe(server);
  await verdict(server, 1, 1, "release-1");
  const hook = await (await receiver()).subscribe(server, ["release-*"]);
  await verdict(server, 1, 1, "other");
  await verdict(server, 2, -1, "release-1");
  await until(async () => hook.heard.length > 0 && (await failures(server))[0]);
  expect(hook.heard).toMatchObject([{ type: "node.waiting", data: { node: "release-1" } }]);
  expect(await failures(server)).toMatchObject([
    { detail: expect.stringContaining("Redirects") },
    null,
  ]);
  expect(moved.requests.every(({ path }) => path === "/hook")).toBe(true);
  expect((await server.cli(["webhooks", "delete", moved.id, "--owner"])).status).toBe(0);
  expect(await failures(server)).toEqual([null]);
});

test("nothing is told in the middle of a sync, and a quota is told once each time that it is met", async () => {
  const server = await serve({ flags });
  const hook = await (await receiver()).subscribe(server);
  await server.client.declareNode({ node: "n", basis: ["calls"], threshold: 3, max_per_basis: 2 });
  const page = (more, halves) =>
    server.client.mergeNode({
      node: "n",
      state: { crdt: "pn_counter", version: 1, positive: {}, negative: {}, more, ...halves },
    });
  await page(true, { positive: { "calls/eu/#a": 5 } });
  await page(false, { negative: { "calls/eu/#b": 5 } });
  for (const delta of [2, 1, 1, -1, 1, 1]) {
    await server.owner("POST /api/nodes/n/fuse", { reports: [{ basis: "calls", delta }] });
  }
  await server.client.declareNode({ node: "n", basis: ["calls"], threshold: 2, max_per_basis: 2 });
  await until(() => hook.types().includes("node.shipped"));
  expect(hook.types()).toEqual(["node.limit_reached", "node.limit_reached", "node.shipped"]);
  expect(hook.heard[0].data).toMatchObject({ limit_reached: ["calls"], remaining: { calls: 0 } });
});

test("without --local-webhooks nothing goes to this machine, however it is named", async () => {
  const server = await serve({ env: { LOCAL_WEBHOOKS: "on" } });
  const hook = await receiver();
  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    await server.client.createWebhook({ url: `http://${host}:${hook.port}/hook` });
  }
  await verdict(server, 1, 1);
  await until(async () => (await failures(server)).every(Boolean));
  expect((await failures(server))[0].detail).toContain("--local-webhooks");
  expect(hook.requests).toEqual([]);
});

test("only an owner with no limits makes one, at an address that can take it", async () => {
  const server = await serve();
  const { key } = await server.client.createKey({ source: "o", role: "owner", nodes: ["a*"] });
  const url = "http://127.0.0.1/hook";
  expect(await caller(fetch, server.url, key)("POST /api/webhooks", { url })).toMatchObject(
    refusal(403, "forbidden"),
  );
  for (const bad of ["hook", "file:///hook", "http://user:secret@127.0.0.1/"]) {
    expect(await server.owner("POST /api/webhooks", { url: bad })).toMatchObject(
      refusal(400, "bad_request", "url"),
    );
  }
  for (let made = 0; made < 20; made++) await server.client.createWebhook({ url });
  expect(await server.owner("POST /api/webhooks", { url })).toMatchObject(
    refusal(413, "too_large"),
  );
});
