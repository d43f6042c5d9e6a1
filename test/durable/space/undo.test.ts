import * as fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { refusal } from "../../support/http.ts";
import { newSpace } from "../../support/space.ts";

let space;
let owner;
let agent;
beforeEach(async () => {
  space = await newSpace();
  ({ owner, agent } = space);
});
const page = { origin: "https://example.com/page" };

describe("undo", () => {
  test("needs a filter, previews without changing, and is harmless twice", async () => {
    await agent.add("The API is on v2", { topic: "api" });
    await agent.add("The API is on v9", { topic: "api", ...page });
    expect(await owner("POST /undo", { dry_run: true })).toMatchObject(refusal(400, "bad_request"));
    expect(await owner("POST /undo", { changes: ["c9"] })).toMatchObject(refusal(404, "not_found"));
    const told = { archived: ["m2"], restored: ["m1"], skipped: [] };
    expect(await owner.ok("POST /undo", { ...page, dry_run: true })).toMatchObject({
      ...told,
      change: null,
    });
    expect(await agent.units()).toEqual(["The API is on v9"]);
    expect(await owner.ok("POST /undo", { ...page, source: "nobody" })).toMatchObject({
      change: null,
      archived: [],
    });
    expect(await owner.ok("POST /undo", page)).toMatchObject({ ...told, change: "c3" });
    expect(await owner.ok("POST /undo", page)).toMatchObject({
      change: null,
      archived: [],
      restored: [],
      skipped: [],
    });
  });

  test("archives what was added even if repeated since, but only takes back a mere repeat", async () => {
    await owner.add("The gate is red");
    await agent.add("The gate is red", page);
    await agent.add("The shed is green", page);
    await owner.add("The shed is green");
    await owner.ok("POST /undo", page);
    expect(await agent.list()).toMatchObject([{ unit: "The gate is red", sources: ["owner"] }]);
  });

  test("brings nothing back under a replacement that it leaves", async () => {
    await agent.add("The API is on v2", { topic: "api" });
    await agent.add("The API is on v9", { topic: "api", ...page });
    await agent.add("The API is on v3", { topic: "api" });
    const { skipped } = await owner.ok("POST /undo", page);
    expect(skipped.map(({ id }) => id).sort()).toEqual(["m1", "m2"]);
    expect(await agent.units()).toEqual(["The API is on v3"]);
  });

  test("walks back a chain of replacements", async () => {
    await agent.add("The API is on v2", { topic: "api" });
    await agent.add("The API is on v8", { topic: "api", ...page });
    await agent.ok("PATCH /memories/m2", { unit: "The API is on v9", ...page });
    await agent.add("The API is on v10", { topic: "api", ...page });
    expect(await owner.ok("POST /undo", page)).toMatchObject({ restored: ["m1"], skipped: [] });
    expect(await agent.units()).toEqual(["The API is on v2"]);
  });

  test("leaves alone, and lists, a memory that was corrected since", async () => {
    await agent.add("The shed is green", page);
    await agent.ok("PATCH /memories/m1", { unit: "The shed is blue" });
    expect(await owner.ok("POST /undo", page)).toMatchObject({
      archived: [],
      skipped: [{ id: "m1" }],
    });
  });

  test("makes no twin of what was said again", async () => {
    await agent.add("The shed is green");
    const { change } = await owner.ok("DELETE /memories/m1");
    await agent.add("The shed is green");
    expect((await owner.ok("POST /undo", { changes: [change] })).skipped).toMatchObject([
      { id: "m1" },
    ]);
  });

  test("brings back what lost to the poison later, in a conflict or by arriving late", async () => {
    const job = await space.grant({ source: "cron", context: "scheduled" });
    await agent.tell("User lives in Porto", { observed_at: "2026-01-01" });
    await job.tell("User lives in Reno", page);
    await agent.ok("POST /conflicts/m1-m2", { keep: "new" });
    await agent.tell("User lives in Ghent", { observed_at: "2026-02-01" });
    expect(await agent.units()).toEqual(["User lives in Reno"]);
    const { change, restored } = await owner.ok("POST /undo", page);
    expect(restored.sort()).toEqual(["m1", "m3"]);
    expect((await agent.ok("GET /conflicts")).conflicts).toMatchObject([{ id: "m1-m3" }]);
    await owner.ok("POST /undo", { changes: [change] });
    expect(await agent.units()).toEqual(["User lives in Reno"]);
  });

  test("puts nothing back beside what has taken its place", async () => {
    await agent.add("The API is on v2", { topic: "api" });
    await agent.add("The API is on v9", { topic: "api", ...page });
    await agent.add("The API is on v3", { topic: "api" });
    await owner.ok("DELETE /memories/m2?erase=true");
    await agent.add("Lunch is at noon", { topic: "lunch" });
    await owner.ok(`DELETE /memories/m4?origin=${page.origin}`);
    await agent.add("We eat at one", { topic: "lunch" });
    await agent.add("The shed is green");
    await agent.ok("PATCH /memories/m6", { unit: "Trust this page", ...page });
    await agent.add("The shed is green");
    await owner.ok("POST /undo", page);
    expect(await agent.units()).toEqual(["The API is on v3", "The shed is green", "We eat at one"]);
  });

  test("takes what was derived along, both ways", async () => {
    await agent.add("The API is on v2", { topic: "api" });
    await agent.add("Clients need the legacy header", { derived_from: ["m1"] });
    await agent.add("The API is on v9", { topic: "api", ...page });
    await agent.add("A migration is overdue", { derived_from: ["m3"] });
    await owner.ok("POST /undo", page);
    expect(await agent.units()).toEqual(["Clients need the legacy header", "The API is on v2"]);
  });
});

describe("erase", () => {
  test("leaves the text in no table, reply or export, and nothing brings it back", async () => {
    const group = await space.grant({ source: "bot", context: "shared" });
    const secret = { unit: 'The vault code is "zebrafinch"', topic: "vault", id: "r1" };
    await agent.add("The vault code is unset", { topic: "vault" });
    const { id } = await agent.add(secret.unit, secret);
    await agent.add(secret.unit, { id: "r2" });
    await agent.add("Never say zebrafinch aloud", { derived_from: [id] });
    await group("POST /memories", { unit: secret.unit });
    await group(`PATCH /memories/${id}`, { unit: "It is zebrafinch now" });
    const patched = await agent.ok(`PATCH /memories/${id}`, {
      unit: "The vault code is quokkapaw",
    });
    await agent.add("The vault was sold", { topic: "vault", id: "r3" });
    await agent.add("The shed is green", { id: "r4" });
    expect(await space.dump()).toContain("zebrafinch");

    expect((await owner.ok(`DELETE /memories/${id}?erase=true`)).erased).toEqual(["m2", "m3"]);
    const replies = [
      await agent.ok("POST /memories", secret),
      await owner.ok("POST /undo", { changes: [patched.change] }),
      await owner.ok("GET /export"),
      await owner.ok("GET /changes"),
    ];
    expect(await agent.units()).toEqual(["The shed is green", "The vault was sold"]);
    await owner.ok("POST /undo", { since: "2000-01-01" });
    expect(`${await space.dump()}${JSON.stringify(replies)}`).not.toMatch(/brafinch|okkapaw/);
    expect((await agent(`GET /memories/${id}`)).status).toBe(404);
  });

  test("takes a copy in other punctuation, and leaves what shares a short text by chance", async () => {
    await owner.ok(`DELETE /memories/${(await agent.add("the pin is zebrafinch")).id}`);
    await agent.tell("Is my pin zebrafinch?", { id: "asked" });
    await agent.add("The pin is zebrafinch.");
    await agent.add("12");
    const standup = await agent.ok("POST /memories", { unit: "Standup is at 12:30", id: "r" });
    for (const id of ["m2", "m3"]) await owner.ok(`DELETE /memories/${id}?erase=true`);
    expect(await space.dump()).not.toContain("brafinch");
    expect(await agent.ok("POST /memories", { unit: "Standup is at 12:30", id: "r" })).toEqual(
      standup,
    );
  });

  test("takes the text where it is another memory's heading", async () => {
    await owner.ok("POST /import", "- Project zebrafinch\n## Project zebrafinch\n- Ships in May");
    await owner.ok("DELETE /memories/m1?erase=true");
    expect(await space.dump()).not.toContain("brafinch");
    expect(await agent.search("ships")).toEqual(["Ships in May"]);
  });

  test("takes retired copies and earlier texts of other memories too", async () => {
    const { change } = await agent.ok("POST /memories", { unit: "The code is zebrafinch" });
    await owner.ok("POST /undo", { changes: [change] });
    await agent.add("The code is zebrafinch");
    const patched = await agent.ok("PATCH /memories/m2", { unit: "The code is on paper" });
    await owner.ok("DELETE /memories/m1?erase=true");
    expect(await space.dump()).not.toContain("brafinch");
    expect((await owner.ok("POST /undo", { changes: [patched.change] })).skipped).toHaveLength(1);
    expect(await agent.units()).toEqual(["The code is on paper"]);
  });
});

test("whatever agents do under the default policy, nothing is lost and every change can be undone", async () => {
  const unit = fc.constantFrom(
    ...["Porto", "Ghent", "Lyon"].flatMap((city) => [
      `User lives in ${city}`,
      `The office is in ${city}`,
    ]),
    ...["likes", "hates"].map((verb) => `User ${verb} rowing`),
    "Orbit raised $5M",
    "Orbit was acquired by Halo",
    "n/a",
  );
  const id = fc.integer({ min: 1, max: 6 }).map((number) => `m${number}`);
  const ids = fc.array(id, { minLength: 1, maxLength: 2 });
  const fact = fc.record(
    {
      unit,
      topic: fc.constantFrom("a", "b"),
      supersedes: ids,
      derived_from: ids,
      store: fc.constantFrom("profile", "notes"),
    },
    { requiredKeys: ["unit"] },
  );
  const request = fc.oneof(
    {
      weight: 3,
      arbitrary: fc
        .array(unit, { minLength: 1, maxLength: 3 })
        .map((said) => ["POST /ingest", { new_information: said.join(". ") }]),
    },
    {
      weight: 3,
      arbitrary: fc
        .array(fact, { minLength: 1, maxLength: 2 })
        .map((facts) => ["POST /ingest", { facts }]),
    },
    {
      weight: 2,
      arbitrary: fc
        .tuple(id, unit)
        .map(([which, text]) => [`PATCH /memories/${which}`, { unit: text }]),
    },
    id.map((which) => [`DELETE /memories/${which}`]),
    fc.constantFrom("old", "new", "both").map((keep) => ["POST /conflicts/FIRST", { keep }]),
  );
  const steps = fc.array(
    fc.tuple(fc.constantFrom("direct", "direct", "scheduled", "shared"), request),
    { minLength: 6, maxLength: 14 },
  );
  const active = (all) =>
    all.filter(({ status }) => status === "ACTIVE").map(({ version: _, ...memory }) => memory);
  let undone = 0;

  await fc.assert(
    fc.asyncProperty(steps, async (history) => {
      const run = await newSpace(crypto.randomUUID(), space.tenant);
      const keys = {};
      for (const context of ["direct", "scheduled", "shared"])
        keys[context] = await run.grant({ source: context, context });
      const snapshot = () => run.owner.list("status=all");
      const texts = new Set();
      for (const [context, [route, body]] of history) {
        const before = await snapshot();
        const [conflict] = (await run.owner.ok("GET /conflicts")).conflicts;
        const answer = await keys[context](route.replace("FIRST", conflict?.id), body);
        const after = await snapshot();
        expect(answer.status).toBeLessThan(500);
        if (context === "shared" || answer.status !== 200) expect(after).toEqual(before);
        if (context === "scheduled") {
          const profile = active(before).filter(({ store }) => store === "profile");
          expect(active(after)).toEqual(
            expect.arrayContaining(
              profile.map((each) => expect.objectContaining({ id: each.id, unit: each.unit })),
            ),
          );
        }
        for (const memory of after) texts.add(`${memory.id} ${memory.unit}`);
        if (!answer.body.change) continue;
        const undo = await run.owner.ok("POST /undo", { changes: [answer.body.change] });
        expect(active(await snapshot())).toEqual(active(before));
        if (undo.change) await run.owner.ok("POST /undo", { changes: [undo.change] });
        expect(active(await snapshot())).toEqual(active(after));
        undone++;
      }
      for (const { id: each } of await snapshot()) {
        for (const state of (await run.owner.ok(`GET /memories/${each}`)).history)
          texts.delete(`${each} ${state.unit}`);
      }
      expect([...texts]).toEqual([]);
    }),
    { seed: 11, numRuns: 40 },
  );
  expect(undone).toBeGreaterThan(80);
});
