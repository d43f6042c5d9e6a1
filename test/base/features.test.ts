import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import countersOnly from "../support/counters-worker.ts";
import { caller, refusal } from "../support/http.ts";
import { fetchWith, newTenant, ORIGIN } from "../support/worker.ts";

test("a Worker without memory refuses to back up a tenant that has spaces", async () => {
  const { name, owner } = await newTenant();
  const send = (url, init) => countersOnly.fetch(new Request(url, init), env);
  const backUp = () => caller(send, ORIGIN, env.ADMIN_TOKEN)(`GET /api/tenants/${name}/backup`);
  expect((await backUp()).status).toBe(200);
  await owner("PUT /api/spaces/home", {});
  expect(await backUp()).toMatchObject(refusal(501, "durable_disabled", "has spaces"));
});

test("the whole service is stateless until the objects of every feature are bound", async () => {
  const anyone = caller(fetchWith({ ...env, SPACES: undefined }), ORIGIN);
  expect((await anyone("GET /api/health")).body.durable).toBe(false);
  expect(await anyone("GET /api/nodes")).toMatchObject(refusal(501, "durable_disabled"));
});

test("changes that reach a space's template at once are all kept", async () => {
  const { owner } = await newTenant();
  const changes = [
    { agent_name: "scout" },
    { agent_domain: "sailing" },
    { policy: { mode: "observe" } },
    { secrets: "keep" },
  ];
  await Promise.all(changes.map((change) => owner("PUT /api/spaces/team-*", change)));
  expect((await owner("GET /api/spaces/team-*")).body).toMatchObject(Object.assign({}, ...changes));
});
