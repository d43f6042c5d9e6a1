// The heaviest request that is known for each route: its processor time, and the longest that a
// health check waited beside it. The heap of long-lived objects is capped at 100 MB. Linux only.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { toWire } from "../../src/base/api/http.ts";
import { LIMITS } from "../../src/base/core/limits.ts";
import { createClient } from "../../src/client/index.ts";
import { operationList, operations } from "../../src/service/api.ts";
import { times } from "../support/http.ts";
import { alteredBuild, childrenOf, serve } from "../support/serve.ts";

const anew = () => crypto.randomUUID();
const long = (start) => String(start).padEnd(LIMITS.name, "x");

const THINGS = "car rent dog boat lease shed desk loan van flat cat bill".split(" ");
const VERBS = ["is", "has", "needs", "owns"];
/** Clauses about the same few things, so that every text bears on every other. */
const tangle = (clauses) => (at) =>
  times(
    clauses,
    (n) => `${THINGS[(at + n) % 12]} ${VERBS[n % 4]} ${(at * 7 + n * 13) % 9973}`,
  ).join(", ");
const units = (count, make) => times(count, (at) => ({ unit: make(at) }));
const facts = units(1_700, tangle(4));
const sentences = (count) => times(count, (at) => `Crate ${at} holds lot ${at + 1}.`);
const prose = (at) =>
  times(110, (n) => `${THINGS[n % 12]}${(at * 31 + n) % 10_007}`)
    .join(" ")
    .slice(0, 800);
const entries = (make) => times(LIMITS.memories, make).join("\n§\n");

const reports = (first) =>
  times(LIMITS.reports, (at) => ({
    basis: "a",
    id: anew(),
    delta: 1,
    source: long(first + at),
    text: long(""),
  }));
const basis = times(LIMITS.dimensions, long);
const wide = { basis, min_per_basis: Object.fromEntries(basis.map((each) => [each, 1])) };
const crowd = { node: "crowd" };
const full = { space: "full" };
const page = { limit: LIMITS.page };

/** In an order in which each leaves what the next needs. A function is given the replies so far. */
const REQUESTS = [
  ["fuse", "20,000 reports of as many sources", { basis: ["a"], reports: reports(0) }],
  [
    "deriveBasis",
    "100,000 characters",
    {
      prompt: `Support ${times(900, (at) => `kind ${at}`).join(", ")}. `.padEnd(
        LIMITS.ingestText,
        "It must be fast. ",
      ),
    },
  ],
  [
    "judge",
    "a script of 10,000 lines",
    {
      policy: { folders: ["/m"] },
      call: {
        tool: "Bash",
        input: { command: times(10_000, (at) => `cp /m/${at}.md /b`).join("\n") },
      },
    },
  ],
  ["metabolize", "1,700 facts of four clauses", { facts }],
  [
    "metabolize",
    "those and 10,000 memories of twelve",
    { facts, existing_memory_json: { nodes: units(LIMITS.memories, tangle(12)) } },
  ],
  ["declareNode", "1,000 long dimensions", { node: "wide", ...wide }],
  [
    "fuseNode",
    "20,000 reports of as many sources",
    { ...crowd, basis: ["a"], reports: reports(0) },
  ],
  [
    "mergeNode",
    "20,000 more",
    {
      ...crowd,
      state: {
        crdt: "pn_counter",
        version: 1,
        negative: {},
        positive: Object.fromEntries(
          times(LIMITS.reports, (at) => [`a/${long(`m${at}`)}/#${anew()}`, 1]),
        ),
      },
    },
  ],
  ...["getNode", "getNodeState", "getNodeDays"].map((name) => [name, "of 40,000 sources", crowd]),
  ["getNodeUsage", "of 40,000 sources", { ...crowd, by: "day" }],
  ...["getNodeLog", "getNodeEvents"].map((name) => [name, "a full page", { ...crowd, ...page }]),
  ["revokeSource", "of 40,000 sources", { ...crowd, source: long(1) }],
  ["sealNode", "of 40,000 sources", crowd],
  [
    "fuseNodes",
    "20,000 reports for 240 nodes",
    {
      reports: times(LIMITS.reports, (at) => ({
        node: `n${at % LIMITS.nodesInRequest}`,
        id: anew(),
        basis: "a",
        delta: 1,
      })),
    },
  ],
  ["listNodes", "500 changed nodes", page],
  ["ingest", "1,700 facts of four clauses", { space: "tangle", facts }],
  [
    "ingest",
    "2,000 sentences",
    { space: "plain", new_information: sentences(LIMITS.facts).join(" ") },
  ],
  ["importFile", "10,000 entries of 800 characters", { space: "prose", content: entries(prose) }],
  ["undo", "that import", { space: "prose", changes: ["c1"] }],
  ["importFile", "10,000 entries of twelve clauses", { ...full, content: entries(tangle(12)) }],
  ["undo", "that import", { ...full, changes: ["c1"] }],
  ["undo", "that undo", { ...full, changes: ["c2"] }],
  ["ingest", "1,700 facts among those", { ...full, facts }],
  ["addMemory", "twelve clauses among those", { ...full, unit: tangle(12)(-1) }],
  ["correctMemory", "the same", { ...full, id: "m5", unit: tangle(12)(-2) }],
  ["deleteMemory", "an archive", { ...full, id: "m6" }],
  ["restoreMemory", "twelve clauses", { ...full, id: "m6" }],
  ["deleteMemory", "an erase", { ...full, id: "m7", erase: true }],
  ["eraseChange", "an import of 10,000", { space: "prose", id: "c1" }],
  ["configureSpace", "a new lifespan for 11,700 memories", { ...full, memory_lifespan: "30 days" }],
  [
    "listMemories",
    "a search of 300 words",
    { ...full, ...page, q: times(300, (at) => `${THINGS[at % 12]} ${at}`).join(" ") },
  ],
  ...["listChanges", "listConflicts", "exportSpace"].map((name) => [
    name,
    "a full page",
    { ...full, ...page },
  ]),
  ["backUpTenant", "a full page", { tenant: "local" }],
  [
    "restoreTenant",
    "that page",
    (replies) => ({
      tenant: "copy",
      backup: "b",
      records: replies.backUpTenant.records.slice(0, LIMITS.backupRecords),
    }),
  ],
  ["createKey", "1,000 long patterns", { source: "s", nodes: basis, spaces: basis, basis }],
  ["deleteNode", "of 40,000 sources", crowd],
  ["deleteSpace", "of 11,700 memories", full],
  ["deleteTenant", "of 500 nodes", { tenant: "local" }],
];

function processorSeconds(server) {
  const stats = childrenOf(server).map((pid) =>
    readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" "),
  );
  return stats.reduce((sum, fields) => sum + Number(fields[11]) + Number(fields[12]), 0) / 100;
}

async function measure(server, operation, input) {
  const { method, target, body } = toWire(operation, input);
  const key = operation.access === "admin" ? server.admin_token : server.owner_key;
  const before = processorSeconds(server);
  let [waited, running] = [0, true];
  const checks = (async () => {
    while (running) {
      const asked = performance.now();
      await server.anyone("GET /api/health");
      waited = Math.max(waited, performance.now() - asked);
      await sleep(20);
    }
  })();
  const response = await fetch(server.url + target, {
    method,
    body,
    headers: { Authorization: `Bearer ${key}` },
  });
  const processor = processorSeconds(server) - before;
  const text = await response.text();
  // The checks go on through any filing that the request has left for the background.
  for (let used = -1; processorSeconds(server) - used > 0.05; await sleep(200))
    used = processorSeconds(server);
  running = false;
  await checks;
  return { processor, waited: waited / 1000, ok: response.ok, text };
}

export async function heaviest() {
  const capped = (config) =>
    config.replace("sockets = [", 'v8Flags = ["--max-old-space-size=100"], sockets = [');
  const server = await serve({ command: alteredBuild(capped) });
  await server.client.metabolize({ new_information: "The shed is green." });
  await Promise.all(
    times(LIMITS.page, (at) => server.client.declareNode({ node: `n${at}`, basis: ["a"] })),
  );
  const print = (name, what, { processor, waited }) =>
    console.log(`| \`${name}\`: ${what} | ${processor.toFixed(2)} s | ${waited.toFixed(2)} s |`);
  console.log("\n| Request | Processor | Longest wait of a health check |\n| --- | --- | --- |");

  // The other routes take no input that makes them work harder, so each gets its example.
  const light = operationList.filter(([name]) => !REQUESTS.some(([heavy]) => heavy === name));
  const { key } = await createClient({ url: server.url, key: server.admin_token }).createTenant({
    tenant: "light",
  });
  await createClient({ url: server.url, key }).ingest(operations.ingest.example);
  const most = { processor: 0, waited: 0 };
  for (const [, operation] of light) {
    const { processor, waited } = await measure(
      { ...server, owner_key: key },
      operation,
      operation.example,
    );
    Object.assign(most, {
      processor: Math.max(most.processor, processor),
      waited: Math.max(most.waited, waited),
    });
  }
  print("*", `the most of the other ${light.length} routes`, most);

  const replies = {};
  for (const [name, what, input] of REQUESTS) {
    const result = await measure(
      server,
      operations[name],
      typeof input === "function" ? input(replies) : input,
    );
    if (!result.ok) throw new Error(`${name}, ${what}: ${result.text.slice(0, 300)}`);
    replies[name] = JSON.parse(result.text);
    const cut = replies[name].notices?.join().match(/([\d,]+) facts obeyed/)?.[1];
    print(name, cut ? `${what} (${cut} not compared)` : what, result);
  }
}
