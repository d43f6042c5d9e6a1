import { expect, test } from "vitest";
import { newSpace } from "../../support/space.ts";
import { newTenant } from "../../support/worker.ts";

const PASSWORD = "The wifi password is tulip42";
const LAX = { profile: "off", notes: "off", shared: "off", mode: "observe" };

/** The pages of a space that has turned everything off. */
async function laxExport(limit = 100) {
  const { owner } = await newSpace();
  const policy = { ...LAX, scheduled: "read_only", trusted_sessions: ["a", "b"] };
  await owner.ok("PUT", { policy, secrets: "keep", agent_name: "scribe" });
  await owner.add(PASSWORD);
  const pages = [await owner.ok(`GET /export?limit=${limit}`)];
  while (pages.at(-1).cursor)
    pages.push(await owner.ok(`GET /export?limit=${limit}&cursor=${pages.at(-1).cursor}`));
  return pages;
}

test.each(["user-*", "user-1"])("an export loosens nothing that was set on %s", async (name) => {
  const tenant = await newTenant();
  const policy = { profile: "read_only", trusted_sessions: ["b", "c"] };
  await tenant.owner(`PUT /api/spaces/${name}`, { policy, memory_lifespan: "90 days" });
  const { owner, agent } = await newSpace("user-1", tenant);
  const [page] = await laxExport();

  const { notices } = await owner.ok("POST /import?dry_run=true", page);
  expect(notices).toEqual(
    expect.arrayContaining([
      'The setting profile stays "read_only", though the export has "off".',
      'The setting mode stays "block", though the export has "observe".',
      'The setting secrets stays "mask", though the export has "keep".',
      'The export changes the setting scheduled from "off" to "read_only".',
    ]),
  );
  expect((await owner.ok("POST /import", page)).notices).toEqual(notices);
  expect(await owner.ok("GET")).toMatchObject({
    policy: {
      profile: "read_only",
      notes: "no_delete",
      shared: "read_only",
      scheduled: "read_only",
      mode: "block",
      trusted_sessions: ["b"],
    },
    memory_lifespan: "90 days",
    agent_name: "scribe",
    secrets: "mask",
  });
  expect(await owner.units()).toEqual(["The wifi password is […]"]);
  expect((await agent("POST /memories", { unit: "User likes tea" })).status).toBe(403);
});

test("an export that makes a space brings all its settings, and the preview names them", async () => {
  const [{ owner }, [page]] = [await newSpace(), await laxExport()];
  const { notices } = await owner.ok("POST /import?dry_run=true", page);
  expect(notices).toContain('The export changes the setting mode from "block" to "observe".');
  expect((await owner.ok("POST /import", page)).notices).toEqual(notices);
  expect(await owner.ok("GET")).toMatchObject({ policy: LAX, secrets: "keep" });
  expect(await owner.units()).toEqual([PASSWORD]);
});

test("an export from when keep was the default masks from then on, and no page loses text", async () => {
  const { owner } = await newSpace();
  const pages = (await laxExport(1)).map(({ secrets_default: _, ...page }) => page);
  expect(pages).toHaveLength(2);
  for (const page of pages) await owner.ok("POST /import", page);
  expect((await owner.ok("GET")).secrets).toBe("mask");
  expect(await owner.units()).toEqual([PASSWORD]);

  const keeping = await newSpace();
  await keeping.owner.ok("PUT", { secrets: "keep" });
  for (const page of pages) await keeping.owner.ok("POST /import", page);
  expect((await keeping.owner.ok("GET")).secrets).toBe("keep");
});
