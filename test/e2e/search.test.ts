import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { embeddingsServer } from "../support/embeddings.ts";
import { times } from "../support/http.ts";
import { cleanUp, ROOT, scratch, serve, until } from "../support/serve.ts";

const SENSES = [/car\b|vehicle/i, /dog|\bpet/i, /Porto|city/i, /tea\b|drink/i, /crate|box/i];
const senses = (text) => SENSES.map((sense) => Number(sense.test(text)));
const [CAR, DOG, TEA] = ["User owns a red car", "User walks a dog", "User likes green tea"];

let endpoint;
let server;
beforeAll(async () => {
  endpoint = await embeddingsServer(senses);
  server = await serve({ env: endpoint.env });
});
beforeEach(() => {
  Object.assign(endpoint, { encode: senses, intercept: undefined, requests: [] });
});
afterAll(() => cleanUp().then(endpoint.close));

function inSpace(space, { client } = server) {
  const search = (q, more?) => client.listMemories({ space, q, ...more });
  return {
    search,
    units: async (q, more?) => (await search(q, more)).memories.map(({ unit }) => unit),
    add: (...units) =>
      client.importFile({ space, content: units.map((unit) => `- ${unit}`).join("\n") }),
    filled: () => until(async () => !(await search("anything")).notices, "the vectors"),
  };
}

/** Holds back the answer to each request that has this text, until `release`. */
function hold(text) {
  const { promise, resolve } = Promise.withResolvers();
  endpoint.intercept = (texts) => (texts.includes(text) ? promise : undefined);
  return { release: () => resolve(undefined), reached: () => until(() => sent(text) > 0, text) };
}
const sent = (text) => endpoint.requests.filter((texts) => texts.includes(text)).length;

test("meaning and words are joined, and a match on a common word does not outweigh meaning", async () => {
  const { add, filled, units } = inSpace("joined");
  await add(`${CAR} that was bought second hand long ago`, DOG, TEA, "User is tall", "Bug ZX81");
  await filled();
  expect(await units("pet")).toEqual([DOG]);
  expect((await units("Which vehicle does the user have?"))[0]).toContain(CAR);
  expect((await units("ZX81 drink")).sort()).toEqual(["Bug ZX81", TEA]);
});

test("context and a search of the past go by meaning, and the command shows a notice", async () => {
  const { add, filled, units } = inSpace("others");
  await add(DOG, ...times(40, (at) => `Pallet ${at} is full`));
  await filled();
  const { text } = await server.client.getContext({ space: "others", q: "pet", budget: 500 });
  expect(text).toContain(DOG);
  expect(await units("pet", { as_of: new Date().toISOString() })).toEqual([DOG]);
  endpoint.intercept = () => 503;
  expect(await server.cli(["recall", "dog", "--space", "others"])).toMatchObject({
    stdout: expect.stringContaining(DOG),
    stderr: expect.stringContaining("status 503"),
  });
});

test("related goes by meaning if the endpoint is quick, and by words if it hangs", async () => {
  const { add, filled } = inSpace("related");
  await add(DOG, "Crate 1 is full");
  await filled();
  const relatedTo = async (unit) => {
    const { related } = await server.client.addMemory({ space: "related", unit, topic: unit });
    return related.flatMap(({ memories }) => memories.map(({ id }) => id));
  };
  // A busy machine may miss the short wait.
  await until(async () => (await relatedTo(`Pet ${crypto.randomUUID()}`)).includes("m1"), "a dog");
  const held = Promise.withResolvers();
  endpoint.intercept = () => held.promise;
  expect(await relatedTo("The full set of pets")).toContain("m2");
  held.resolve(undefined);
});

test("stores, statuses and a key's limits apply, also after a memory is retired and restored", async () => {
  const [space, { client }] = ["limits", server];
  const { filled, units } = inSpace(space);
  await client.addMemory({ space, unit: CAR, store: "profile" });
  await client.addMemory({ space, unit: "The car park shuts at six", store: "notes" });
  await filled();
  const { key } = await client.createKey({ source: "scribe", stores: ["notes"] });
  const limited = inSpace(space, { client: createClient({ url: server.url, key }) });
  expect(await limited.units("vehicle")).toEqual(["The car park shuts at six"]);
  await client.deleteMemory({ space, id: "m1" });
  expect(await units("vehicle", { store: "profile" })).toEqual([]);
  expect(await units("vehicle", { status: "ARCHIVED" })).toEqual([CAR]);
  expect(await limited.units("vehicle", { status: "all" })).toHaveLength(1);
  await client.restoreMemory({ space, id: "m1" });
  expect(await units("vehicle", { store: "profile" })).toEqual([CAR]);
});

test("pages give every match once", async () => {
  const { add, filled } = inSpace("pages");
  await add(...times(130, (at) => `Pallet ${at} is full`), ...times(30, (at) => `Crate ${at}`));
  await filled();
  const ids = [];
  const query = { space: "pages", q: "full box", limit: 33 };
  for await (const page of server.client.pages("listMemories", query))
    ids.push(...page.memories.map(({ id }) => id));
  expect(ids.sort()).toEqual(times(160, (at) => `m${at + 1}`).sort());
});

test("a text that is corrected or erased while it is at the endpoint leaves no vector", async () => {
  const [space, { client }] = ["races", server];
  const { add, filled, units } = inSpace(space);
  const held = hold(CAR);
  await add(CAR, DOG, "Crate 1 is full");
  await held.reached();
  await client.correctMemory({ space, id: "m1", unit: TEA });
  await client.deleteMemory({ space, id: "m2", erase: true });
  expect((await inSpace(space).search("box")).notices).toEqual([expect.stringMatching(/yet/)]);
  held.release();
  await filled();
  expect([await units("vehicle"), await units("pet"), await units("drink")]).toEqual([
    [],
    [],
    [TEA],
  ]);
  await client.correctMemory({ space, id: "m1", unit: DOG });
  await filled();
  expect([await units("drink"), await units("pet")]).toEqual([[], [DOG]]);
});

test("a space that is deleted and made again meanwhile gets none of the old one's vectors", async () => {
  const { add, filled, units } = inSpace("again");
  const held = hold(CAR);
  await add(CAR, TEA);
  await held.reached();
  await server.client.deleteSpace({ space: "again" });
  await add(DOG);
  held.release();
  await filled();
  expect([await units("vehicle drink"), await units("pet")]).toEqual([[], [DOG]]);
});

test.each([400, 500])("a text refused with %i does not hold up the rest", async (status) => {
  const { add, filled, units } = inSpace(`refused-${status}`);
  endpoint.intercept = (texts) => (texts.includes(DOG) || texts.length > 10) && status;
  await add(CAR, ...times(20, (at) => `Pallet ${at} is full`), DOG, TEA);
  await filled();
  expect((await units("vehicle pet drink")).sort()).toEqual([TEA, CAR]);
  expect(await units("dog")).toEqual([DOG]);
});

test.each([
  ["status 401; check EMBEDDING_KEY", 401],
  ["status 429", 429],
  ["status 503", 503],
  ["not one vector for each text", { data: [] }],
  ["not one vector for each text", { data: [{ index: 0, embedding: [null] }] }],
])("with %s, search goes by words and filling catches up by itself", async (cause, answer) => {
  const { add, search, units } = inSpace(crypto.randomUUID());
  endpoint.intercept = () => answer;
  await add(CAR);
  await until(() => sent(CAR) > 0);
  expect(await search("red")).toMatchObject({
    memories: [{ unit: CAR }],
    notices: [expect.stringContaining(cause)],
  });
  const failed = sent(CAR);
  endpoint.intercept = undefined;
  await until(() => sent(CAR) > failed, "the next try");
  await until(async () => (await units("vehicle")).length === 1);
});

test("an endpoint that never answers holds up no write, and a search goes by words", async () => {
  const { promise, resolve } = Promise.withResolvers();
  endpoint.intercept = () => promise;
  await server.client.addMemory({ space: "hung", unit: CAR });
  await server.client.addMemory({ space: "hung", unit: DOG });
  expect(await inSpace("hung").search("dog")).toMatchObject({
    memories: [{ unit: DOG }],
    notices: [expect.stringContaining("more than 3 seconds")],
  });
  resolve(undefined);
  await inSpace("hung").filled();
});

test("a change of dimensions makes the vectors again", async () => {
  const { add, filled, units } = inSpace("dimensions");
  await add(CAR, DOG);
  await filled();
  endpoint.encode = (text) => [...times(20, () => 0), ...senses(text)];
  await filled();
  expect(await units("pet")).toEqual([DOG]);
});

test("an export that is loaded page by page gets its vectors", async () => {
  await inSpace("source").add(CAR, DOG, TEA);
  const copy = inSpace("copy");
  for await (const content of server.client.pages("exportSpace", { space: "source", limit: 2 })) {
    await server.client.importFile({ space: "copy", content });
    await copy.filled();
  }
  expect(await copy.units("vehicle pet drink")).toHaveLength(3);
});

test("a space that the first release stored gets its vectors", async () => {
  const data = scratch();
  cpSync(join(ROOT, "test/fixtures/stored-1/data"), data, { recursive: true });
  const home = inSpace("home", await serve({ data, env: endpoint.env }));
  await home.filled();
  expect(await home.units("city", { status: "all" })).toContain("User lives in Porto");
});

test("vectors outlast a restart and a mistyped model, follow a new model, and go with an erase", async () => {
  const [space, data] = ["models", scratch()];
  let running;
  const restart = async (env) => {
    await running?.kill();
    running = await serve({ data, env });
    return inSpace(space, running);
  };
  await (await restart({})).add("The car is blue", DOG);
  await (await restart(endpoint.env)).filled();
  const mistyped = await restart({ ...endpoint.env, EMBEDDING_NAME: "encodr" });
  expect((await mistyped.search("pet")).notices[0]).toContain("EMBEDDING_NAME");
  expect(await (await restart(endpoint.env)).units("pet")).toEqual([DOG]);
  expect(sent("The car is blue")).toBe(1);

  endpoint.encode = (text) => senses(text).reverse();
  const changed = await restart({ ...endpoint.env, EMBEDDING_NAME: "encoder-2" });
  await changed.filled();
  expect(await changed.units("pet")).toEqual([DOG]);

  await restart({});
  for (const id of ["m1", "m2"]) await running.client.deleteMemory({ space, id, erase: true });
  await running.kill();
  const [file] = readdirSync(join(data, "objects/spaces")).filter((name) =>
    /^\w{64}\.sqlite$/.test(name),
  );
  using stored = new DatabaseSync(join(data, "objects/spaces", file));
  expect(stored.prepare("SELECT * FROM vectors").all()).toEqual([]);
  expect(new Set(stored.prepare("SELECT block FROM signs").get().block)).toEqual(new Set([0]));
});

test("the endpoint is sent no secret, from a question or from a memory that was stored with one", async () => {
  const { client } = server;
  await client.configureSpace({ space: "keeping", secrets: "keep" });
  await client.addMemory({ space: "keeping", unit: "The wifi password is tulip42" });
  await inSpace("keeping").filled();
  const page = await client.exportSpace({ space: "keeping" });
  expect(sent("The wifi password is tulip42")).toBe(1);

  endpoint.requests = [];
  page.settings.secrets = "mask";
  await client.importFile({ space: "masking", content: JSON.stringify(page) });
  const { filled, units } = inSpace("masking");
  await filled();
  expect(await units("My password is tulip42")).toEqual(["The wifi password is tulip42"]);
  expect([sent("The wifi password is […]"), sent("My password is […]")]).toEqual([1, 1]);
  expect(endpoint.requests.join()).not.toContain("tulip42");
});
