// Requests that are too large to read or compare in full.

import { runDurableObjectAlarm } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { beforeEach, expect, test } from "vitest";
import { times } from "../../support/http.ts";
import { LONG } from "../../support/long.ts";
import { anyone, newTenant } from "../../support/worker.ts";

const THINGS = "car rent dog boat lease shed desk loan van flat cat bill".split(" ");
const tangle = (clauses, at) =>
  times(
    clauses,
    (n) => `${THINGS[(at + n) % 12]} ${["is", "has", "needs", "owns"][n % 4]} ${at + n}`,
  ).join(", ");

let tenant;
let client;
beforeEach(async () => {
  tenant = await newTenant();
  client = tenant.client;
});
const space = "s";
const units = async (query) =>
  (await client.listMemories({ space, ...query })).memories.map(({ unit }) => unit);
async function finishChores() {
  for (let round = 0; round < 40; round++)
    await runDurableObjectAlarm(tenant.object(env.SPACES, space));
}

test(
  "past the budget, facts are stored and obey topic and supersedes, and a notice says so",
  LONG,
  async () => {
    const old = [
      { unit: "User lives in Porto" },
      { unit: "The API is on v3", topic: "api" },
      { unit: "The key is under the mat" },
    ];
    await client.ingest({ space, facts: old });
    const last = [
      { unit: "User lives in Ghent now" },
      { unit: "The API is on v4", topic: "api" },
      { unit: "The key is with Ada", supersedes: ["m3"] },
    ];
    const facts = [...times(500, (at) => ({ unit: tangle(12, at) })), ...last];
    const reply = await client.ingest({ space, facts });
    expect(reply.notices).toEqual([expect.stringContaining("budget for comparisons ran out")]);
    expect(reply.nutrients_extracted).toHaveLength(503);
    expect(["m1", "m2", "m3"].map((id) => reply.excreted_nodes.includes(id))).toEqual([
      false,
      true,
      true,
    ]);
    expect(await units({ q: "Ghent", store: "profile" })).toEqual([last[0].unit]);
    expect((await anyone("POST /api/metabolize", { facts })).body.notices).toHaveLength(1);
  },
);

test(
  "a write or a deletion in the middle of a long ingest waits, and costs it no comparison",
  LONG,
  async () => {
    const homes = (city) => times(300, (at) => ({ unit: `Crate ${at} is stored in ${city}` }));
    await client.ingest({ space, facts: homes("Porto") });
    const beside = async (city, other) => {
      const long = client.ingest({ space, facts: homes(city) });
      await scheduler.wait(20);
      await other();
      return long;
    };
    const reply = await beside("Lisbon", () =>
      client.addMemory({ space, unit: "The shed is blue" }),
    );
    expect([reply.immune_events.length >= 300, reply.notices]).toEqual([true, undefined]);
    expect(
      (await beside("Faro", () => client.deleteSpace({ space }))).nutrients_extracted,
    ).toHaveLength(300);
  },
);

test(
  "entries that an import had no budget to read are found by words at once, and filed later",
  LONG,
  async () => {
    const content = [
      ...times(1_800, (at) => tangle(12, at).padEnd(480, " and more")),
      "User lives in Porto",
    ].join("\n§\n");
    const reply = await client.importFile({ space, content });
    expect([reply.imported, ...reply.notices]).toEqual([
      1_801,
      expect.stringContaining("budget for reading ran out"),
    ]);
    expect(await units({ q: "Porto", store: "profile" })).toEqual(["User lives in Porto"]);
    await finishChores();
    expect(
      (await client.ingest({ space, new_information: "I live in Ghent now." })).excreted_nodes,
    ).toEqual(["m1801"]);
  },
);

test("after a large undo no search finds what was undone, and the index catches up", async () => {
  const content = times(600, (at) => `Entry ${1000 + at} `.padEnd(900, "filler ")).join("\n§\n");
  await client.importFile({ space, content });
  await client.undo({ space, changes: ["c1"] });
  expect(await units({ q: "1000 1599" })).toEqual([]);
  await finishChores();
  expect(await units({ q: "1000 1599", status: "ARCHIVED" })).toHaveLength(2);
});

test("an import of over a million characters says that search comes later, and an erase meanwhile holds", async () => {
  const content = times(1_300, (at) => `Entry ${1000 + at} `.padEnd(900, "filler ")).join("\n§\n");
  const { notices } = await client.importFile({ space, content });
  expect(notices).toContainEqual(expect.stringContaining("only after some seconds"));
  await client.deleteMemory({ space, id: "m1299", erase: true });
  await finishChores();
  expect((await units({ q: "1000 2298 2299" })).map((unit) => unit.slice(6, 10)).sort()).toEqual([
    "1000",
    "2299",
  ]);
});
