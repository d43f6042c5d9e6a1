import { expect, test } from "vitest";
import { admin, as, newTenant } from "../../support/worker.ts";

const remember = (api, space, unit = "The password is tulip42") =>
  api(`POST /api/spaces/${space}/memories`, { unit });

test("a new space starts with the settings of its longest prefix", async () => {
  const { owner, grant } = await newTenant();
  const agent = await grant({ source: "assistant" });
  await remember(agent, "user-old");
  // This gives no fact, so it makes no space, and must not settle its settings.
  await agent("POST /api/spaces/user-ada/ingest", { new_information: "Hello!" });
  await owner("PUT /api/spaces/user-*", { secrets: "keep" });
  await owner("PUT /api/spaces/user-*", { memory_lifespan: "9 days" });
  await owner("PUT /api/spaces/user-guest-*", { policy: { notes: "read_only" } });

  expect((await remember(agent, "user-ada")).body.memory.unit).toContain("tulip42");
  const settings = { secrets: "keep", memory_lifespan: "9 days" };
  for (const name of ["user-ada", "user-*"])
    expect((await agent(`GET /api/spaces/${name}`)).body).toMatchObject(settings);
  expect((await remember(agent, "user-guest-1")).body.error).toBe("shield_refused");
  for (const name of ["user-old", "user-guest-1"])
    expect((await agent(`GET /api/spaces/${name}`)).body.secrets).toBe("mask");
  expect((await remember(agent, "user-*")).status).toBe(400);
  expect((await owner("GET /api/spaces")).body.templates).toEqual(["user-*", "user-guest-*"]);

  expect((await owner("DELETE /api/spaces/user-*")).status).toBe(200);
  expect((await owner("GET /api/spaces/user-*")).status).toBe(404);
  expect((await remember(agent, "user-cy")).body.memory.unit).toBe("The password is […]");
  expect((await agent("GET /api/spaces/user-ada")).body).toMatchObject(settings);
});

test("a key cannot set a template that reaches past its own spaces", async () => {
  const { grant } = await newTenant();
  const limited = await grant({ source: "x", role: "owner", spaces: ["team-a*"] });
  expect((await limited("PUT /api/spaces/team-*", {})).status).toBe(403);
  expect((await limited("PUT /api/spaces/team-ab*", {})).status).toBe(200);
});

const asFirstSaved = (records) =>
  JSON.parse(JSON.stringify(records).replace(/,\\?"secrets_default\\?":\\?"mask\\?"/g, ""));

test.each([
  ["an owner's choice to keep secrets", (records) => records, "keep"],
  ["no such choice from when that was the default", asFirstSaved, "mask"],
])("a backup carries templates, every text, and %s", async (_, saved, secrets) => {
  const [tenant, backup] = [crypto.randomUUID(), crypto.randomUUID()];
  const { key } = (await admin("POST /api/tenants", { tenant })).body;
  const owner = as(key);
  await owner("PUT /api/spaces/user-*", { secrets: "keep", memory_lifespan: "9 days" });
  await remember(owner, "user-1");
  const records = saved((await admin(`GET /api/tenants/${tenant}/backup`)).body.records);
  await admin(`DELETE /api/tenants/${tenant}`);
  const restored = await admin(`POST /api/tenants/${tenant}/restore`, { backup, records });
  expect(restored.body).toEqual({ state: "restored" });
  for (const name of ["user-*", "user-1"]) {
    const { body } = await owner(`GET /api/spaces/${name}`);
    expect(body).toMatchObject({ secrets, memory_lifespan: "9 days" });
  }
  expect((await owner("GET /api/spaces/user-1/memories/m1")).body.unit).toContain("tulip42");
});
