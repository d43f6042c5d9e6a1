import { beforeAll, describe, expect, test } from "vitest";
import { times } from "../../support/http.ts";
import { newSpace } from "../../support/space.ts";

describe("no text is query syntax", () => {
  const FOUND_BY = {
    "The dry-run passed": ["dry-run", "dry run", "DRY-RUN*", '"dry', "passing"],
    "Bug #88 is in lib/cart.ts": ["#88", "lib/cart.ts", "cart", "(bug) AND NOT: ^"],
    "What's up is the name of the channel": ["what's up?"],
    我们把缓存放在内存里: ["缓存", "缓存在哪里？"],
    ユーザーは東京に住んでいます: ["東京", "ﾕｰｻﾞｰ"],
    "사용자는 서울에 산다": ["서울"],
    ฉันชอบกินข้าวผัด: ["ข้าวผัด"],
    "Встреча будет в Москве": ["москва"],
    "Кот спит": ["кота"],
    "הוא גר בירושלים": ["ירושלים"],
    "يسكن في القاهرة": ["قاهرة"],
    "Flights from Łódź to Tromsø cost $1,500": ["lodz", "tromso", "1500", "1,500"],
    "The worker runs on Node.js": ["nodejs", "node"],
    "The café opens at nine": ["CAFE", "9"],
    "User bought a kayak 🛶": ["What did I buy?", "🛶", `${"filler ".repeat(70)}kayaks`],
    "The engine is written in C++": ["c++"],
    "Call parseInvoice first": ["invoice", "parseinvoice"],
    "The US branch closed": ["anything about the US?"],
  };
  let agent;
  beforeAll(async () => {
    ({ agent } = await newSpace());
    await agent.ok("POST /ingest", { facts: Object.keys(FOUND_BY).map((unit) => ({ unit })) });
  });

  test.each(
    Object.entries(FOUND_BY).flatMap(([unit, questions]) => questions.map((q) => [q, unit])),
  )("%j finds %j first", async (question, unit) =>
    expect((await agent.search(question))[0]).toBe(unit),
  );

  test.each(["???", '"', "\0", "where is the unicorn?"])("%j finds nothing", async (question) =>
    expect(await agent.search(question)).toEqual([]),
  );
});

test("equal matches go by confidence, then by recency", async () => {
  const { owner } = await newSpace();
  const nodes = [
    { unit: "Crate 1 is full", confidence: 0.5, observed_at: "2026-03-01" },
    { unit: "Crate 2 is full", confidence: 0.9, observed_at: "2026-02-01" },
    { unit: "Crate 3 is full", confidence: 0.9, observed_at: "2026-01-01" },
  ];
  await owner.ok("POST /import", { nodes });
  expect(await owner.search("crate")).toEqual([1, 2, 0].map((at) => nodes[at].unit));
});

test("a question about the user puts the user before shorter memories of others", async () => {
  const { owner } = await newSpace();
  const [mine, his] = ["User lives in Porto with Sam and two cats", "Bob lives in Rome"];
  const others = ["User likes tea", "User owns a kayak", "User plays chess on Monday evenings"];
  await owner.ok("POST /import", { nodes: [mine, his, ...others].map((unit) => ({ unit })) });
  expect(await owner.search("Where do I live?")).toEqual([mine, his]);
  expect((await owner.search("Where does the user live?"))[0]).toBe(mine);
  expect((await owner.search("Do I know where Bob lives?"))[0]).toBe(his);
});

test("an old memory is found behind thousands that share its words, and pages do not overlap", async () => {
  const { owner, tenant } = await newSpace();
  const later = times(
    1_500,
    (at) => `- User ${["likes teapot", "visits harbour", "paints gate"][at % 3]} ${at}`,
  );
  await owner.ok(
    "POST /import",
    ["- User paints the harbour", "- User likes quinces", "- Quinces ripen", ...later].join("\n"),
  );
  expect((await owner.search("harbour paint"))[0]).toBe("User paints the harbour");
  expect((await owner.search("does the user like quince"))[0]).toBe("User likes quinces");

  for (const [q, count] of [
    ["teapot", 400],
    [undefined, 1_503],
  ]) {
    const ids = [];
    for await (const page of tenant.client.pages("listMemories", { space: "s", q, limit: 70 })) {
      ids.push(...page.memories.map(({ id }) => id));
    }
    expect([ids.length, new Set(ids).size]).toEqual([count, count]);
  }
});

test.each([
  ["User is allergic to peanuts", "allergies"],
  ["User has a nut allergy", "allergic"],
  ["User sees a therapist", "therapy"],
  ["User's sister is pregnant", "pregnancy"],
])("%j is found by its kindred word %j", async (unit, question) => {
  const { agent } = await newSpace();
  await agent.add(unit);
  expect(await agent.search(question)).toEqual([unit]);
});

test("what the reference server knew of default_user is about the user", async () => {
  const { agent, owner } = await newSpace();
  const entity = { type: "entity", name: "default_user", observations: ["Lives in Leeds"] };
  await owner.ok("POST /import", JSON.stringify(entity));
  await agent.tell("I moved to Bristol.");
  expect(await agent.search("where do I live")).toEqual(["User moved to Bristol"]);
});

test("a Claude Code memory is found by its description", async () => {
  const { agent, owner } = await newSpace();
  const file = "---\nname: auth\ndescription: Auth rewrite status\n---\nDriven by compliance.";
  await owner.ok("POST /import", file);
  expect(await agent.search("Auth rewrite status")).toEqual(["Driven by compliance."]);
});
