import {
  type Health,
  NEW_WEBHOOK,
  type SigningWebhook,
  type Webhook,
} from "../../../src/base/core/access/webhook.ts";
import { LIMITS, tooLarge } from "../../../src/base/core/limits.ts";

type Row = { record: string; waiting: number; dropped: number };

export function allWebhooks(sql: SqlStorage): SigningWebhook[] {
  const rows = sql.exec<Row>("SELECT record, waiting, dropped FROM webhooks ORDER BY position");
  return rows
    .toArray()
    .map(({ record, ...counts }) => ({ ...NEW_WEBHOOK, ...JSON.parse(record), ...counts }));
}

export function findWebhook(sql: SqlStorage, id: string): SigningWebhook | undefined {
  return allWebhooks(sql).find((webhook) => webhook.id === id);
}

export const withoutSecret = ({ secret: _, ...shown }: SigningWebhook): Webhook => shown;

export function countWebhooks(sql: SqlStorage): number {
  return sql.exec<{ count: number }>("SELECT count(*) AS count FROM webhooks").one().count;
}

export function addWebhook(
  sql: SqlStorage,
  { waiting: _, dropped, ...record }: SigningWebhook,
): void {
  if (findWebhook(sql, record.id)) return;
  if (countWebhooks(sql) >= LIMITS.webhooks) tooLarge("This tenant", LIMITS.webhooks, "webhooks");
  const insert = "INSERT INTO webhooks (id, record, dropped) VALUES (?, ?, ?)";
  sql.exec(insert, record.id, JSON.stringify(record), dropped);
}

export function removeWebhook(sql: SqlStorage, id: string): boolean {
  sql.exec("DELETE FROM messages WHERE webhook = ?", id);
  return sql.exec("DELETE FROM webhooks WHERE id = ? RETURNING id", id).toArray().length > 0;
}

export function changeHealth(sql: SqlStorage, id: string, change: Partial<Health>): void {
  if (Object.keys(change).length === 0) return;
  const update = "UPDATE webhooks SET record = json_patch(record, ?) WHERE id = ?";
  sql.exec(update, JSON.stringify(change), id);
}
