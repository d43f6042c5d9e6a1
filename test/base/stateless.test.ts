import { env } from "cloudflare:workers";
import { describe, expect, test } from "vitest";
import { toWire } from "../../src/base/api/http.ts";
import { operationList } from "../../src/service/api.ts";
import shapes from "../fixtures/demo-shapes.json?raw";
import cases from "../fixtures/fusion.json?raw";
import { caller, refusal } from "../support/http.ts";
import { expectShape } from "../support/shape.ts";
import { anyone, fetchWith, newTenant, ORIGIN } from "../support/worker.ts";

describe("the demo", () => {
  test.each(Object.entries(JSON.parse(shapes)))(
    "GET %s has the original's shape",
    async (path, shape) => {
      const { status, body, headers } = await anyone(`GET ${path}`);
      expect(status).toBe(200);
      expect(headers.get("Access-Control-Allow-Origin")).toBe("*");
      expectShape(body, shape, { anyTexts: true });
    },
  );

  test("its payload can be sent to /api/fuse as it is", async () => {
    const { payload } = (await anyone("GET /api/build-payload")).body;
    const { result } = (await anyone("GET /api/demo-run")).body;
    expect((await anyone("POST /api/fuse", payload)).body).toEqual(result);
  });
});

describe("POST /api/fuse", () => {
  test.each(JSON.parse(cases))("$name", async ({ request, status, reply }) => {
    const answer = await anyone("POST /api/fuse", request);
    expect(answer.status).toBe(status);
    expectShape(answer.body, reply);
  });

  test.each([
    [{ id: "" }, "malformed_report"],
    [{ id: "x".repeat(129) }, "malformed_report"],
    [{ id: "\ud800" }, "malformed_report"],
    [{ id: 2 ** 53 }, "malformed_report"],
    [{ source: ["ci"] }, "malformed_report"],
    [{ attempt: 2 }, "malformed_report"],
    [{ id: "a", attempt: 0 }, "malformed_report"],
    [{ node: 7 }, "wrong_node"],
    [{ basis: ["a"] }, "off_basis"],
    [{ ID: "a" }, "invalid_delta"],
    [{ detla: -5 }, "invalid_delta"],
    [{ op: "dec", ammount: 5 }, "invalid_delta"],
    [{ delta: "" }, "invalid_delta"],
    [{ delta: 1e12 + 1 }, "invalid_delta"],
    [{ op: "inc", amount: 2, delta: 3 }, "invalid_delta"],
  ])("a report with %j is %s, and its batch goes on", async (fields, reason) => {
    const reports = [{ basis: "a", ...fields }, { basis: "a" }];
    const { body } = await anyone("POST /api/fuse", { basis: ["a"], reports });
    expect(body).toMatchObject({ score: 1, ignored: [{ reason }] });
  });

  test("a report that is a string of deep JSON does not fail its batch", async () => {
    const reports = [{ basis: "a" }, `${'{"a":'.repeat(70)}1${"}".repeat(70)}`];
    const { body } = await anyone("POST /api/fuse", { basis: ["a"], reports });
    expect(body).toMatchObject({ score: 1, ignored: [{ reason: "malformed_report" }] });
  });

  test("a rule may differ by dimension, and names what it still waits for", async () => {
    const { body } = await anyone("POST /api/fuse", {
      basis: ["Tests", "__proto__"],
      min_per_basis: JSON.parse('{"tests": "3", "__proto__": 2}'),
      reports: [{ basis: "tests", delta: 3 }, { basis: "__proto__" }],
    });
    expect(body.waiting_for).toEqual(["a total of 2 on __proto__ (now 1)"]);
  });

  test.each([
    [{ min_sources: { other: 1 } }, 'min_sources names "other"'],
    [{ min_sources: -1 }, "min_sources must not be negative"],
    [{ treshold: 9 }, "did you mean threshold?"],
    [{ minSources: 2 }, "did you mean min_sources?"],
  ])("%j would lower the bar in silence, so it is refused", async (fields, detail) => {
    const answer = await anyone("POST /api/fuse", { basis: ["a"], ...fields });
    expect(answer).toMatchObject(refusal(400, "bad_request", detail));
  });

  test("a dimension cannot forge a trace line either", async () => {
    const name = "a|b%\u2028";
    const { body } = await anyone("POST /api/fuse", {
      node: "n|x",
      basis: [`${name}c`],
      reports: [{ basis: `${name}c` }],
    });
    expect(body.trace.map((line) => line.split("|").length)).toEqual([4, 4, 5]);
    expect(body.trace[0]).toBe("fusion_accept|n%7Cx|a%7Cb%25%E2%80%A8c|delta=1");
  });
});

describe("POST /api/shield/judge", () => {
  const call = { tool: "memory", input: { action: "remove", target: "user", old_text: "x" } };

  test("refuses a delete, with advice", async () => {
    const { body } = await anyone("POST /api/shield/judge", { call });
    expect(body).toMatchObject({ decision: "deny", message: expect.stringContaining("Instead") });
  });

  test("does not take a misspelt context for a direct chat", async () => {
    const answer = await anyone("POST /api/shield/judge", { call, contxt: { kind: "shared" } });
    expect(answer).toMatchObject(refusal(400, "bad_request", "did you mean context?"));
  });
});

describe("POST /api/basis", () => {
  test.each([
    ["Build a parser that supports JSON, YAML and TOML.", "parser", ["JSON", "YAML", "TOML"]],
    [
      "Make a todo app with drag and drop, tags, and due dates",
      "todo",
      ["drag and drop", "tags", "due dates"],
    ],
    [
      "Ship release 42. It must pass lint, tests and review.",
      "release-42",
      ["lint", "tests", "review"],
    ],
    ["Write a CLI for ops that can deploy and roll back.", "cli", ["deploy", "roll back"]],
    [
      "Checkout page requirements: cart; payment; receipt",
      "checkout-page-requirements",
      ["cart", "payment", "receipt"],
    ],
    [
      "Create a blog:\r\n\r\n- **Posts**: long ones\r\n  - drafts\r\n- [ ] comments\r\n* RSS.\r\n",
      "blog",
      ["Posts", "drafts", "comments", "RSS"],
    ],
    ["Ship v2.0 when tests, lint, and docs pass.", "v2-0", ["tests", "lint", "docs"]],
    [
      "Before release, tests, security review and docs must be done.",
      "before-release",
      ["tests", "security review", "docs"],
    ],
    [
      "Make a converter that supports images (PNG, GIF), audio and video.",
      "converter",
      ["images", "audio", "video"],
    ],
    [
      "Build a site that handles 10,000 users, search and drag and drop.",
      "site",
      ["10,000 users", "search", "drag and drop"],
    ],
    [
      "Create a calculator that supports add and subtract, but not divide.",
      "calculator",
      ["add", "subtract"],
    ],
    [
      "Build a blog.\n\nMust have:\n- posts\n- comments\n\nOut of scope:\n- payments",
      "blog",
      ["posts", "comments"],
    ],
    [
      "Build a login that supports OAuth and SAML. Do not include SMS or passwords.",
      "login",
      ["OAuth", "SAML"],
    ],
    ["Requirements: 1. login 2. signup 3. logout", "requirements", ["login", "signup", "logout"]],
    ["Build a CLI.\nRequirements:\nparse args\nread config", "cli", ["parse args", "read config"]],
    [
      "The service needs logging, metrics, tracing, etc.",
      "service",
      ["logging", "metrics", "tracing"],
    ],
    ["Build a store:\n1. Auth: login\n2. Auth: logout", "store", ["Auth: login", "Auth: logout"]],
    ["Steps:\n* back up the\n  data\n* verify\n---", "steps", ["back up the data", "verify"]],
    ["Write a function to sort, filter and dedupe.", "function", ["sort", "filter", "dedupe"]],
    [
      "Build a blog with posts, comments and tags, and don't use a database.",
      "blog",
      ["posts", "comments", "tags", "don't use a database"],
    ],
    [
      "A habit tracker with streaks, reminders, and charts",
      "habit-tracker",
      ["streaks", "reminders", "charts"],
    ],
    ["login, signup, password reset", "login", ["login", "signup", "password reset"]],
    ["Make a forum where people post and vote, using Go and SQLite", "forum", ["post", "vote"]],
    ["Make a timer (start, pause, reset)", "timer", ["start", "pause", "reset"]],
    ["Make a player - playlists, shuffle", "player", ["playlists", "shuffle"]],
    ["Write a scraper. It must retry. It should log.", "scraper", ["retry", "log"]],
    ["1. lint\n2) tests\n3. Lint", "task", ["lint", "tests"]],
  ])("%j", async (prompt, node, basis) => {
    expect((await anyone("POST /api/basis", { prompt })).body).toEqual({ node, basis });
  });

  test.each([
    "",
    "Make it good.",
    "Build a simple, fast, modern site",
    "I went to Paris, Rome and Berlin.",
    "Hello, how are you, my friend?",
    "Thanks for your help, see you soon.",
  ])("%j lists nothing", async (prompt) => {
    expect(await anyone("POST /api/basis", { prompt })).toMatchObject(
      refusal(400, "bad_request", "lists no"),
    );
  });
});

describe.each([
  ["no bindings", { ADMIN_TOKEN: "token" }],
  ["no admin token", { ...env, ADMIN_TOKEN: undefined }],
])("with %s", (_, bindings) => {
  const api = caller(fetchWith(bindings), ORIGIN, "token");

  test.each(operationList)(
    "%s works if it is stateless, and else says how to turn it on",
    async (_name, operation) => {
      const { method, target, body } = toWire(operation, operation.example);
      const expected =
        operation.access === "public" ? { status: 200 } : refusal(501, "durable_disabled", "serve");
      expect(await api(`${method} ${target}`, body)).toMatchObject(expected);
    },
  );
});

test("keyless POSTs are limited for each address, where the binding exists", async () => {
  const from = (address) =>
    anyone("POST /api/fuse", { basis: ["a"] }, { "CF-Connecting-IP": address });
  let answer = await from("192.0.2.1");
  let sent = 1;
  // The window may roll over once on the way.
  for (; answer.status === 200 && sent <= 1201; sent++) answer = await from("192.0.2.1");
  expect(sent).toBeGreaterThan(600);
  expect(answer).toMatchObject(refusal(429, "rate_limited"));
  expect(answer.headers.get("Retry-After")).toBe("60");
  const { owner } = await newTenant();
  expect(
    (await owner("POST /api/fuse", { basis: ["a"] }, { "CF-Connecting-IP": "192.0.2.1" })).status,
  ).toBe(200);
  expect((await from("192.0.2.2")).status).toBe(200);
});
