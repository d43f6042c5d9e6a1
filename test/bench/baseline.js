// The least that a Worker can do for the same requests.
import { DurableObject } from "cloudflare:workers";

export class Counter extends DurableObject {
  sql = this.ctx.storage.sql;
  made = this.sql.exec(
    "CREATE TABLE IF NOT EXISTS slots (id TEXT PRIMARY KEY, amount INTEGER) WITHOUT ROWID",
  );

  upsert({ id, delta }) {
    this.sql.exec(
      "INSERT INTO slots VALUES (?, ?) ON CONFLICT DO UPDATE SET amount = excluded.amount",
      id,
      delta,
    );
  }

  insert(reports) {
    this.sql.exec(
      "INSERT OR IGNORE INTO slots SELECT value->>'id', value->>'delta' FROM json_each(?)",
      JSON.stringify(reports),
    );
  }
}

let ready = {};

export default {
  async fetch(request, env) {
    const [, route, name] = new URL(request.url).pathname.split("/");
    const body = await request.json();
    if (route === "ready") ready = body;
    if (route === "upsert") await env.COUNTERS.getByName(name).upsert(body.reports[0]);
    if (route === "insert") await env.COUNTERS.getByName(name).insert(body.reports);
    return Response.json(route === "reply" ? ready : { ok: true });
  },
};
