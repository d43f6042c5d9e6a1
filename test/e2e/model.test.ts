// The model reader against a local server that answers as OpenAI's chat completions do.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { readWithModel } from "../../src/memory/server/model.ts";

type Answer = (response: ServerResponse) => void;

let answer: Answer;
let received: { path?: string; authorization?: string; body: unknown }[];
const server = createServer(async (request, response) => {
  received.push({
    path: request.url,
    authorization: request.headers.authorization,
    body: await json(request),
  });
  answer(response);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

const logged = vi.spyOn(console, "warn").mockImplementation(() => {});
beforeEach(() => {
  logged.mockClear();
  received = [];
});
afterAll(() => {
  server.closeAllConnections();
  server.close();
});

const sending =
  (status: number, body: unknown, headers = {}): Answer =>
  (response) => {
    response
      .writeHead(status, { "Content-Type": "application/json", ...headers })
      .end(typeof body === "string" ? body : JSON.stringify(body));
  };

const completing = (content: unknown, finish_reason = "stop"): Answer =>
  sending(200, {
    id: "chatcmpl-1",
    object: "chat.completion",
    choices: [
      {
        index: 0,
        finish_reason,
        message: {
          role: "assistant",
          content: typeof content === "object" && content ? JSON.stringify(content) : content,
        },
      },
    ],
  });

const passage = {
  text: "Moved to Ghent last week!",
  observedAt: Date.parse("2026-05-06T12:00:00Z"),
};
const facts = [{ unit: "User lives in Ghent" }];
const read = (base = url, timeoutMs?: number): ReturnType<typeof readWithModel> =>
  readWithModel({ url: base, name: "small", key: "secret" }, passage, timeoutMs);

test.each(["", "/", "/chat/completions"])(
  "asks the endpoint, given as /v1%s, and returns its facts",
  async (ending) => {
    answer = completing({ facts });
    expect(await read(url + ending)).toEqual({ facts });
    expect(received).toMatchObject([
      {
        path: "/v1/chat/completions",
        authorization: "Bearer secret",
        body: {
          model: "small",
          messages: [
            { role: "system", content: expect.stringContaining("2026-05-06") },
            { role: "user", content: passage.text },
          ],
        },
      },
    ]);
  },
);

test("sends no key when there is none", async () => {
  answer = completing({ facts: [] });
  expect(await readWithModel({ url, name: "small" }, passage)).toEqual({ facts: [] });
  expect(received[0]?.authorization).toBeUndefined();
});

test("finds the JSON after thinking aloud and inside a code fence", async () => {
  answer = completing(`<think>{hm}</think>Here:\n\`\`\`json\n${JSON.stringify({ facts })}\n\`\`\``);
  expect(await read()).toEqual({ facts });
});

test("gives the model no say in what is replaced, or in where and how long a fact is kept", async () => {
  const powers = {
    supersedes: ["m1"],
    topic: "home",
    derived_from: ["m2"],
    store: "notes",
    decay: "PERMANENT",
    confidence: 1,
  };
  answer = completing({ facts: [{ ...facts[0], ...powers }] });
  expect(await read()).toEqual({ facts });
});

test.each<[string, Answer]>([
  [
    "a 429",
    sending(
      429,
      { error: { message: "Rate limit reached", type: "rate_limit_error" } },
      { "Retry-After": "1" },
    ),
  ],
  ["a 500", sending(500, "oops")],
  ["a redirect", sending(307, "", { Location: "/elsewhere" })],
  ["a body that is not JSON", sending(200, "<html>")],
  ["no choices", sending(200, { choices: [] })],
  ["a refusal", completing(null)],
  ["prose", completing("The user moved.")],
  ["broken JSON", completing('{"facts": [{"unit": "User}')],
  ["an answer that was cut short", completing({ facts }, "length")],
  ["facts of the wrong shape", completing({ facts: [{ text: "User lives in Ghent" }] })],
  ["an empty fact", completing({ facts: [{ unit: " " }] })],
  ["a fact past the limit", completing({ facts: [{ unit: "x".repeat(8_001) }] })],
  ["a huge body", sending(200, " ".repeat(2_000_000))],
  ["a dropped connection", (response) => response.destroy()],
])("gives way to the rules after %s, and does not ask again", async (_, failure) => {
  answer = failure;
  const reading = await read();
  expect(reading).toEqual({ notice: expect.stringContaining("the model failed") });
  expect(logged.mock.calls).toEqual([[reading.notice]]);
  expect(received).toHaveLength(1);
});

test.each<[string, Answer]>([
  ["never answers", () => {}],
  ["stalls in the body", (response) => response.writeHead(200).write('{"choices":')],
])("gives way to the rules when the model %s", async (_, stall) => {
  answer = stall;
  expect(await read(url, 200)).toEqual({ notice: expect.stringContaining("0.2 seconds") });
});

const refusing = (status, field, error) => (response) =>
  (field in received.at(-1).body ? sending(status, { error }) : completing({ facts }))(response);

test.each([
  [
    "refuses json_object, as Anthropic's does",
    refusing(400, "response_format", {
      message: "response_format.type: Input should be 'json_schema'",
    }),
    2,
  ],
  [
    "refuses it as LM Studio does",
    refusing(400, "response_format", "'response_format.type' must be 'json_schema'"),
    2,
  ],
  [
    "refuses max_tokens, as OpenAI's reasoning models do",
    refusing(400, "max_tokens", { message: "Unsupported parameter: 'max_tokens'" }),
    3,
  ],
  [
    "stops at 256 tokens unless it is told otherwise, as Workers AI does",
    (response) =>
      completing({ facts }, received.at(-1).body.max_tokens > 256 ? "stop" : "length")(response),
    1,
  ],
])("works with an endpoint that %s", async (_, endpoint, requests) => {
  answer = endpoint;
  expect(await read()).toEqual({ facts });
  expect(received).toHaveLength(requests);
  expect(logged).not.toHaveBeenCalled();
});

test.each([
  [401, "status 401; check MODEL_KEY", 1],
  [400, "status 400", 3],
])("names a %i, and repeats nothing that the endpoint said", async (status, cause, requests) => {
  answer = sending(status, { error: { message: `Bad key secret for ${passage.text}` } });
  const { notice } = await read();
  expect(notice).toContain(cause);
  expect(notice).not.toMatch(/secret|Ghent/);
  expect(received).toHaveLength(requests);
});
