// Random histories of 3 to 5 replicas on the node's real tables, checked after every step.
// `npm run test:simulation` runs 10,000 of them.
import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterAll, expect, test, vi } from "vitest";
import { Replica } from "../../durable/counters/replica.ts";
import { readState } from "../../src/counters/core/state.ts";
import { dice } from "../support/dice.ts";
import { times } from "../support/http.ts";
import { Model } from "./model.ts";

const DEFINITION = {
  node: "n",
  basis: ["a", "b"],
  threshold: 3,
  min_sources: 1,
  max_against: { b: 2 },
};
const TABLES = ["tallies", "reports", "journal", "running", "log"];
const KEYS = ["revoked", "sealed_at", "floor", "changed_as", "syncs"];
const SENDER = { source: "owner", mayNameOthers: true };

let now = Date.now();
const clock = vi.spyOn(Date, "now").mockImplementation(() => now);
afterAll(() => clock.mockRestore());

/** One service: a Durable Object's storage, the replica open on it, and what it ought to say. */
class Site {
  model = new Model();
  starts = 0;
  /** For each other site, how far this one has merged, and the model of all up to there. */
  cursors = new Map();

  constructor(number) {
    this.stub = env.NODES.getByName(`site-${number}`);
  }

  on(work) {
    const { replica } = this;
    return runInDurableObject(this.stub, (_, { storage }) =>
      replica ? replica.transact(() => work(replica, storage)) : work(replica, storage),
    );
  }

  /** Starts on an empty store or on a backup; under a new replica id unless `sameId`. */
  start(backup?, sameId = false) {
    this.model = backup?.model.copy() ?? new Model();
    this.cursors.clear();
    return this.on((_, storage) => {
      if (!backup) Replica.create(storage, DEFINITION);
      for (const key of KEYS) {
        if (backup?.values[key] === undefined) storage.kv.delete(key);
        else storage.kv.put(key, backup.values[key]);
      }
      for (const [at, table] of TABLES.entries()) {
        storage.sql.exec(`DELETE FROM ${table}`);
        for (const row of backup?.tables[at] ?? []) {
          storage.sql.exec(`INSERT INTO ${table} VALUES (${row.map(() => "?")})`, ...row);
        }
      }
      this.replica = new Replica(storage, sameId ? "1" : String(++this.starts));
    });
  }

  restart() {
    return this.on((_, storage) => {
      this.replica = new Replica(storage, String(++this.starts));
    });
  }

  backup() {
    return this.on((_, { sql, kv }) => ({
      model: this.model.copy(),
      values: Object.fromEntries(KEYS.map((key) => [key, kv.get(key)])),
      tables: TABLES.map((table) => [...sql.exec(`SELECT * FROM ${table}`).raw()]),
    }));
  }

  /** What another site lacks by its cursor, in small pages, as it would cross the network. */
  async messageFor(to, pageSize) {
    const pages = await this.on((replica) => {
      const all = [replica.state(to.cursors.get(this), pageSize)];
      while (all.at(-1).more) all.push(replica.state(all.at(-1).cursor, pageSize));
      return JSON.parse(JSON.stringify(all));
    });
    return { from: this, to, pages, model: this.model.copy(), receiverStart: to.backupsRestored };
  }

  isRight() {
    const { decision, missing_basis, pn_counter, sealed = false } = this.replica.status;
    return (
      JSON.stringify({ decision, missing_basis, pn_counter, sealed }) ===
      JSON.stringify(this.model.expected(DEFINITION))
    );
  }
}

async function deliver({ from, to, pages, model, receiverStart }) {
  // Whoever syncs starts over when the receiver was replaced, and so drops what was under way.
  if (receiverStart !== to.backupsRestored) return;
  await to.on((replica) => {
    for (const page of pages.toReversed()) replica.merge(readState(page, {}), "sync");
  });
  to.model.learn(model);
  to.cursors.set(from, pages.at(-1).cursor);
}

/** Whether every total was right throughout one history. The faults are for showing it can fail. */
async function isExact(seed, faults = {}) {
  const { slotsByReplica, restoreKeepsId, failuresAsDeltas, verdictsByCount } = faults;
  const { below, pick } = dice(seed);
  const sites = times(3 + below(3), (at) => new Site(at));
  for (const site of sites) await site.start();
  const [told, network, backups] = [[], [], []];
  let side = () => 0;

  const tell = async (site, report) => {
    const { basis, source, delta } = report;
    await site.on((replica) =>
      replica.fuse({}, [slotsByReplica ? { basis, source, delta } : report], SENDER),
    );
    site.model.tell(report, DEFINITION);
    if (report.id) told.push(report);
  };
  /** One that gives the time at which its run began may arrive late, or tie with another. */
  const judge = async (site, { id, basis, source }, began?) => {
    const verdict = pick(["pass", "pass", "fail"]);
    const [delta, time] = [verdict === "pass" ? 1 : -1, began ?? now];
    const sent = failuresAsDeltas
      ? { id: id ?? "verdict", delta, attempt: time }
      : { id, verdict, attempt: began };
    if (verdictsByCount) sent.attempt = site.verdicts = (site.verdicts ?? 0) + 1;
    await site.on((replica) => replica.fuse({}, [{ basis, source, ...sent }], SENDER));
    const heard = { id: id ?? "verdict", basis, source, delta, attempt: time, failed: delta < 0 };
    site.model.tell(heard, DEFINITION);
  };
  const fresh = () => ({
    basis: pick(DEFINITION.basis),
    source: pick(["ci", "qa", "bot"]),
    delta: below(9) - 3,
  });
  const steps = {
    report: (site) => tell(site, { ...fresh(), id: `r${told.length}`, attempt: 1 }),
    reportWithoutId: (site) => tell(site, fresh()),
    retry: (site) => told.length && tell(site, pick(told)),
    attempt: (site) =>
      told.length && tell(site, { ...pick(told), attempt: 2 + below(3), delta: below(9) - 4 }),
    reuseId: (site) => told.length && tell(site, { ...pick(told), delta: below(9) - 5 }),
    verdict: (site) => judge(site, { ...fresh(), id: pick([undefined, undefined, "job"]) }),
    delayedRun: (site) => judge(site, fresh(), now - below(12)),
    verdictOnReport: (site) => told.length && judge(site, pick(told)),
    async send(site) {
      const to = pick(sites.filter((other) => other !== site));
      if (side(site) === side(to)) network.push(await site.messageFor(to, 1 + below(4)));
    },
    // Any message, so they are reordered; it stays on the network, so it may come again.
    deliver: () => network.length && deliver(pick(network)),
    lose: () => network.splice(below(network.length), 1),
    partition() {
      const sides = times(sites.length, () => below(2));
      side = (site) => sides[sites.indexOf(site)];
    },
    restart: (site) => site.restart(),
    async seal(site) {
      await site.on((replica) => replica.seal("owner"));
      site.model.sealed = true;
    },
    async revoke(site) {
      if (site.model.sealed) return;
      await site.on((replica) => replica.revoke("bot", "owner"));
      site.model.revoked.add("bot");
    },
    backUp: async (site) => backups.push([site, await site.backup()]),
    async restore() {
      if (backups.length === 0) return;
      const [site, backup] = pick(backups);
      site.backupsRestored = (site.backupsRestored ?? 0) + 1;
      await site.start(backup, restoreKeepsId);
    },
  };
  const weights = {
    report: 8,
    reportWithoutId: 10,
    retry: 4,
    attempt: 4,
    reuseId: 4,
    verdict: 8,
    delayedRun: 4,
    send: 12,
    deliver: 12,
    backUp: 3,
    restore: 3,
  };
  const bag = Object.keys(steps).flatMap((name) => times(weights[name] ?? 1, () => name));

  for (let step = 0; step < 60; step++) {
    now++;
    await steps[pick(bag)](pick(sites));
    if (!sites.every((site) => site.isRight())) return false;
  }
  const [hub, ...others] = sites;
  for (const site of others) await deliver(await site.messageFor(hub, 100));
  for (const site of others) await deliver(await hub.messageFor(site, 100));
  const outcome = ({ replica: { status } }) =>
    [status.decision, status.score, status.sealed, status.waiting_for].join();
  return sites.every((site) => site.isRight() && outcome(site) === outcome(hub));
}

async function firstWrongSeed(first, faults?) {
  for (let seed = first; seed < first + 100; seed++)
    if (!(await isExact(seed, faults))) return seed;
}

test.each(times(Number(env.HISTORIES) / 100, (at) => at * 100))(
  "no total is wrong in 100 histories from seed %i",
  async (first) => {
    expect(await firstWrongSeed(first)).toBeUndefined();
  },
);

test.each([
  { slotsByReplica: true },
  { restoreKeepsId: true },
  { failuresAsDeltas: true },
  { verdictsByCount: true },
])("it catches the fault %j", async (fault) => {
  expect(await firstWrongSeed(0, fault)).toBeDefined();
});
