import type { KeyRecord } from "../../src/core/access/grant.ts";
import { cursorNumber, type Paging, takePage } from "../rows.ts";

type Row = { position: number; record: string };

export function addKey(sql: SqlStorage, hash: string, record: KeyRecord): void {
  const insert = "INSERT INTO keys (id, hash, record) VALUES (?, ?, ?)";
  sql.exec(insert, record.id, hash, JSON.stringify(record));
}

export function findKey(sql: SqlStorage, hash: string): KeyRecord | undefined {
  const [row] = sql.exec<Row>("SELECT record FROM keys WHERE hash = ?", hash).toArray();
  return row && JSON.parse(row.record);
}

export function listKeys(
  sql: SqlStorage,
  paging: Paging,
): { keys: KeyRecord[]; cursor: string | null } {
  const select = "SELECT position, record FROM keys WHERE position > ? ORDER BY position";
  const { rows, cursor } = takePage(
    sql.exec<Row>(select, cursorNumber(paging.cursor) ?? 0),
    paging.limit,
    (row) => row.position,
    (row) => row.record.length,
  );
  return { keys: rows.map((row) => JSON.parse(row.record)), cursor };
}

export function removeKey(sql: SqlStorage, id: string): boolean {
  return sql.exec("DELETE FROM keys WHERE id = ? RETURNING id", id).toArray().length > 0;
}
