import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { migrate } from "../../durable/base/migrate.ts";
import { MIGRATIONS, TABLES } from "../../durable/counters/migrations.ts";
import { Tail } from "../../durable/counters/tail.ts";
import { dice } from "../support/dice.ts";
import { times } from "../support/http.ts";
import { newTenant, restart } from "../support/worker.ts";

const schemaAfter = (tables?) =>
  runInDurableObject(env.NODES.getByName(crypto.randomUUID()), (_, { storage }) => {
    if (tables) storage.sql.exec(tables);
    else migrate(storage, MIGRATIONS);
    const select =
      "SELECT sql FROM sqlite_schema WHERE name NOT LIKE '\\_%' ESCAPE '\\' ORDER BY name";
    return [...storage.sql.exec(select).raw()].map(([sql]) => sql.replace(/\s/g, ""));
  });

test("a new node has the tables that the migrations give an old one", async () => {
  const migrated = await schemaAfter();
  expect(migrated).not.toEqual([]);
  expect(await schemaAfter(TABLES)).toEqual(migrated);
});

test.each([1, 2, 3])(
  "a node answers the same whenever its tail is written, seed %i",
  async (seed) => {
    const { below, pick } = dice(seed);
    const { client, object } = await newTenant();
    await client.declareNode({ node: "*", basis: ["a", "b"], threshold: 0 });
    const nodes = ["eager", "lazy"];
    const cursors = [["", ""]];
    const answers = async (node, since) => {
      const { positive, negative, cursor } = await client.getNodeState({ node, since });
      const { entries } = await client.getNodeLog({ node, limit: 500 });
      const same = {
        // A running total's key names its replica.
        slots: [positive, negative].map((half) => Object.values(half)),
        log: entries.map(({ reports }) => reports),
        usage: (await client.getNodeUsage({ node, by: "hour", group: "model" })).usage,
        events: (await client.getNodeEvents({ node, limit: 500 })).events,
        sources: (await client.getNode({ node })).sources,
      };
      return [same, cursor];
    };
    for (let step = 0; step < 90; step++) {
      const reports = times(pick([1, 1, 1, 1, 1, 1, 2, 3]), (at) => ({
        ...pick([{}, { id: `${step}.${at}` }, { id: `fixed.${at}`, attempt: step + 1 }]),
        basis: pick(["a", "b"]),
        delta: below(9) - 2,
        at: `2026-03-0${1 + below(2)}T0${below(2)}:30Z`,
        tags: { model: pick(["x", "y"]) },
      }));
      const full = vi.spyOn(Tail.prototype, "append").mockReturnValue(false);
      await client.fuseNode({ node: "eager", reports }).finally(() => full.mockRestore());
      await client.fuseNode({ node: "lazy", reports });
      if (below(4) === 0) await restart(object(env.NODES, "lazy"));
      if (step % 3 > 0) continue;
      const since = pick(cursors);
      const [eager, lazy] = await Promise.all(nodes.map((node, at) => answers(node, since[at])));
      expect(lazy[0]).toEqual(eager[0]);
      cursors.push([eager[1], lazy[1]]);
    }
  },
);

test("a page of events goes on where the last ended, though the tail was written between", async () => {
  const { client } = await newTenant();
  const node = "n";
  await client.declareNode({ node, basis: ["a"], threshold: 0 });
  const at = "2026-03-01T10:00:00Z";
  const send = (...ids) =>
    client.fuseNode({ node, reports: ids.map((id) => ({ id, basis: "a", at })) });
  const seen = [];
  let [sent, cursor] = [0, undefined];
  for (const size of [3, 2, 40, 2, 3, 400, 2, 2]) {
    await send(...times(size, () => `r${sent++}`));
    const page = await client.getNodeEvents({ node, cursor, limit: sent - seen.length - 1 });
    seen.push(...page.events.map(({ id }) => id));
    cursor = page.cursor;
  }
  expect(seen).toEqual(times(sent - 1, (number) => `r${number}`));
});

test("a day's reports that come in several commits are read back whole, whatever their ids", async () => {
  const { client } = await newTenant();
  const node = "n";
  await client.declareNode({ node, basis: ["a"], threshold: 0 });
  const ids = [];
  for (const hour of [12, 10, 11]) {
    const own = times(20, (at) => `[[${hour}.${at}"]]`);
    const at = `2026-03-01T${hour}:00:00Z`;
    await client.fuseNode({
      node,
      reports: own.map((id) => ({ id, basis: "a", delta: hour, at })),
    });
    ids[hour - 10] = own;
  }
  const between = (from, to) => ({ node, from: `2026-03-01T${from}Z`, to: `2026-03-01T${to}Z` });
  const idsIn = async (span) => (await client.getNodeEvents(span)).events.map(({ id }) => id);
  expect(await idsIn(between("00:00", "23:00"))).toEqual(ids.flat());
  expect(await idsIn(between("00:00", "10:30"))).toEqual(ids[0]);
  expect(await idsIn(between("11:30", "23:00"))).toEqual(ids[2]);
  const { usage } = await client.getNodeUsage({ ...between("10:00", "13:00"), by: "hour" });
  expect(usage.map(({ totals }) => totals.a)).toEqual([200, 220, 240]);
});

test.each([
  ["nothing but their ids", () => ({})],
  ["what follows a NUL in their ids", (at) => ({ id: `a\u0000${at}` })],
  ["their amounts", (at) => ({ delta: at % 2 ? at : -at - 1 })],
  ["their attempts", (at) => ({ attempt: 1 + (at % 3) })],
  ["their times", (at) => ({ at: `2026-03-${10 + at}T10:00:00Z` })],
  ["their tags", (at) => (at > 0 ? { tags: { model: `m${at % 2}` } } : {})],
])("the index keeps reports that differ in %s", async (_, fieldsOf) => {
  const { client, object } = await newTenant();
  const node = "n";
  await client.declareNode({ node, basis: ["a"], threshold: 0 });
  const usual = { basis: "a", delta: 3, at: "2026-03-01T10:00:00Z" };
  const reports = times(20, (at) => ({ id: `${at}`, ...usual, ...fieldsOf(at) }));
  await client.fuseNode({ node, reports });
  await restart(object(env.NODES, node));
  const { ignored } = await client.fuseNode({ node, reports });
  expect(ignored.map(({ reason }) => reason)).toEqual(times(20, () => "duplicate_report"));

  // A correction takes the old amount out of the day and the tag that the index gives for it.
  const corrections = reports.map(({ id }) => ({ id, basis: "a", delta: 0, attempt: 9 }));
  await client.fuseNode({ node, reports: corrections });
  const march = { from: "2026-03-01", to: "2026-04-01" };
  const { usage } = await client.getNodeUsage({ node, ...march, by: "day", group: "model" });
  expect(usage.filter(({ totals }) => totals.a)).toEqual([]);
});
