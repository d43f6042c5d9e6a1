import { type Memory, STORES, type Store } from "../../src/memory/core/metabolism/memory.ts";
import { conflictId, memoryId, memoryNumber } from "../../src/memory/core/space/ids.ts";
import { badCursor, type Paging, takePage } from "../base/rows.ts";
import type { Head } from "./head.ts";

type Row = { older: number; newer: number; stores: string };

const pairOf = (a: string, b: string): number[] => [a, b].map(memoryNumber).sort((x, y) => x - y);

/** The values of `stores` whose conflicts a key with these stores can see both sides of. */
function visible(stores: readonly Store[] = STORES): string[] {
  return [...new Set(stores), ...(STORES.every((store) => stores.includes(store)) ? ["both"] : [])];
}

/** Keeps the table in step with one memory's `conflicts_with`. */
export function trackConflicts(
  sql: SqlStorage,
  head: Head,
  before: Memory | undefined,
  after: Memory | undefined,
  get: (id: string) => Memory | undefined,
): void {
  const tally = (cursor: SqlStorageCursor<Row>, sign: number): void => {
    for (const { stores } of cursor.toArray())
      head.conflicts[stores] = (head.conflicts[stores] ?? 0) + sign;
  };
  const [was, is] = [new Set(before?.conflicts_with), new Set(after?.conflicts_with)];
  // A memory that moves to another store takes its conflicts along.
  const unchanged = before?.store === after?.store ? was.intersection(is) : new Set<string>();
  for (const rival of was.difference(unchanged)) {
    const remove = "DELETE FROM conflicts WHERE older = ? AND newer = ? RETURNING stores";
    tally(sql.exec<Row>(remove, ...pairOf(before?.id ?? "", rival)), -1);
  }
  // A rival that is not saved yet adds the pair when it is.
  for (const rival of [...is.difference(unchanged)].flatMap((id) => get(id) ?? [])) {
    const stores = rival.store === after?.store ? rival.store : "both";
    const add = "INSERT OR IGNORE INTO conflicts VALUES (?, ?, ?) RETURNING stores";
    tally(sql.exec<Row>(add, ...pairOf(after?.id ?? "", rival.id), stores), 1);
  }
}

export function countConflicts(head: Head, stores: readonly Store[] | undefined): number {
  return visible(stores).reduce((sum, each) => sum + (head.conflicts[each] ?? 0), 0);
}

/** The ids of open conflicts, the oldest first. */
export function listConflicts(
  sql: SqlStorage,
  stores: readonly Store[] | undefined,
  { limit, cursor }: Paging,
): { ids: string[]; cursor: string | null } {
  if (cursor && !/^m\d+-m\d+$/.test(cursor)) badCursor();
  const [older = 0, newer = 0] = cursor?.split("-").map(memoryNumber) ?? [];
  const idOf = (row: Row): string => conflictId(memoryId(row.older), memoryId(row.newer));
  const select = `SELECT * FROM conflicts WHERE (older, newer) > (?, ?)
                  AND stores IN (SELECT value FROM json_each(?)) ORDER BY older, newer`;
  const page = takePage(
    sql.exec<Row>(select, older, newer, JSON.stringify(visible(stores))),
    limit,
    idOf,
  );
  return { ids: page.rows.map(idOf), cursor: page.cursor };
}
