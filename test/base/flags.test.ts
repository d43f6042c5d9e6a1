import { beforeEach, expect, test } from "vitest";
import { toWire } from "../../src/base/api/http.ts";
import { operationList } from "../../src/service/api.ts";
import { refusal } from "../support/http.ts";
import { newSpace } from "../support/space.ts";
import { admin, anyone } from "../support/worker.ts";

let space;
beforeEach(async () => {
  space = await newSpace();
  await space.agent.add("The shed is green", { origin: "page" });
});
const filter = { origin: "page" };

test.each([
  ["POST /undo?dry_run=true", filter],
  ["POST /undo?dry-run=true", filter],
  ["POST /undo?dryRun=true", filter],
  ["POST /undo?DRYRUN", filter],
  ["POST /undo?dry_rnu=1", filter],
  ["POST /undo?dry=1", filter],
  ["POST /undo?sourc=nobody", filter],
  ["POST /undo", { ...filter, dryRun: true }],
  ["DELETE ", { dry_run: true }],
  ["DELETE ", "dry-run=true"],
  ["DELETE ?dry_run=true", undefined],
  ["DELETE /memories/m1", { erase: true }],
  ["DELETE /memories/m1", { Erase: "true" }],
  ["DELETE /memories/m1", "erase=true"],
  ["DELETE /memories/m1", filter],
  ["DELETE /memories/m1?erase=true", { dry_run: true }],
  ["DELETE /memories/m1?erase=true", { erase: false }],
  ["DELETE /memories/m1?erase=true&dryrun=true", undefined],
  ["PATCH /memories/m1?ifVersion=7", { unit: "The shed is red" }],
  ["POST /import", { nodes: [{ unit: "The gate is red" }], dry_run: true }],
  ["POST /import?dry-run=true", "- The gate is red"],
])("%s with %j is refused, and changes nothing", async (route, body) => {
  const before = await space.dump();
  expect(await space.owner(route, body)).toMatchObject(refusal(400, "bad_request"));
  expect(await space.dump()).toBe(before);
});

test.each([
  ["POST /undo?_=1700000000&utm_source=mail", filter],
  ["POST /undo?dry-run=false", filter],
  ["DELETE /memories/m1", {}],
  ["DELETE /memories/m1", "null"],
  ["DELETE /memories/m1", { erase: false, origin: null, reason: "out of date" }],
  ["DELETE /memories/m1?erase=true", { space: "s", id: "m1", erase: true }],
])("%s with %j asks for nothing else, and runs", async (route, body) => {
  await space.owner.ok(route, body);
  expect(await space.agent.units()).toEqual([]);
});

const writes = operationList.filter(
  ([, { method, access }]) => method !== "GET" && access !== "public",
);

test.each(writes)("%s never passes over a request for a dry run", async (_, operation) => {
  const { method, target, body } = toWire(operation, { ...operation.example, dry_run: undefined });
  const api = operation.access === "admin" ? admin : space.tenant.owner;
  const fields = operation.body?.as === "text" ? { nodes: [] } : JSON.parse(body ?? "{}");
  for (const answer of [
    await api(`${method} ${target}${target.includes("?") ? "&" : "?"}dry-run=true`, body),
    await api(`${method} ${target}`, { ...fields, dryRun: true }),
  ])
    expect(answer).toMatchObject(refusal(400, "bad_request", /dry.?run/i));
});

test("a stateless route, which stores nothing, answers a dry run", async () => {
  expect((await anyone("POST /api/fuse?dry_run=true", { basis: ["tests"] })).status).toBe(200);
});
