import { beforeAll, expect, test } from "vitest";
import { times } from "../support/http.ts";
import { receiver } from "../support/receiver.ts";
import { serve } from "../support/serve.ts";
import {
  button,
  confirm,
  dialog,
  downloaded,
  field,
  link,
  PHONE,
  rows,
  textOf,
  textsOf,
} from "./browser.ts";
import { busyTenant, newTenant } from "./tenant.ts";

let service;
beforeAll(async () => {
  service = await serve({ flags: ["--local-webhooks"] });
});

test("a node shows its evidence by source, and revoking one changes the decision", async () => {
  const { signIn } = await busyTenant(service);
  const page = await signIn("nodes", { provoked: /status of 404/ });
  await rows(page, "Nodes").getByText("release-42").click();
  const totals = (name) => textsOf(rows(page, name).locator("b"));
  await totals("Evidence by dimension").toEqual(["0", "+1"]);
  await totals("Evidence from nightly").toEqual(["−2"]);
  await textOf(page.locator(".verdict strong")).toBe("Wait");
  await textOf(page.locator(".verdict")).toMatch(/Against\s+nightly, −2 on tests/);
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
  await field(page, "Least sources on each dimension").fill("2");
  await button(page, "Declare").click();
  await textOf(page.locator("h1")).toBe(node);
  await textOf(page.locator(".empty")).toContain(shown);
  expect(await owner.getNode({ node })).toMatchObject({
    basis: ["tests", "review"],
    min_sources: 2,
  });
});

test.each(["release-42", "release-*"])(
  "declaring %s a second time overwrites nothing",
  async (node) => {
    const { owner, signIn } = await newTenant(service);
    const page = await signIn("nodes", { provoked: /status of 40[09]/ });
    await button(page, "Declare a node").click();
    await field(page, "Name").fill(node);
    await field(page, "Basis").fill("tests");
    await field(page, "Least sources on tests").fill("−1");
    await button(page, "Declare").click();
    await textOf(page.getByRole("alert")).toBe("Least sources must not be negative.");
    await field(page, "Least sources on tests").clear();
    await owner.declareNode({ node, basis: ["review"], max_against: 0 });
    await button(page, "Declare").click();
    await textOf(page.getByRole("alert")).toContain("already exists");
    expect(await owner.getNode({ node })).toMatchObject({ basis: ["review"], max_against: 0 });
  },
);

test("editing opens with the present rules, and keeps what a second writer changed", async () => {
  const { owner, signIn } = await newTenant(service);
  const rules = { node: "n", basis: ["tests", "10,000 users"], min_per_basis: { tests: 3 } };
  await owner.declareNode(rules);
  const page = await signIn("nodes?item=n");
  await textsOf(page.locator(".rules td")).toEqual(["3", "1"]);
  await button(page, "Edit the rules").click();
  expect(await field(page, "Least total on tests").inputValue()).toBe("3");
  await field(page, "Least total on 10,000 users").fill("2");
  await field(page, "Most against on each dimension").fill("0");
  await owner.declareNode({ ...rules, min_per_basis: { tests: 5 }, min_sources: 2 });
  await button(page, "Save").click();
  await dialog(page).waitFor({ state: "detached" });
  expect(await owner.getNode({ node: "n" })).toMatchObject({
    basis: rules.basis,
    min_per_basis: { tests: 5, "10,000 users": 2 },
    min_sources: 2,
    max_against: 0,
  });
});

test("the log puts a failure first, opens in full, and says why the node shipped", async () => {
  const { owner, grant, signIn } = await newTenant(service);
  const ci = await grant({ source: "ci" });
  await owner.declareNode({ node: "n", basis: ["tests"] });
  const reports = times(25, (at) => ({ id: `t${at}`, basis: "tests", delta: at === 20 ? -1 : 1 }));
  await ci.fuseNode({ node: "n", reports });
  await ci.fuseNode({ node: "n", reports: [{ basis: "tests", link: "javascript:alert(1)" }] });
  const page = await signIn("nodes?item=n");
  expect(await rows(page, "Log").locator("a").count()).toBe(0);
  await page.getByRole("radio", { name: "Decisions and rules" }).check();
  await expect.poll(() => rows(page, "Log").count()).toBe(1);
  await textOf(rows(page, "Log")).toMatch(/Turned to ship, at a score of 23\s+ci\s+tests \+24 −1/);
  await textOf(page.locator(".change li").first()).toContain("t20");
  await button(page, "Show 15 more").click();
  await textOf(rows(page, "Log")).toContain("t24");
});

test("a counter is found by prefix, shows its quota and its days, and is sealed", async () => {
  const { owner, signIn } = await newTenant(service);
  await owner.declareNode({ node: "release-1", basis: ["tests"] });
  await owner.declareNode({ node: "usage-*", basis: ["calls"], threshold: 0, max_per_basis: 5000 });
  await owner.fuseNode({ node: "usage-c7", reports: [{ basis: "calls", delta: 1234 }] });
  const page = await signIn("nodes");
  await field(page, "Search").fill("usage");
  await textsOf(rows(page, "Nodes").locator("b")).toEqual(["usage-c7", "usage-*"]);
  await textOf(rows(page, "Nodes").first()).toMatch(/calls 1,234\s+3,766 left$/);
  expect(await downloaded(page, "CSV")).toBe("node,decision,score,calls\nusage-c7,,1234,1234\n");

  // The service's clock cannot be set back, so the days are given here.
  const day = (date, calls) => ({ date, pn_counter: { positive: { calls }, negative: {} } });
  const days = [day("2026-09-01", 1000), day("2026-11-02", 1300), day("2026-11-05", 1234)];
  await page.route("**/days*", (route) => route.fulfill({ json: { days, cursor: null } }));
  await page.getByText("usage-c7").click();
  await textOf(page.locator(".usage")).toMatch(/1,234\s+3,766 left of 5,000/);
  await page.getByRole("img", { name: "2026-11-02: +300, 2026-11-05: −66", exact: true }).waitFor();
  expect(await page.locator(".verdict").count()).toBe(0);
  await textOf(rows(page, "Log")).toMatch(/\+1,234\s+calls\s*$/);
  await confirm(page, "Seal usage-c7", "Seal");
  await button(page, "Edit the rules").waitFor({ state: "detached" });
  await link(page, "← Nodes").click();
  await textOf(rows(page, "Nodes").first()).toContain("sealed");
  expect(await field(page, "Search").inputValue()).toBe("usage");
});

test("a counter is listed by dimension with no decision, and no figure breaks on a phone", async () => {
  const { owner, signIn } = await newTenant(service);
  const rules = { basis: ["calls", "tokens"], threshold: 0 };
  const reports = [{ basis: "tokens", delta: 7000 }];
  await owner.fuseNode({ node: "a", ...rules, reports });
  await owner.declareNode({
    node: "b",
    ...rules,
    min_per_basis: 1,
    max_against: 0,
    max_per_basis: 20_000_000,
  });
  const page = await signIn("nodes", { viewport: PHONE });
  await textOf(rows(page, "Nodes").first()).toMatch(/^a\s+calls 0 · tokens 7,000$/);
  await page.goto("/#console/nodes?item=b");
  const lines = await page
    .getByRole("cell", { name: "20,000,000" })
    .first()
    .evaluate((cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    });
  expect(lines).toBe(1);
  await button(page, "Edit the rules").click();
  const quota = field(page, "Quota on each dimension");
  expect(await quota.evaluate((input) => input.scrollWidth - input.clientWidth)).toBe(0);
});

test("a webhook gives its secret once, shows a failure, a stop and a recovery, and is deleted", async () => {
  const { owner, signIn } = await newTenant(service);
  const page = await signIn("webhooks");
  const hook = await receiver(() => 410);
  const { url } = hook;
  await button(page, "New webhook").click();
  await field(page, "Address").fill(url);
  await button(page, "Make the webhook").click();
  await textOf(dialog(page).locator("pre")).toMatch(/^whsec_/);
  hook.secret = await dialog(page).locator("pre").textContent();
  await button(page, "Done").click();
  await owner.fuseNode({ node: "n", basis: ["tests"], reports: [{ basis: "tests" }] });
  await textOf(rows(page, "Webhooks")).toMatch(/off.*1 message waiting.*last failure.*410/s);
  hook.answer = () => 204;
  await confirm(page, `Enable the webhook ${url}`, "Enable");
  await textOf(rows(page, "Webhooks")).toMatch(/recovered/);
  await confirm(page, `Delete the webhook ${url}`, "Delete");
  expect((await owner.listWebhooks()).webhooks).toEqual([]);
});
