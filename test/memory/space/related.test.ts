import { expect, test } from "vitest";
import { times } from "../../support/http.ts";
import { newSpace } from "../../support/space.ts";

test("a caller sees what stayed active near a new fact, and can retire it", async () => {
  const { agent, grant } = await newSpace();
  const old = { unit: "User cycles to the office", topic: "commute" };
  await agent.ok("POST /ingest", { facts: [old, { unit: "User likes figs" }] });
  const unit = "User's office is now a spare bedroom";
  const { related } = await agent.ok("POST /ingest", { facts: [{ unit }] });
  expect(related).toEqual([{ id: "m3", memories: [{ id: "m1", ...old }] }]);

  const limited = await grant({ source: "ci", stores: ["notes"] });
  expect((await limited.tell("The office has a kettle.")).related).toEqual([]);

  const again = await agent.ok("POST /ingest", { facts: [{ unit, supersedes: ["m1"] }] });
  expect(again.excreted_nodes).toEqual(["m1"]);
  expect(await agent.units("store=profile")).toEqual(["User likes figs", unit]);
});

test("it is bounded, and an erase takes its text out of a kept reply", async () => {
  const { agent, owner, dump } = await newSpace();
  await agent.add("The crate holds marzipan");
  const facts = times(30, (at) => ({ unit: `Crate ${at} is sealed`, topic: `seal ${at}` }));
  const { related } = await agent.ok("POST /ingest", { facts, id: "seals" });
  expect(related.map(({ memories }) => memories.map(({ id }) => id))).toEqual(
    times(25, () => ["m1"]),
  );
  await owner.ok("DELETE /memories/m1?erase=true");
  expect(await dump()).not.toContain("marzipan");
});
