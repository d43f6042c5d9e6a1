import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as second from "@modelcontextprotocol/client";
import * as secondStdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterEach, expect, test } from "vitest";
import { LONG } from "../support/long.ts";
import { CLI, cleanUp, cli, scratch, serve, until } from "../support/serve.ts";

const FIRST = { Client, StdioClientTransport };
const SECOND = { ...second, ...secondStdio };
const clients = [];
const folders = new Set();

const credentials = (data) => JSON.parse(readFileSync(join(data, "credentials.json"), "utf8"));
const urlOf = (data) => credentials(data).url;
const answers = (url) => fetch(url).then(Boolean, () => false);
const stopped = (data) => until(async () => !(await answers(urlOf(data))), "the service to stop");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

afterEach(async () => {
  await Promise.all(clients.splice(0).map((client) => client.close()));
  for (const data of folders) await stopped(data);
  folders.clear();
  await cleanUp();
});

/** A data folder whose service must have stopped by itself when the test is over. */
function onDemand() {
  const data = join(scratch(), "new folder");
  folders.add(data);
  return data;
}

async function connect(data, { sdk = FIRST, options = {}, flags = [], idle = "200ms" } = {}) {
  const args = [CLI, "mcp", "--data", data, "--idle", idle, ...flags];
  const transport = new sdk.StdioClientTransport({
    command: process.execPath,
    args,
    stderr: "ignore",
  });
  const client = new sdk.Client({ name: "test", version: "1" }, options);
  clients.push(client);
  await client.connect(transport);
  const call = async (name, input) =>
    (await client.callTool({ name, arguments: input })).content[0].text;
  return {
    client,
    pid: transport.pid,
    remember: (unit) => call("remember", { facts: [{ unit }] }),
    recall: () => call("recall", {}),
  };
}

test.for([
  ["sdk 1.x", FIRST, {}],
  ["client 2.x", SECOND, {}],
  ["client 2.x, on the newest protocol", SECOND, { versionNegotiation: { mode: "auto" } }],
])("%s gets the memory tools, with no key and no service", async ([name, sdk, options]) => {
  const { client, remember, recall } = await connect(onDemand(), { sdk, options, idle: "1s" });
  if (name.includes("newest")) expect(client.getNegotiatedProtocolVersion()).toMatch(/^2026/);
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  expect(names).toEqual(
    expect.arrayContaining(["remember", "recall", "context", "correct", "forget"]),
  );
  expect(names.filter((each) => /report|decision|fuse|metabolize/.test(each))).toEqual([]);
  await expect(client.callTool({ name: "fuse", arguments: {} })).rejects.toThrow("no tool");
  await remember("Zoë lives in 東京");
  expect(await recall()).toContain("Zoë lives in 東京");
});

test("clients that start at once share one service, which outlives any but the last", async () => {
  const data = onDemand();
  const [a, b, c] = await Promise.all([connect(data), connect(data), connect(data)]);
  const url = urlOf(data);
  await Promise.all([a.remember("Ada plays the oboe"), b.remember("The API is on v3")]);
  process.kill(a.pid, "SIGKILL");
  await b.client.close();
  await pause(1_000);
  expect(await c.recall()).toMatch(/oboe.*v3|v3.*oboe/s);
  expect(urlOf(data)).toBe(url);

  process.kill(c.pid, "SIGKILL");
  await stopped(data);
  expect(await (await connect(data)).recall()).toContain("oboe");
});

test("requests with a key keep it running too", LONG, async () => {
  const data = onDemand();
  await (await connect(data, { idle: "4s" })).client.close();
  for (let count = 0; count < 30; count++) {
    const headers = { Authorization: `Bearer ${credentials(data).agent_key}` };
    expect((await fetch(`${urlOf(data)}/api/whoami`, { headers })).status).toBe(200);
    await pause(200);
  }
});

test("the user's own service takes over, is never stopped, and may be restarted", async () => {
  const data = onDemand();
  const first = await connect(data);
  await first.remember("Ada plays the oboe");
  const own = await serve({ data });
  expect(await first.recall()).toContain("oboe");
  await first.client.close();
  await pause(1_000);
  expect(await answers(own.url)).toBe(true);

  const { recall } = await connect(data);
  expect(urlOf(data)).toBe(own.url);
  await own.kill("SIGTERM");
  const next = await serve({ data });
  expect(await recall()).toContain("oboe");
  await next.kill();
  expect(await recall()).toContain("oboe");
});

test("a service that is named is used, and none is started", async () => {
  const [{ url, agent_key, client }, data] = [await serve(), scratch()];
  const flags = ["--url", url, "--space", "a&b", "--key"];
  await (await connect(data, { flags: [...flags, agent_key] })).remember("Ada rows");
  expect((await client.listMemories({ space: "a&b" })).memories).toHaveLength(1);
  await expect(connect(data, { flags: [...flags, "wrong"] })).rejects.toThrow(/key/);
  expect(readdirSync(data)).toEqual([]);
});

test("a service that cannot start is an error that says why", async () => {
  const data = scratch();
  writeFileSync(join(data, "objects"), "");
  await expect(connect(data)).rejects.toThrow(/did not start.*it is a file/);
});

test("a bad line gets an error, a notification nothing, and the last request its answer", async () => {
  const lines = [
    "{",
    '{"jsonrpc": "2.0", "id": "café", "method": "ping"}',
    "",
    '{"jsonrpc": "2.0", "method": "notifications/initialized"}',
    '{"jsonrpc": "2.0", "id": 1, "method": "ping"}',
  ];
  const input = Buffer.from(lines.join("\r\n"), "latin1");
  const { status, stdout } = await cli(["mcp", "--data", onDemand(), "--idle", "200ms"], { input });
  expect(status).toBe(0);
  expect(stdout.trim().split("\n").map(JSON.parse)).toMatchObject([
    { id: null, error: { code: -32_700 } },
    { id: null, error: { code: -32_700, message: expect.stringContaining("not valid UTF-8") } },
    { id: 1, result: {} },
  ]);
});
