import { cpSync, existsSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { caller, times } from "../support/http.ts";
import { LONG } from "../support/long.ts";
import {
  background,
  CLI,
  childrenOf,
  cleanUp,
  cli,
  exec,
  scratch,
  serve,
  until,
} from "../support/serve.ts";

afterEach(cleanUp);

const isDown = (server) =>
  server.anyone("GET /api/health").then(
    () => false,
    () => true,
  );

test("a count and the keys outlast a restart, under a new replica id", async () => {
  const first = await serve();
  expect(statSync(join(first.data, "credentials.json")).mode & 0o777).toBe(0o600);
  await first.owner("PUT /api/nodes/n", { basis: ["a"] });
  await first.agent("POST /api/nodes/n/fuse", { reports: [{ basis: "a" }] });
  const { replica } = (await first.agent("GET /api/nodes/n/state")).body;
  first.child.kill("SIGTERM");
  expect(await first.ended).toEqual([0, null]);
  expect(first.output).not.toContain(first.owner_key);

  const second = await serve({ data: first.data, port: first.port });
  expect(second.admin_token).toBe(first.admin_token);
  expect((await first.agent("GET /api/nodes/n")).body).toMatchObject({
    decision: "ship",
    score: 1,
  });
  expect((await first.agent("GET /api/nodes/n/state")).body.replica).not.toBe(replica);
});

test.each(["SIGINT", "SIGKILL"])("%s to the command alone stops workerd too", async (signal) => {
  const server = await serve();
  server.child.kill(signal);
  await until(() => isDown(server));
  expect((await serve({ data: server.data, port: server.port })).url).toBe(server.url);
});

test("a port or data folder in use gets a plain message", async () => {
  const server = await serve();
  const port = await cli(["serve", "--data", scratch(), "--port", String(server.port)]);
  expect(port).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^Port \d+ is in use.*\n$/),
  });
  const folder = await cli(["serve", "--data", server.data, "--port", "0"]);
  expect(folder).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^The data folder .* in use.*\n$/),
  });
});

test("a start is not ready until its keys are written", async () => {
  const server = await serve();
  await server.kill();
  const credentials = join(server.data, "credentials.json");
  rmSync(credentials);
  const { child } = background(["serve", "--data", server.data, "--port", String(server.port)]);
  // The command is paused as soon as it has started workerd, which answers by itself.
  await until(() => childrenOf({ child }).length > 1);
  child.kill("SIGSTOP");
  await until(async () => !(await isDown(server)));
  const isReady = async () => (await server.anyone("GET /api/ready")).status === 200;
  expect([await isReady(), existsSync(credentials)]).toEqual([false, false]);
  child.kill("SIGCONT");
  await until(isReady);
  expect(existsSync(credentials)).toBe(true);
});

test(
  "clients of a data folder that was copied while it was served never reach the original",
  LONG,
  async () => {
    const original = await serve();
    await original.cli(["remember", "The shed is green"]);
    const data = scratch();
    cpSync(original.data, data, { recursive: true });
    const onCopy = (...args) => cli([...args, "--data", data]);
    expect(await onCopy("remember", "The gate is red")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`No server runs on ${data}`),
    });

    // An agent's command starts a service on the copy, which gives way to the one that is started next.
    await original.cli(["remember", "The roof is slate"]);
    const { stdout } = await onCopy("session-start");
    const copy = await serve({ data });
    expect(stdout).toContain("shed");
    expect(stdout).not.toContain("roof");
    expect((await onCopy("remember", "The gate is red")).status).toBe(0);
    expect((await copy.cli(["recall", "gate"])).stdout).toContain("red");
    expect((await original.cli(["recall", "gate"])).stdout).not.toContain("red");

    await Promise.all([original.kill(), copy.kill()]);
    await serve({ data, port: original.port });
    expect((await original.cli(["recall", "gate"])).status, "nor the other way round").toBe(2);
  },
);

test("a server whose lock is out of sight, as in a container, is used and gets no rival", async () => {
  const server = await serve();
  const data = scratch();
  for (const name of ["objects", "credentials.json"])
    symlinkSync(join(server.data, name), join(data, name));
  expect((await cli(["remember", "The shed is green", "--data", data])).status).toBe(0);
  expect((await cli(["serve", "--data", data, "--port", "0"])).stderr).toContain(
    `in use by the server at ${server.url}`,
  );
});

test.skipIf(process.platform !== "linux")("tenants delete asks on a terminal", LONG, async () => {
  const server = await serve();
  const tenants = async () => (await server.cli(["tenants", "list"])).stdout.trim().split("\n");
  const erase = (words, input) => {
    const command = `"$NODE" "$CLI" tenants delete ${words} --data "$DATA"`;
    const env = { NODE: process.execPath, CLI, DATA: server.data };
    return exec("script", ["-qec", command, "/dev/null"], { input, env });
  };
  await server.cli(["tenants", "create", "acme"]);
  for (const input of ["\n", "\x04"]) {
    expect(await erase("acme", input)).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/Erase the tenant "acme".*Nothing was erased/s),
    });
  }
  expect(await tenants()).toEqual(["acme", "local"]);
  await Promise.all([erase("acme", "y\n"), erase("local --yes", "n\n")]);
  expect(await tenants()).toEqual(["No tenants yet."]);
});

test("lost credentials are made again for the same data, with ADMIN_TOKEN if it is set", async () => {
  const first = await serve();
  await first.owner("PUT /api/nodes/n", { basis: ["a"] });
  await first.kill();
  rmSync(join(first.data, "credentials.json"));
  const second = await serve({ data: first.data, env: { ADMIN_TOKEN: "chosen" } });
  expect(second.admin_token).toBe("chosen");
  expect((await second.agent("GET /api/nodes/n")).status).toBe(200);
});

test("a revoked owner key is replaced at the next start", async () => {
  const first = await serve();
  await first.client.revokeKey({ id: (await first.client.whoami()).id });
  await first.kill();
  const second = await serve({ data: first.data });
  expect([(await second.client.whoami()).role, second.agent_key]).toEqual([
    "owner",
    first.agent_key,
  ]);
});

test("an unauthorised or reading request creates no storage", async () => {
  const server = await serve();
  await server.owner("PUT /api/nodes/release-*", { basis: ["a"] });
  const files = () =>
    readdirSync(server.data, { recursive: true }).filter((name) => name.endsWith(".sqlite"));
  const before = files();
  const stranger = caller(fetch, server.url, `mf_${"a".repeat(24)}_${"b".repeat(48)}`);
  expect((await stranger("POST /api/nodes/release-1/fuse", {})).status).toBe(401);
  for (const path of [
    "nodes/x",
    "nodes/x/state",
    "nodes/release-1?wait=0.01",
    "spaces/x/memories",
  ]) {
    await server.agent(`GET /api/${path}`);
  }
  expect(files()).toEqual(before);
});

test(
  "a SIGKILL under concurrent writes loses nothing acknowledged and tears no batch",
  LONG,
  async () => {
    let server = await serve();
    await server.owner("PUT /api/nodes/n", { basis: ["a", "b"] });
    const acknowledged = [];
    for (let round = 0; round < 3; round++) {
      const writers = times(8, async (writer) => {
        for (let at = 0; at < 2_000; at++) {
          const batch = `${round}-${writer}-${at}`;
          const reports = times(10, (part) => ({ basis: "ab"[part % 2], id: `${batch}.${part}` }));
          const answer = await server
            .agent("POST /api/nodes/n/fuse", { reports })
            .catch(() => undefined);
          if (answer?.status !== 200) return;
          acknowledged.push(batch);
        }
      });
      await until(() => acknowledged.length > 100 * (round + 1));
      await server.kill("SIGKILL");
      await Promise.all(writers);
      server = await serve({ data: server.data });
    }
    const slots = [];
    for await (const page of server.client.pages("getNodeState", { node: "n" }))
      slots.push(...Object.keys(page.positive));
    const batches = Map.groupBy(slots, (key) => /#(.*)\./.exec(key)[1]);
    expect(acknowledged.filter((batch) => !batches.has(batch))).toEqual([]);
    expect([...batches.values()].filter((parts) => parts.length !== 10)).toEqual([]);
    expect((await server.agent("GET /api/nodes/n")).body.score).toBe(slots.length);
  },
);
