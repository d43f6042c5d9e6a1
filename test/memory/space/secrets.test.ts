import { expect, test } from "vitest";
import { maskSecrets } from "../../../src/memory/core/space/secrets/mask.ts";
import { newSpace } from "../../support/space.ts";
import { newTenant } from "../../support/worker.ts";

// Made up, and put together here so that no scanner takes this file for a leak.
const filler = (length) => "q7Zk2Xw9Lm4Rt8Vb".repeat(20).slice(0, length);
const GITHUB = `ghp_${filler(36)}`;
const pem = (end) => `-----${end} RSA PRIVATE KEY-----`;
const PRIVATE_KEY = [pem("BEGIN"), filler(64), filler(64), "Qw==", pem("END")].join("\n");

test.each([
  ["Use § for the API.", GITHUB],
  ["Use §.", `sk-proj-${filler(40)}`],
  ["Linear takes §, I think", `lin_api_${filler(40)}`],
  ["Search takes §", `acme_${filler(48)}`],
  ["Deploy with §", `dop_v1_${"9f8a7b6c".repeat(8)}`],
  ["Use § as the wifi password", "tulip42"],
  ["Push with §", `glpat-${filler(20)}`],
  ["The id is §", `AKIA${filler(16).toUpperCase()}`],
  ["AWS_SECRET_ACCESS_KEY=§", `${filler(20)}/${filler(19)}`],
  ["The session is §", `eyJ${filler(20)}.${filler(30)}.${filler(30)}`],
  ["curl -H 'Authorization: Bearer §'", filler(24)],
  ["Here:\n§\nThanks", PRIVATE_KEY],
  ["§ and no more", `${pem("BEGIN")}\n${filler(64)}`],
  ["postgres://app:§@db.internal/shop", "s3cr@t-pw"],
  ["https://example.com/feed?token=§&page=2", filler(20)],
  ["My card is §, until 12/28", "4242 4242 4242 4242"],
  ["Amex §", "3782-822463-10005"],
  ["My password is §.", "hunter2"],
  ["my wifi password is § and it never changes", "swordfish"],
  ["The password for the staging database is §", "Tr0ub4dor&3"],
  ['The passphrase is "§"', "a horse of my own"],
  ["I changed my password to § today", "Tulip!2026"],
  ["Log in as ada with password §", "lovelace1815"],
  ["§ is my password", "hunter2"],
  ["DB_PASSWORD=§", "letmein"],
  ['{"password": "§"}', "opensesame"],
  ["**Password:** §", "tulip42"],
  ["My PIN is §", "4821"],
  ["My password is §", "butterfly"],
  ["My password is §", "Running"],
  ["My password is §", "%Tr0ub4dor"],
  ["My password is §", "~tulip42"],
  ["My password is (§)", "tulip42"],
  ["My PIN is §!", "1234"],
  ["Password - §", "tulip42"],
  ["Password\t§", "tulip42"],
  ["PIN\t§", "1234"],
  ["The password for the wifi in the main office is §", "tulip42"],
  ["The value of the password is §", "tulip42"],
  ["authorization: bearer §", "abcDEF123456ghiJKL"],
  ["My card is §", "4242\u00a04242\u00a04242\u202f4242"],
  ["The weather API key is §", "9f8a7b6c5d4e3f2a"],
  ["My username and password are ada and §", "tulip42"],
  ["The door code is §", "4821"],
  ["The alarm code is §", "4821#"],
  ["My password got changed to §", "tulip42"],
  ["The code for the front door is §", "4821"],
  ["The password for server01 is, I think, §.", "tulip42"],
  ["My password is § and my username is ada1815", "tulip42"],
  ["curl -u admin:§ https://example.com", "tulip42"],
  ["curl -s https://example.com --user 'admin:§'", "letmein"],
  ["mysql -u root -p§", "tulip42"],
  ["sshpass -p § ssh -p 2222 host", "tulip42"],
])("masks %j", async (text, secret) => {
  const { masked, count } = await maskSecrets(text.replace("§", secret));
  expect([masked.replace(/\[masked\]|\[…\]/, "§"), count]).toEqual([text, 1]);
  expect((await maskSecrets(masked)).count).toBe(0);
});

test.each([
  "I changed the wifi password from rose11 to tulip42",
  "The wifi password changed from rose11 to tulip42",
  "The new wifi password is rose99, not tulip42",
  "The passwords are rose11 and tulip42.",
  "I changed my PIN from 1199 to 4242",
])("masks both secrets in %j", async (text) =>
  expect((await maskSecrets(text)).masked).toBe(text.replace(/\w+\d/g, "[…]")),
);

test.each([
  "The password is hashed with SHA-256 and kept in 1Password",
  "The password for server01 was changed in 2024. Ask ada1815.",
  "The password reset fails with error E40123",
  "The password was sent to ada99@example.com",
  "Passwords must have a 12-character minimum",
  "The zip code is 94110, and the error code is 4821",
  "The door code was changed in March 2024",
  "docker run -u 1000:1000 -p8080:80 app",
  "mysql -u root -p shop",
  "User forgot the password to their iPhone15",
  "curl -u admin:$PASSWORD https://example.com",
  "The API key is in the vault",
  "The API key is stored in OPENAI_API_KEY",
  "My password is too short, and the old password was weak.",
  "The password is expired",
  "The password is 16 characters long",
  "User's password manager is 1Password",
  "Passwords are hashed with argon2id",
  "password: $DB_PASSWORD",
  "token = process.env.GH_TOKEN",
  "The token is base64-encoded",
  "OpenAI keys start with sk- and GitHub's with ghp_",
  "The primary key is order_id_2024",
  "The key is under the mat",
  "User likes sk-learn-style-estimators",
  `The file starts with ${pem("BEGIN")} as usual`,
  "Order 4242 4242 4242 4241 shipped at 1767225600000",
  "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8 fixed 550e8400-e29b-41d4-a716-446655440000",
  `The lockfile has sha512-${filler(86)}== for it`,
  `The order is cs_${filler(24)}, at https://example.com/doc-${filler(40)}`,
  "The flaky one is test_ShouldReturn404WhenTheUserIsNotInTheDatabase",
  "Use argon2id as the password hash",
  "See https://example.com:8443/a@b",
  "The LED is on pin 1013",
  "The minimum length of a password is twelve characters",
  "The hashing algorithm for the password is Argon2id",
  "The password is missing",
  "The password is changing tomorrow",
  "password: %DB_PASS2%",
  "password: ~/.secrets/db2",
  "Forgot password - call support",
])("leaves %j", async (text) => expect((await maskSecrets(text)).masked).toBe(text));

test("the first write to a new space is masked, however it comes", async () => {
  const unit = "The wifi password is tulip42";
  for (const [route, body] of [
    ["POST /ingest", { new_information: `${unit}. Use ${GITHUB} to push.` }],
    ["POST /ingest", { facts: [{ unit }] }],
    ["POST /memories", { unit }],
    ["POST /import", `- ${unit}`],
  ]) {
    const { owner, dump } = await newSpace();
    await owner.ok(route, body);
    expect((await owner.ok("GET /context")).text).toContain("The wifi password is […]");
    expect(await dump()).not.toMatch(new RegExp(`tulip42|${filler(12)}`, "i"));
  }
});

test("a secret from before a space masked stays, for its owner to find, and goes into no prompt", async () => {
  const { owner, agent, tenant } = await newSpace();
  await owner.ok("PUT", { secrets: "keep" });
  await agent.add("tulip42", { topic: "wifi password" });
  await agent.add(`The wifi router takes ${GITHUB}`);
  const tool = async (name, input) => {
    const call = {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name, arguments: input },
    };
    const headers = {
      Accept: "application/json, text/event-stream",
      "Content-Type": "application/json",
    };
    return JSON.stringify((await tenant.owner("POST /mcp?space=s", call, headers)).body);
  };
  const prompts = async () => [
    (await agent.ok("GET /context")).text,
    await tool("recall", { query: "wifi" }),
    await tool("remember", { facts: [{ unit: `The wifi router is in room ${Math.random()}` }] }),
  ];
  const secret = new RegExp(`tulip42|${GITHUB}`);
  for (const prompt of await prompts()) expect(prompt).toMatch(secret);
  await owner.ok("PUT", { secrets: "mask" });
  for (const prompt of await prompts()) {
    expect(prompt).toContain("The wifi router takes [masked]");
    expect(prompt).not.toMatch(secret);
  }
  expect(await owner.search(GITHUB)).toEqual([`The wifi router takes ${GITHUB}`]);
});

test("a session's id is not taken for a card, and keep holds for the request that sets it", async () => {
  const { owner } = await newSpace();
  const policy = { trusted_sessions: ["4242424242424242"] };
  expect(await owner.ok("PUT", { policy })).toMatchObject({ policy });
  const settings = { secrets: "keep", agent_domain: `Uses ${GITHUB}` };
  expect(await owner.ok("PUT", settings)).toMatchObject(settings);
});

test("a space stores no secret, unless its owner says to keep them", async () => {
  const plain = await newSpace();
  await plain.owner.ok("PUT", { secrets: "keep" });
  expect((await plain.agent.add(`The token is ${GITHUB}`)).unit).toContain(GITHUB);

  const { agent, owner, grant, dump } = await newSpace();
  expect((await owner.ok("PUT", { memory_lifespan: "9 days" })).secrets).toBe("mask");
  const origin = `https://example.com/?token=${GITHUB}`;
  const replies = [
    await agent.tell(`Linear takes lin_api_${filler(40)}.`, { origin, id: "once" }),
    await agent.ok("POST /memories", { unit: `The key is ${GITHUB}` }),
    await agent.ok("PATCH /memories/m1", { unit: `Linear takes ${GITHUB}` }),
    await owner.ok("POST /import?name=a.md", `# ${GITHUB}\n- A key\n\n${PRIVATE_KEY}`),
  ];
  for (const reply of replies) expect(reply.notices.at(-1)).toMatch(/^Masked \d/);
  const { changes } = await owner.ok(`GET /changes?origin=${encodeURIComponent(origin)}`);
  expect(changes).toMatchObject([{ id: "c1" }]);
  const job = await grant({ source: "job", context: "shared" });
  expect((await job("POST /memories", { unit: `User has ${GITHUB}` })).status).toBe(403);
  expect(await dump()).not.toContain(filler(12).toLowerCase());

  const copy = await newSpace();
  await copy.owner.ok("PUT", { secrets: "mask" });
  await copy.owner.ok("POST /import", await plain.owner.ok("GET /export"));
  expect(await copy.agent.units()).toEqual(["The token is [masked]"]);
  expect((await copy.owner.ok("GET")).secrets).toBe("mask");
  expect(await copy.dump()).not.toContain(filler(12).toLowerCase());
});

test("origins and topics that differ only in a secret stay apart, and are found raw or masked", async () => {
  const { agent, owner } = await newSpace();
  const early = "https://x.example/p?token=abc123def456";
  await owner.ok("PUT", { secrets: "keep" });
  await agent.ok("POST /memories", { unit: "The kiln is hot", origin: early });
  await owner.ok("PUT", { secrets: "mask" });
  const page = "https://d.example/view?key=1BxiMVs0XRA5nFMdKvBdBZjgmUU";
  const topic = `AKIA${"IOSFODNN7EXAMPL"}`;
  await agent.ok("POST /memories", {
    unit: "Builds use it",
    origin: `${page}q`,
    topic: `${topic}1`,
  });
  await agent.ok("POST /memories", { unit: "Ada owns it", origin: `${page}r`, topic: `${topic}2` });
  expect(await agent.units()).toHaveLength(3);
  const { changes } = await owner.ok(`GET /changes?origin=${encodeURIComponent(early)}`);
  expect(changes).toMatchObject([{ id: "c1" }]);
  const [{ origin: logged }] = (await owner.ok("GET /changes")).changes;
  expect(logged).toMatch(/key=\[masked:\w{4}\]$/);
  for (const [origin, id] of [
    [`${page}q`, "m2"],
    [early, "m1"],
    [logged, "m3"],
  ])
    expect((await owner.ok("POST /undo", { origin })).archived).toEqual([id]);
  expect(JSON.stringify(await owner.ok("GET /export"))).not.toMatch(/1BxiMV|IOSFOD/i);
});

test("a topic or heading is a label, and no field of a setting or an import is passed over", async () => {
  const { agent, owner, dump } = await newSpace();
  await owner.ok("PUT", { agent_domain: `Deploys with ${GITHUB}` });
  await owner.ok("POST /import?name=a.md", "# Wifi password\n- rose77abc");
  await owner.ok("PATCH /memories/m1", { unit: "rose77new, upstairs" });
  await agent.ok("POST /memories", { unit: "tulip42xyz", topic: "wifi password" });
  await agent.ok("PATCH /memories/m2", { unit: "aster55xyz, for guests" });
  await owner.ok("POST /import?name=a.md", "- Database password:\n  - lily99abc");
  await owner.ok(`POST /import?name=${GITHUB}.md`, "# Passwords\n- Use long ones");
  await owner.ok("POST /import", { nodes: [{ unit: "The kiln is hot", sources: [GITHUB] }] });
  expect(await agent.units()).toEqual(expect.arrayContaining(["Use long ones", "The kiln is hot"]));
  const stored = (await dump()) + JSON.stringify(await owner.ok("GET /export"));
  expect(stored).not.toMatch(new RegExp(`tulip42|aster55|rose77|lily99|${filler(12)}`, "i"));
});

test("a source in an export's log is masked as it is on the memory", async () => {
  const plain = await newSpace();
  const careless = await plain.grant({ source: GITHUB });
  await careless.ok("POST /memories", { unit: "The kiln is hot" });
  const { owner, dump } = await newSpace();
  await owner.ok("PUT", { secrets: "mask" });
  await owner.ok("POST /import", await plain.owner.ok("GET /export"));
  expect((await dump()).toLowerCase()).not.toContain(filler(12).toLowerCase());
  const [source] = (await owner.ok("GET /memories/m1")).sources;
  expect((await owner.ok("POST /undo", { source })).archived).toEqual(["m1"]);
});

test("a template that masks does so to its own domain", async () => {
  const { owner } = await newTenant();
  await owner("PUT /api/spaces/user-*", { secrets: "mask" });
  const { body } = await owner("PUT /api/spaces/user-*", { agent_domain: `Uses ${GITHUB}` });
  expect(body.agent_domain).toBe("Uses [masked]");
});
