import type { Sender } from "../../src/core/fusion/gate.ts";
import type { Circumstances } from "../../src/core/fusion/request.ts";
import { fold } from "../../src/core/text/fold.ts";

/** What this replica has counted under the sender's idempotency key, if there is one. */
export function useOfKey(sql: SqlStorage, { source, request }: Sender): Circumstances["key"] {
  if (!request) return "new";
  const select = "SELECT digest FROM requests WHERE source = ? AND id = ?";
  const [row] = sql.exec<{ digest: string }>(select, fold(source), request.id).toArray();
  if (!row) return "new";
  return row.digest === request.digest ? "repeated" : "reused";
}

export function rememberKey(sql: SqlStorage, { source, request }: Sender): void {
  if (!request) return;
  const insert = "INSERT OR IGNORE INTO requests VALUES (?, ?, ?)";
  sql.exec(insert, fold(source), request.id, request.digest);
}
