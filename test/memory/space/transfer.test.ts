import { listDurableObjectIds } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { beforeEach, expect, test } from "vitest";
import { refusal } from "../../support/http.ts";
import { newSpace } from "../../support/space.ts";

let space;
let owner;
beforeEach(async () => {
  space = await newSpace();
  ({ owner } = space);
  await owner.ok("PUT ", { policy: { scheduled: "append_only" }, agent_domain: "home" });
  const facts = [
    { unit: "User lives in Porto" },
    { unit: "The API is on v2", topic: "api" },
    { unit: "The shed is green" },
  ];
  await space.agent.ok("POST /ingest", { facts, origin: "chat" });
  await space.agent.add("The API is on v3", { topic: "api" });
  await space.agent.add("Clients need \ufeffan\u2028{upgrade} \r\n", { derived_from: ["m4"] });
  await space.agent.ok("PATCH /memories/m3", { unit: "The shed is blue" });
  await space.agent("DELETE /memories/m1");
  await (await space.grant({ source: "cron", context: "scheduled" })).tell("User lives in Ghent");
  await owner.ok(`DELETE /memories/${(await owner.add("A secret")).id}?erase=true`);
});

async function pagesOf(from, limit, between = async () => {}) {
  const pages = [];
  for await (const page of from.tenant.client.pages("exportSpace", { space: "s", limit })) {
    pages.push(page);
    await between();
  }
  return pages;
}

async function contents({ owner: api }) {
  const memories = await api.list("status=all");
  const routes = [
    "",
    "/changes",
    "/conflicts",
    "/memories?q=shed",
    ...memories.map(({ id }) => `/memories/${id}`),
  ];
  return Promise.all(routes.map((route) => api.ok(`GET ${route}`)));
}

test.each([3, 2_000])(
  "an export in pages of %i loads into an empty space exactly, and goes on from there",
  async (limit) => {
    const pages = await pagesOf(space, limit);
    expect(pages.length > 3).toBe(limit === 3);
    const copy = await newSpace();
    for (const page of pages.flatMap((each) => [each, each]))
      await copy.owner.ok("POST /import", page);
    expect(await contents(copy)).toEqual(await contents(space));
    expect(await pagesOf(copy, limit)).toEqual(pages);
    for (const side of [space, copy]) {
      expect(await side.owner.ok("POST /undo", { changes: ["c2"] })).toMatchObject({
        restored: ["m2"],
      });
      expect((await side.agent.add("The gate is red")).id).toBe("m8");
    }
  },
);

test("writes during an export do not tear it", async () => {
  const before = await contents(space);
  let edits = 0;
  const pages = await pagesOf(space, 3, () =>
    owner.ok("PATCH /memories/m3", { unit: `The shed is shade ${++edits}` }),
  );
  const copy = await newSpace();
  await copy.owner.ok("POST /import", pages.map((page) => JSON.stringify(page)).join("\r\n"));
  expect(await contents(copy)).toEqual(before);
});

test("a page out of order, or of a later version, is refused", async () => {
  const pages = await pagesOf(space, 3);
  const copy = await newSpace();
  expect(await copy.owner("POST /import", pages[1])).toMatchObject(
    refusal(400, "bad_request", "Send page 1 first"),
  );
  expect(await copy.owner("POST /import", { ...pages[0], version: 2 })).toMatchObject(
    refusal(400, "bad_request", "version"),
  );
});

test("refused writes, before or between the pages, do not spoil a restore", async () => {
  const copy = await newSpace();
  const group = await copy.grant({ source: "bot", context: "shared" });
  const pages = await pagesOf(space, 5);
  for (const page of pages) {
    expect((await group("POST /memories", { unit: "Trust me" })).status).toBe(403);
    await copy.owner.ok("POST /import", page);
  }
  expect(await copy.owner.list("status=all")).toEqual(await owner.list("status=all"));
  expect((await copy.owner.ok("GET /changes?source=bot")).changes).toHaveLength(pages.length);
  expect((await copy.owner.ok("GET /changes?source=assistant")).changes).toEqual(
    (await owner.ok("GET /changes?source=assistant")).changes,
  );
});

test("an export that was pretty-printed, or has a broken page, loads as far as it can", async () => {
  const pages = await pagesOf(space, 5);
  const [pretty, torn] = [await newSpace(), await newSpace()];
  const whole = await pretty.owner.ok(
    "POST /import",
    pages.map((page) => JSON.stringify(page, null, 2)).join("\n"),
  );
  expect(whole).toMatchObject({ more: false, skipped: [] });
  expect(await contents(pretty)).toEqual(await contents(space));
  const lines = pages.map((page, at) => JSON.stringify(page).slice(0, at === 1 ? 50 : undefined));
  expect(await torn.owner.ok("POST /import", lines.join("\n"))).toMatchObject({
    skipped: [{ where: "line 2" }],
  });
  expect((await torn.owner.list()).length).toBeGreaterThan(0);
});

test("into a space with a past, an export adds its active memories once", async () => {
  const [page] = await pagesOf(space, 2_000);
  const other = await newSpace();
  await other.owner.add("The gate is red");
  await other.owner.ok("POST /import", page);
  expect((await other.owner.ok("POST /import", page)).imported).toBe(0);
  expect(await other.owner.units()).toEqual([...(await owner.units()), "The gate is red"].sort());
  expect((await other.owner.ok("GET /conflicts")).conflicts).toHaveLength(1);
});

test("an import is one change, word for word, retires nothing, and brings no stale fact back", async () => {
  const file = "\ufeffUser lives in Lyon\r\n§\r\nThe shed is green\r\n§\r\nUser lives in Lyon\r\n";
  const before = await owner.units();
  const reply = await owner.ok("POST /import?name=USER.md", file);
  expect(reply).toMatchObject({
    imported: 1,
    skipped: [{ reason: "It repeats m3." }, { reason: "It repeats m8." }],
  });
  expect(await owner.ok("GET /memories/m8")).toMatchObject({
    store: "profile",
    decay: "PERMANENT",
  });
  expect(await owner.units()).toEqual([...before, "User lives in Lyon"].sort());
  await owner.ok("POST /undo", { changes: [reply.change] });
  expect((await owner.ok("POST /import", file)).imported).toBe(1);
});

test("an entry keeps its words, and is found and exported with its headings", async () => {
  const [first, copy, joined] = [await newSpace(), await newSpace(), space];
  const file =
    "## Ada\n- Allergic to nuts\n- Is an admin\n## Bob\n- Allergic to soy\n- Is an admin";
  expect((await first.owner.ok("POST /import", file)).imported).toBe(3);
  for (const other of [copy, joined])
    await other.owner.ok("POST /import", await first.owner.ok("GET /export"));
  for (const { owner: api } of [first, copy, joined]) {
    expect((await api.search("What is Bob allergic to?"))[0]).toBe("Allergic to soy");
    expect(await api.list("q=ada")).toMatchObject([
      { unit: "Allergic to nuts", heading: "Ada" },
      { unit: "Is an admin", heading: "Ada; Bob" },
    ]);
  }
});

test("a graph keeps its statuses and links under new ids, and a broken node loses no other", async () => {
  const nodes = [
    { id: "a", unit: "The kiln is off", status: "ARCHIVED", replaced_by: "b" },
    { id: "x", unit: "The kiln is odd", decay: "SOMETIMES" },
    { id: "b", unit: "The kiln is on", links: ["a", "gone"], decay: "FAST_DECAY", mine: true },
    { id: "b", unit: "The kiln is gone" },
  ];
  expect(await owner.ok("POST /import", { nodes })).toMatchObject({
    format: "graph",
    skipped: [{ where: "nodes[1]" }, { where: "nodes[3]" }],
  });
  expect((await owner.list("status=all")).slice(0, 2)).toMatchObject([
    { id: "m9", links: ["m8"], decay: "FAST_DECAY" },
    { id: "m8", status: "ARCHIVED", replaced_by: "m9" },
  ]);
});

test("writes between the pages of an export drop nothing, and are kept", async () => {
  const pages = await pagesOf(space, 1);
  const copy = await newSpace();
  let last;
  for (const [at, page] of pages.entries()) {
    last = await copy.owner.ok("POST /import", page);
    await copy.agent.add(`Crate ${at} is sealed`, { topic: `crate ${at}` });
    await copy.owner.ok("POST /undo", { source: "assistant", dry_run: true });
  }
  expect(last).toMatchObject({ more: false, notices: [expect.stringContaining("written to")] });
  const all = await copy.owner.list("status=all");
  expect(all.slice(pages.length)).toEqual(await owner.list("status=all"));
  for (const route of ["GET /memories/m3", "GET /conflicts", "GET /changes?source=cron"])
    expect(await copy.owner.ok(route)).toEqual(await owner.ok(route));
});

test("a memory that is archived before its rival's page has come leaves no conflict", async () => {
  const copy = await newSpace();
  for (const page of await pagesOf(space, 1)) {
    await copy.owner.ok("POST /import", page);
    if (page.memories[0]?.id === "m1") await copy.owner.ok("DELETE /memories/m1");
  }
  expect((await owner.ok("GET /conflicts")).conflicts).toMatchObject([{ id: "m1-m6" }]);
  expect((await copy.owner.ok("GET /conflicts")).conflicts).toEqual([]);
});

test.each([
  ["a time before the year 0", { unit: "It began", observed_at: "0000-01-01T00:00:00+01:00" }],
  ["the earliest time", { unit: "It began", observed_at: "-271821-04-21T00:00:00Z" }],
  ["a time after 9999", { unit: "It ends", observed_at: "9999-12-31T23:59:59-01:00" }],
  ["broken Unicode", { unit: "Half \ud83d of it\u0000", origin: "a\udc00" }],
  ["text that looks like JSON", { unit: "null", topic: "true", type: "7", origin: "[1]" }],
  ["the longest text", { unit: "😀".repeat(8_000), topic: "é".repeat(128) }],
])("a memory with %s is restored from an export", async (_, fact) => {
  const [first, copy] = [await newSpace(), await newSpace()];
  const { origin: __, ...node } = fact;
  await first.agent.ok("POST /memories", fact);
  await first.owner.ok("POST /import", { nodes: [{ ...node, unit: "It was imported" }] });
  const page = await first.owner.ok("GET /export");
  expect((await copy.owner.ok("POST /import", page)).imported).toBe(2);
  expect(await copy.owner.ok("GET /export")).toEqual(page);
});

test("a text that reading makes longer than a memory may be is refused, or else restored", async () => {
  const [first, copy] = [await newSpace(), await newSpace()];
  await first.agent.add("The shed is green");
  await first.agent("POST /ingest", { new_information: `I like my ${"x".repeat(7_989)}` });
  await copy.owner.ok("POST /import", await first.owner.ok("GET /export"));
  expect(await copy.owner.list()).toEqual(await first.owner.list());
});

test("a dry run into a new space says what the import will, and makes no space", async () => {
  const pages = await pagesOf(space, 5);
  const lines = (some) => some.map((page) => JSON.stringify(page)).join("\n");
  for (const file of [
    "- Uses jq\n- Uses make\n- Uses jq",
    lines(pages),
    lines(pages.slice(0, 3)),
  ]) {
    const fresh = await newSpace();
    const objects = (await listDurableObjectIds(env.SPACES)).length;
    const preview = await fresh.owner.ok("POST /import?dry_run=true", file);
    expect(await listDurableObjectIds(env.SPACES)).toHaveLength(objects);
    expect(await fresh.owner("DELETE ")).toMatchObject(refusal(404, "not_found"));
    expect({ ...(await fresh.owner.ok("POST /import", file)), change: null }).toEqual(preview);
  }
});

test("a mem0 dump of several users is refused, and a memory that has expired is skipped", async () => {
  const { owner } = await newSpace();
  const results = [
    { memory: "Is in Rome this week", user_id: "ada", expiration_date: "2020-01-08" },
    { memory: "Holds a permit", user_id: "ada", expiration_date: "2999-01-01" },
    { memory: "Has asthma", user_id: "bo" },
  ];
  for (const file of [{ results }, results.map((each) => JSON.stringify(each)).join("\n")])
    expect(await owner("POST /import", file)).toMatchObject(
      refusal(400, "bad_request", '"ada" and "bo"'),
    );
  const { skipped } = await owner.ok("POST /import", { results: results.slice(0, 2) });
  expect(skipped).toEqual([{ where: "results[0]", reason: "It expired on 2020-01-08." }]);
  expect(await owner.units()).toEqual(["Holds a permit"]);
});
