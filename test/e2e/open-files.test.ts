// Too few open files. Each test mostly waits for workerd to close idle objects, so they run at once.

import { afterAll, describe, expect, test } from "vitest";
import { createClient, sync } from "../../src/client/index.ts";
import { embeddingsServer } from "../support/embeddings.ts";
import { times } from "../support/http.ts";
import { LONG } from "../support/long.ts";
import { cleanUp, onCleanUp, serve, until, withOpenFiles } from "../support/serve.ts";

afterAll(cleanUp);

describe.skipIf(process.platform === "win32").concurrent("with few open files", LONG, () => {
  test("400 nodes are synced under a limit of 1,024 open files", async () => {
    const [roomy, limited] = [await serve(), await serve({ command: withOpenFiles(1_024) })];
    expect(limited.output).toContain("The limit on open files is 1,024");
    const reports = [{ basis: "a" }];
    await Promise.all(
      times(400, (at) => roomy.client.fuseNode({ node: `n${at}`, basis: ["a"], reports })),
    );
    expect((await sync(roomy.client, limited.client)).failed).toEqual([]);
    const admin = createClient({ url: limited.url, key: limited.admin_token });
    const { key } = await admin.createTenant({ tenant: "other" });
    const other = createClient({ url: limited.url, key });
    expect((await other.fuseNode({ node: "n", basis: ["a"], reports })).score).toBe(1);
    expect((await limited.client.listNodes({ limit: 500 })).nodes).toHaveLength(400);
  });

  test("more alarms are due at a start than there are files for, and all of them ring", async () => {
    const endpoint = await embeddingsServer(() => [1, 0]);
    onCleanUp(endpoint.close);
    // Each space's alarm is still waiting for its vector when the server is killed.
    endpoint.intercept = () => new Promise(() => {});
    const first = await serve({ env: endpoint.env });
    await Promise.all(
      times(90, (at) => first.owner(`POST /api/spaces/s${at}/memories`, { unit: `Crate ${at}` })),
    );
    await first.kill();
    const asked = new Set();
    endpoint.intercept = ([text]) => void asked.add(text);
    const server = await serve({
      data: first.data,
      env: endpoint.env,
      command: withOpenFiles(256),
    });
    await until(async () => (await server.client.whoami()) && asked.size === 90);
    expect(server.output).not.toContain("workerd/");
  });

  test("spaces that wait for an embeddings endpoint, or try it again, stay within the open files", async () => {
    const endpoint = await embeddingsServer(() => [1, 0]);
    onCleanUp(endpoint.close);
    endpoint.intercept = ([text]) => (text.endsWith("0") ? new Promise(() => {}) : 429);
    const server = await serve({ env: endpoint.env, command: withOpenFiles(256) });
    const statuses = new Set();
    for (let at = 0; at < 100; at++) {
      const unit = `Crate ${at}`;
      statuses.add((await server.owner(`POST /api/spaces/s${at}/memories`, { unit })).status);
    }
    expect([...statuses]).toEqual([200]);
  });
});
