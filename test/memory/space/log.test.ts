import { beforeEach, expect, test } from "vitest";
import { refusal } from "../../support/http.ts";
import { agent, freshSpace, owner, space } from "../../support/space.ts";

beforeEach(freshSpace);
const log = async (query = "") => (await owner.ok(`GET /changes${query}`)).changes;

test("a conflict is settled only at the versions that were read, and the log says what stayed", async () => {
  const job = await space.grant({ source: "cron", context: "scheduled" });
  await agent.tell("User lives in Porto");
  await job.tell("User lives in Ghent");
  await agent.ok("PATCH /memories/m2", { unit: "User lives in Lyon" });
  const settle = (version) =>
    owner("POST /conflicts/m1-m2", { keep: "old", if_versions: { old: 1, new: version } });
  expect(await settle(1)).toMatchObject(refusal(409, "version_conflict"));
  expect(await agent.units()).toHaveLength(2);
  expect((await settle(2)).status).toBe(200);
  expect((await log())[0]).toMatchObject({ kind: "settle", kept: ["m1"] });
});

test("a change is marked as undone, also under a filter, until its undo is undone", async () => {
  await agent.add("The API is on v9", { origin: "page" });
  const undoneBy = async () => (await log("?origin=page"))[0].undone_by;
  for (const [undone, mark] of [
    ["c1", "c2"],
    ["c2", undefined],
    ["c3", "c2"],
  ]) {
    await owner.ok("POST /undo", { changes: [undone] });
    expect(await undoneBy()).toBe(mark);
  }
});

test("a change that an undo left alone is not marked", async () => {
  await agent.add("The API is on v9", { origin: "page" });
  await agent.add("The build uses make", { origin: "page" });
  await agent.ok("PATCH /memories/m1", { unit: "The API is on v2" });
  await owner.ok("POST /undo", { origin: "page" });
  expect((await log("?origin=page")).map(({ undone_by }) => undone_by)).toEqual(["c4", undefined]);
});

test("what the basis drops is logged as refused, and can be erased", async () => {
  await owner.ok("PUT ", { basis: ["work"] });
  const unit = "Mars is in retrograde";
  const reply = await agent.ok("POST /ingest", { facts: [{ unit, basis: "stars" }] });
  expect(reply.change).toBe(null);
  expect(await log()).toMatchObject([
    { id: "c1", outcome: "refused", writes: [{ unit, ignored: "off_basis" }] },
  ]);
  await owner.ok("POST /changes/c1/erase");
  expect(JSON.stringify(await log())).not.toContain("Mars");
});
