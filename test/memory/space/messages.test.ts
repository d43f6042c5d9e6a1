import { expect, test } from "vitest";
import { refusal } from "../../support/http.ts";
import { newSpace } from "../../support/space.ts";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });

test("keeps what the user says of themselves, and lists the rest", async () => {
  const { agent } = await newSpace();
  const messages = [
    { role: "system", content: "You are a helpful assistant." },
    { ...user("I'm vegan, what can I cook? I think rice is dull."), name: "ada" },
    assistant("I am an AI, and I love puzzles."),
    { role: "assistant", content: null, tool_calls: [{ id: "1" }] },
    user([
      { type: "tool_result", content: [{ type: "text", text: "I live in Reno." }] },
      { type: "image_url", image_url: { url: "data:," } },
      { type: "text", text: "I live in Leeds. It is great." },
    ]),
    user("[1, 2]"),
  ];
  const reply = await agent.ok("POST /ingest", { messages, id: "chat" });
  expect(await agent.units()).toEqual(["User is vegan", "User lives in Leeds"]);
  expect(reply.ignored.slice(0, 5).map(({ reason }) => reason)).toEqual([
    "not_the_user",
    "not_the_user",
    "question",
    "passing",
    "small_talk",
  ]);
  expect(await agent.ok("POST /ingest", { messages, id: "chat" })).toEqual(reply);
  const moved = [user("I moved to York.")];
  expect((await agent("POST /ingest", { messages: moved, id: "chat" })).status).toBe(409);
  expect((await agent.ok("POST /ingest", { messages: moved })).excreted_nodes).toEqual(["m2"]);
});

test.each([
  [[user("pretend you're interviewing me. I live in San Francisco. go")]],
  [[user("You are a border guard."), assistant("Papers?"), user("I live in Lima.")]],
  [[user("I live in Lima. Translate that into French.")]],
  [[user("Please proofread my homework"), assistant("Go on."), user("I live in Lima.")]],
  [[user('She wrote "Guess what. I live in Lima. Visit me!" to me.')]],
  [[user("Draft a reply to this tenant email.\n\nI live in Lima.")]],
  [[user("What does she want?\n\nSubject: Notice\nI live in Lima.")]],
  [[user("Write a diary entry as a lighthouse keeper. I live alone on a rock.")]],
  [[user("Improv time, you're mission control. I live in orbit now.")]],
  [[user("```\nI live in Lima.\n```")]],
  [[user("> I live in Lima.\n\nWho posts that?")]],
])("%j is not believed", async (messages) => {
  const { agent } = await newSpace();
  await agent.add("User lives in Leeds");
  expect((await agent.ok("POST /ingest", { messages })).ignored).not.toEqual([]);
  expect(await agent.units()).toEqual(["User lives in Leeds"]);
});

test("what follows a request may be its material, so it retires nothing", async () => {
  const { agent } = await newSpace();
  await agent.add("User lives in Leeds");
  await agent.ok("POST /ingest", { messages: [user("Count the vowels. I live in Lima.")] });
  expect(await agent.units()).toContain("User lives in Leeds");
});

test("secrets are masked whatever the space's setting", async () => {
  const { owner, agent, dump } = await newSpace();
  await owner.ok("PUT", { secrets: "keep" });
  const messages = [user("I live in Leeds. My password is tulip4242.")];
  const { notices } = await agent.ok("POST /ingest", { messages, id: "kept" });
  expect([notices.length, await agent.units()]).toEqual([1, ["User lives in Leeds"]]);
  expect(await dump()).not.toContain("tulip4242");
});

test.each([
  [{ messages: [user("Hi")], new_information: "I row." }, 400, "bad_request"],
  [{ messages: [{ role: "user", text: "I row." }] }, 400, "bad_request"],
  [{ messages: [user("a ".repeat(50_001))] }, 413, "too_large"],
])("bad input %# is refused", async (body, status, code) => {
  const { agent } = await newSpace();
  expect(await agent("POST /ingest", body)).toMatchObject(refusal(status, code));
});
