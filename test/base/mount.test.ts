import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { createApp } from "../../src/worker.ts";
import { caller, MCP_HEADERS, refusal } from "../support/http.ts";
import { newTenant, ORIGIN } from "../support/worker.ts";

function mounted(basePath, key?) {
  const app = createApp({ basePath });
  return caller((url, init) => app.fetch(new Request(url, init), env), ORIGIN, key);
}

test.each([
  ["/mf", "/mf"],
  ["mf", "/mf"],
  ["/mf/", "/mf"],
  ["/api/v1.2/nodes", "/api/v1.2/nodes"],
  ["/", ""],
])("the base path %s serves everything under %j", async (basePath, base) => {
  const api = mounted(basePath, (await newTenant()).key);
  const sent = { basis: ["a"], reports: [{ basis: "a", delta: 4 }] };
  expect((await api(`POST ${base}/api/nodes/a%2Fb/fuse`, sent)).body).toMatchObject({
    node: "a/b",
    score: 4,
  });
  const params = { name: "decision", arguments: { node: "a/b" } };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  expect(JSON.stringify((await api(`POST ${base}/mcp`, call, MCP_HEADERS)).body)).toContain("ship");

  expect((await api(`GET ${base}/openapi.json`)).body.servers).toEqual([{ url: ORIGIN + base }]);
  expect((await api(`GET ${base}/api/health`)).body.endpoints).toContain(`POST ${base}/api/fuse`);
  for (const document of ["skill.md", "llms.txt"]) {
    const { body } = await api(`GET ${base}/${document}`);
    expect(body).toContain(`${ORIGIN}${base}/openapi.json`);
    expect(body.replaceAll(ORIGIN + base, "")).not.toContain(ORIGIN);
  }
  for (const page of [base, `${base}/`]) {
    const { body } = await api(`GET ${page}`);
    const links = [...body.matchAll(/ (?:href|src)="([^"]+)"/g)];
    const answers = await Promise.all(links.map(([, link]) => api(`GET ${link}`)));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  }
  expect((await api(`GET ${base}/api/fuse`)).headers.get("Allow")).toBe("POST");
  expect((await api(`OPTIONS ${base}/api/fuse`)).status).toBe(204);
});

test.each(["/", "/api/health", "/mfx/api/health", "/mf/nothing"])(
  "%s is not a route",
  async (path) => {
    expect(await mounted("/mf")(`GET ${path}`)).toMatchObject(
      refusal(404, "not_found", "GET /mf/api/health"),
    );
  },
);

test.each(["/:tenant", "/mf/*", '/"><b', "/a b", "//host", "/a/../b", "https://host/mf"])(
  "the base path %s is refused",
  (basePath) => expect(() => createApp({ basePath })).toThrow("basePath must be"),
);
