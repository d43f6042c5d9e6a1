// The alarm with an endpoint. Searching is tested against a real server, in e2e/search.test.ts.
import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { Space } from "../../../durable/memory/space.ts";
import { newSpace } from "../../support/space.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Runs the alarm as it runs after a restart with an endpoint, and gives the wait until the next. */
const ring = (space) =>
  runInDurableObject(space.stub(), async (_, state) => {
    await state.storage.deleteAlarm();
    await new Space(state, { ...env, EMBEDDING_URL: "https://encoder.test/v1" }).alarm();
    const next = await state.storage.getAlarm();
    return next && next - Date.now();
  });
const column = (stub, select) =>
  runInDurableObject(stub, (_, { storage }) => [...storage.sql.exec(select).raw()].flat());
const answering = (reply) => vi.spyOn(globalThis, "fetch").mockImplementation(async () => reply());

test("memories expire while the endpoint fails, and the waits double", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const space = await newSpace();
  await space.owner.ok("PUT ", { memory_lifespan: "30 days" });
  await space.agent.add("Crate 1 is full", { decay: "EPHEMERAL" });
  const endpoint = answering(() => new Response(null, { status: 429 }));
  vi.setSystemTime(Date.now() + 30 * 86_400_000);
  expect(await ring(space)).toBe(2_000);
  expect(await column(space.stub(), "SELECT memory ->> 'status' FROM memories")).toEqual([
    "ARCHIVED",
  ]);
  expect(await ring(space)).toBe(2_000);
  expect(endpoint).toHaveBeenCalledOnce();
  vi.setSystemTime(Date.now() + 2_000);
  expect(await ring(space)).toBe(4_000);
});

test("filling leaves the tenant its summary, and sets no alarm once it is done", async () => {
  const space = await newSpace();
  await space.agent.add("Crate 1 is full");
  await space.tenant.owner("GET /api/spaces");
  answering(() => Response.json({ data: [{ index: 0, embedding: [0.6, -0.8] }] }));
  expect(await ring(space)).toBeNull();
  expect(await column(space.stub(), "SELECT hex(vector) FROM vectors")).toEqual(["5F81"]);
  const tenant = env.TENANTS.getByName(space.tenant.key.split("_")[1]);
  expect(await column(tenant, "SELECT summary FROM members")).toEqual([expect.any(String)]);
});
