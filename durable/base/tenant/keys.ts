import { type KeyRecord, withReach } from "../../../src/base/core/access/grant.ts";
import { cursorNumber, type Paging, takePage } from "../rows.ts";

type Row = { position: number; hash: string; record: string };

export interface HashedKey {
  hash: string;
  record: KeyRecord;
}

const recordOf = (row: Row): KeyRecord => withReach(JSON.parse(row.record));

/** A key that is already there stays as it is, so that a restore can be run again. */
export function addKey(sql: SqlStorage, hash: string, record: KeyRecord): void {
  const insert = "INSERT OR IGNORE INTO keys (id, hash, record) VALUES (?, ?, ?)";
  sql.exec(insert, record.id, hash, JSON.stringify(record));
}

export function findKey(sql: SqlStorage, hash: string): KeyRecord | undefined {
  const [row] = sql.exec<Row>("SELECT record FROM keys WHERE hash = ?", hash).toArray();
  return row && recordOf(row);
}

export function listKeys(
  sql: SqlStorage,
  paging: Paging,
): { keys: HashedKey[]; cursor: string | null } {
  const select = "SELECT position, hash, record FROM keys WHERE position > ? ORDER BY position";
  const { rows, cursor } = takePage(
    sql.exec<Row>(select, cursorNumber(paging.cursor) ?? 0),
    paging.limit,
    (row) => row.position,
    (row) => row.record.length,
  );
  return { keys: rows.map((row) => ({ hash: row.hash, record: recordOf(row) })), cursor };
}

export function hashOfKey(sql: SqlStorage, id: string): string | undefined {
  return sql.exec<Row>("SELECT hash FROM keys WHERE id = ?", id).toArray()[0]?.hash;
}

export function removeKey(sql: SqlStorage, id: string): void {
  sql.exec("DELETE FROM keys WHERE id = ?", id);
}
