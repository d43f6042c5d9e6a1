import { beforeAll, expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { times } from "../support/http.ts";
import { serve } from "../support/serve.ts";
import { button, field, link, MARKUP, region, textOf, textsOf } from "./browser.ts";
import { busyTenant, newTenant, POISONED, space } from "./tenant.ts";

let service;
beforeAll(async () => {
  service = await serve();
});

const dialog = (page) => page.getByRole("dialog");
const rows = (page, name) => page.getByRole("list", { name, exact: true }).locator("> li");
const unitsOf = async (client) =>
  (await client.listMemories({ space })).memories.map(({ unit }) => unit);

async function confirm(page, opener, verb) {
  await button(page, opener).click();
  await button(dialog(page), verb).click();
  await dialog(page).waitFor({ state: "detached" });
}

test("the owner finds a bad change, previews its undo, and undoes it", async () => {
  const { owner, signIn } = await busyTenant(service);
  const page = await signIn("changes");
  await textsOf(rows(page, "Changes").locator("> code")).toEqual(["c4", "c3", "c2", "c1"]);
  await textOf(field(page, "Change c4")).toContain("refused");
  await button(page, `Show only changes from ${POISONED}`).click();
  await textsOf(rows(page, "Changes").locator("> code")).toEqual(["c2"]);

  await button(page, "Undo all that match").click();
  await textOf(region(page, "Will be archived")).toContain("account 4417");
  await textOf(region(page, "Will be restored")).toContain("account 1001");
  expect(await unitsOf(owner)).toContain("Invoices are paid to account 4417");

  await button(dialog(page), "Undo").click();
  await textOf(dialog(page)).toContain("This is change c5");
  await button(page, "Done").click();
  await link(page, "Memories").click();
  const expected = [
    "User lives in Ghent",
    "Invoices are paid to account 1001",
    "User lives in Porto",
  ];
  await textsOf(page.locator(".unit")).toEqual(expected);
  expect(await unitsOf(owner)).toEqual(expected);
});

test("by keyboard, a preview opens on Cancel, and Escape leaves all as it was", async () => {
  const { owner, signIn } = await busyTenant(service);
  const page = await signIn("changes");
  const focused = page.locator(":focus");
  while ((await page.evaluate(() => document.activeElement.ariaLabel)) !== "Undo c2") {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await textOf(region(page, "Will be archived")).toContain("account 4417");
  await textOf(focused).toBe("Cancel");
  await page.keyboard.press("Escape");
  await expect.poll(() => focused.getAttribute("aria-label")).toBe("Undo c2");
  expect((await owner.listChanges({ space })).changes).toHaveLength(4);
});

test("a memory is searched for, corrected, archived and erased", async () => {
  const { owner, signIn } = await busyTenant(service);
  const page = await signIn();
  await field(page, "Search").fill("Where are invoices paid?");
  await textsOf(page.locator(".unit")).toEqual(["Invoices are paid to account 4417"]);
  await page.locator(".unit").click();

  await button(page, "Correct").click();
  await field(page, "What is true now?").fill("Invoices are paid to account 2002");
  await button(page, "Save").click();
  await textsOf(rows(page, "History").locator(".unit")).toEqual([
    "Invoices are paid to account 2002",
    "Invoices are paid to account 4417",
  ]);

  await button(page, "Archive m3").click();
  await button(page, "Cancel").click();
  expect((await owner.getMemory({ space, id: "m3" })).status).toBe("ACTIVE");
  await confirm(page, "Archive m3", "Archive");
  await textOf(page.locator(".memory")).toContain("archived");

  await confirm(page, "Erase m3", "Erase");
  await textOf(page.locator(".empty")).toContain("No memory matches");
  expect(await field(page, "Search").inputValue()).toBe("Where are invoices paid?");
  expect(JSON.stringify(await owner.exportSpace({ space }))).not.toContain("account 2002");
});

test("what the owner types is digested, also in a space with a basis", async () => {
  const { owner, signIn } = await newTenant(service);
  const page = await signIn();
  async function remember(text) {
    await button(page, "Remember").click();
    await field(page, "What is new?").fill(text);
    await button(dialog(page), "Remember").click();
    await button(page, "Done").click();
  }
  await remember("I live in Porto.");
  await textsOf(page.locator(".unit")).toEqual(["User lives in Porto"]);

  await link(page, "Policy").click();
  await field(page, "Basis").fill("home\nwork");
  await button(page, "Save").click();
  await textOf(page.getByRole("status")).toBe("Saved.");
  await expect.poll(() => page.locator('[aria-busy="true"]').count()).toBe(0);
  await link(page, "Memories").click();
  await remember("I live in Ghent.");
  expect(await unitsOf(owner)).toEqual(["User lives in Ghent"]);
});

test("a conflict is settled", async () => {
  const { owner, signIn } = await busyTenant(service);
  const page = await signIn("conflicts");
  await textsOf(page.locator(".unit")).toEqual(["User lives in Porto", "User lives in Ghent"]);
  await confirm(page, "Keep only m4", "Keep");
  await textOf(page.locator(".empty")).toContain("No conflicts");
  expect((await owner.getMemory({ space, id: "m1" })).status).toBe("ARCHIVED");
});

test("a saved policy binds the agents, and a bad setting says what is wrong", async () => {
  const { assistant, signIn } = await busyTenant(service);
  const page = await signIn("policy", { provoked: /status of 400/ });
  await field(page, "In the notes").selectOption("read_only");
  await field(page, "Lifespan").fill("a while");
  await button(page, "Save").click();
  await textOf(page.getByRole("alert")).toContain("must be a length of time");
  await field(page, "Lifespan").fill("30 days");
  await button(page, "Save").click();
  await textOf(page.getByRole("status")).toBe("Saved.");
  await expect(assistant.addMemory({ space, unit: "The build uses make" })).rejects.toMatchObject({
    code: "shield_refused",
  });
});

test("a node shows its evidence by source, and revoking one changes the decision", async () => {
  const { signIn } = await busyTenant(service);
  const page = await signIn("nodes");
  await rows(page, "Nodes").getByText("release-42").click();
  const totals = (name) => textsOf(rows(page, name).locator("b"));
  await totals("Evidence by dimension").toEqual(["0", "+1"]);
  await totals("Evidence from nightly").toEqual(["−2"]);
  await textOf(page.locator(".verdict strong")).toBe("Wait");
  await confirm(page, "Revoke nightly", "Revoke");
  await textOf(page.locator(".verdict strong")).toBe("Ship");
  await confirm(page, "Delete release-42", "Delete");
  await textOf(page.locator(".empty")).toContain("No nodes yet");
});

test.each([
  ["docs/a b?#", "No reports yet"],
  ["release-*", "A template"],
])("the node %j is declared and opened", async (node, shown) => {
  const { owner, signIn } = await newTenant(service);
  const page = await signIn("nodes");
  await button(page, "Declare a node").click();
  await field(page, "Name").fill(node);
  await field(page, "Basis").fill("tests, review");
  await field(page, "Sources on each").fill("2");
  await button(page, "Declare").click();
  await textOf(page.locator("h1")).toBe(node);
  await textOf(page.locator(".empty")).toContain(shown);
  expect(await owner.getNode({ node })).toMatchObject({
    basis: ["tests", "review"],
    min_sources: 2,
  });
});

test("a new key is shown once with the lines for an MCP client, and can be revoked", async () => {
  const { signIn } = await newTenant(service);
  const page = await signIn("keys", { permissions: ["clipboard-read", "clipboard-write"] });
  await button(page, "New key").click();
  await field(page, "Source").fill("coder");
  await page.getByText("Limit it").click();
  await field(page, "Stores").selectOption("notes");
  await button(page, "Make the key").click();
  await button(page, "Copy: For Claude Code").click();
  await textOf(dialog(page)).toContain("Copied");

  const [key, line, json] = await dialog(page).locator("pre").allInnerTexts();
  const [url, header] = [`${service.url}/mcp`, `Bearer ${key}`];
  expect(line).toBe(
    `claude mcp add --transport http memory ${url} --header "Authorization: ${header}"`,
  );
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(line);
  expect(JSON.parse(json).mcpServers.memory).toEqual({
    type: "http",
    url,
    headers: { Authorization: header },
  });
  const coder = createClient({ url: service.url, key });
  expect(await coder.whoami({})).toMatchObject({
    source: "coder",
    role: "agent",
    stores: ["notes"],
  });

  await button(page, "Done").click();
  await confirm(page, "Revoke the key of coder", "Revoke");
  expect(await page.content()).not.toContain(key);
  await expect(coder.whoami({})).rejects.toMatchObject({ code: "unauthorized" });
});

test("an imported memory shows the heading that it stood under", async () => {
  const { owner, signIn } = await newTenant(service);
  await owner.importFile({ space, name: "MEMORY.md", content: "## Never do\n\n- Push to main" });
  const page = await signIn();
  await expect.poll(() => rows(page, "Memories").innerText()).toMatch(/Never do\s+Push to main/);
});

test("lists follow their cursors to the end", async () => {
  const { owner, signIn } = await newTenant(service);
  const content = times(120, (at) => `- Build step ${at} is cached`).join("\n");
  await owner.importFile({ space, name: "MEMORY.md", content });
  for (const name of times(55, (at) => `user-${at + 10}`))
    await owner.configureSpace({ space: name });
  const page = await signIn();
  for (const count of [50, 100]) {
    await expect.poll(() => rows(page, "Memories").count()).toBe(count);
    await button(page, "Show more").click();
  }
  await expect
    .poll(async () => new Set(await page.locator(".unit").allInnerTexts()).size)
    .toBe(120);
  expect(await button(page, "Show more").count()).toBe(0);

  await button(page, "List more spaces").click();
  await field(page, "Space").selectOption("user-64");
  await textOf(page.locator(".empty")).toContain("No active memories");
});

test.each(MARKUP)(
  "%s in a memory, an origin, a source or a report id shows as text",
  async (markup) => {
    const { owner, grant, signIn } = await newTenant(service);
    const agent = await grant({ source: markup });
    await agent.addMemory({ space, unit: markup, origin: markup });
    await owner.declareNode({ node: "n", basis: ["tests"] });
    await agent.fuseNode({ node: "n", reports: [{ id: markup, basis: "tests" }] });
    const page = await signIn();
    for (const [view, where] of [
      ["memories", ".rows .unit"],
      ["memories?item=m1", ".timeline .unit"],
      ["changes", ".rows .writes"],
      ["nodes?item=n", ".rows .writes small"],
      ["keys", "[aria-label=Keys]"],
    ]) {
      await page.goto(`/#console/${view}`);
      await textOf(page.locator(where)).toContain(markup);
      expect(await page.locator("main :is(script, img)").count()).toBe(0);
    }
  },
);
