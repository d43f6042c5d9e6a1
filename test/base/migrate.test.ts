import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { migrate } from "../../durable/base/migrate.ts";

test("migrations run once and in order, fail whole, and refuse data from a later release", () =>
  runInDurableObject(env.NODES.getByName("scratch"), (_, { storage }) => {
    const steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "UPDATE t SET a = a + 1"];
    const value = () => storage.sql.exec("SELECT a FROM t").one().a;
    migrate(storage, steps.slice(0, 1));
    expect(() => migrate(storage, [...steps, "NOT SQL"])).toThrow();
    expect(value()).toBe(1);
    migrate(storage, steps);
    migrate(storage, steps);
    expect(value()).toBe(2);
    expect(() => migrate(storage, steps.slice(0, 1))).toThrow("later release");
  }));
