import type { Raised } from "../../src/base/core/access/webhook.ts";
import { LIMITS } from "../../src/base/core/limits.ts";
import { randomHex } from "../../src/base/core/random.ts";
import type { NodeEvent } from "../../src/counters/core/events.ts";
import { splitText, takePage } from "../base/rows.ts";
import type { Tenant } from "../base/tenant/tenant.ts";

/** Before 0.3.0 a node sent its own messages, and stored how far each webhook had got. */
const PROGRESS = "deliveries";

/** A node's events, from the commit that raises them until its tenant has taken them to send. */
export class Outbox {
  /** When there is next something to hand over. */
  due: number | undefined;
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    if (this.#newest() > 0) this.due = Date.now();
  }

  #newest(): number {
    const select = "SELECT coalesce(max(number), 0) AS number FROM outbox";
    return this.#storage.sql.exec<{ number: number }>(select).one().number;
  }

  add(event: NodeEvent): void {
    const number = this.#newest() + 1;
    const json = JSON.stringify({ id: `msg_${randomHex(12)}`, event });
    for (const [part, text] of splitText(json).entries()) {
      this.#storage.sql.exec("INSERT INTO outbox VALUES (?, ?, ?)", number, part, text);
    }
    this.due ??= Date.now();
  }

  #read(number: number): Raised {
    const { kv, sql } = this.#storage;
    const parts = sql.exec("SELECT text FROM outbox WHERE number = ? ORDER BY part", number);
    const { id, event }: { id: string; event: NodeEvent } = JSON.parse(
      Array.from(parts, ({ text }) => text).join(""),
    );
    const progress = [...(kv.get<Map<string, { heard: number }>>(PROGRESS) ?? [])];
    const heardBy = progress.filter(([, { heard }]) => heard >= number).map(([webhook]) => webhook);
    return { id, node: event.data.node, body: JSON.stringify(event), at: event.timestamp, heardBy };
  }

  /** Hands over the oldest events, as many as fit in one call. */
  async handOver(tenant: DurableObjectStub<Tenant>): Promise<void> {
    const { kv, sql } = this.#storage;
    const select = "SELECT number, sum(length(text)) AS size FROM outbox GROUP BY 1 ORDER BY 1";
    const numbers = takePage(
      sql.exec<{ number: number; size: number }>(select),
      LIMITS.page,
      ({ number }) => number,
      ({ size }) => size,
    ).rows.map(({ number }) => number);
    const lineage = kv.get("replica");
    await tenant.acceptMessages(numbers.map((number) => this.#read(number)));
    // The node may have been erased meanwhile, and even made again.
    if (kv.get("replica") !== lineage) return;
    sql.exec("DELETE FROM outbox WHERE number <= ?", numbers.at(-1) ?? 0);
    this.due = this.#newest() > 0 ? Date.now() : undefined;
    // Numbering starts again in an empty table.
    if (this.due === undefined) kv.delete(PROGRESS);
  }
}
