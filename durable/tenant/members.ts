import type { Definition } from "../../src/core/fusion/definition.ts";
import { matchesAny } from "../../src/core/input/names.ts";
import { toHex } from "../../src/core/random.ts";
import { fold } from "../../src/core/text/fold.ts";
import { badCursor, type Paging, takePage } from "../rows.ts";

export type Kind = "node" | "space";
type Row = { kind: Kind; folded: string; name: string };

export function hasMember(sql: SqlStorage, kind: Kind, name: string): boolean {
  const select = "SELECT 1 FROM members WHERE kind = ? AND folded = ?";
  return sql.exec(select, kind, fold(name)).toArray().length > 0;
}

export function putMember(sql: SqlStorage, kind: Kind, name: string, template?: Definition): void {
  const json = template ? JSON.stringify(template) : null;
  sql.exec("INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?)", kind, fold(name), name, json);
}

export function removeMember(sql: SqlStorage, kind: Kind, name: string): void {
  sql.exec("DELETE FROM members WHERE kind = ? AND folded = ?", kind, fold(name));
}

export function someMembers(sql: SqlStorage, count: number): Row[] {
  return sql.exec<Row>("SELECT kind, folded, name FROM members LIMIT ?", count).toArray();
}

/** The template with the longest prefix of the name. */
export function templateFor(sql: SqlStorage, name: string): Definition | undefined {
  const letters = [...fold(name)];
  const prefixes = ["*", ...letters.map((_, at) => `${letters.slice(0, at + 1).join("")}*`)];
  const [row] = sql
    .exec<{ template: string }>(
      `SELECT template FROM members WHERE kind = 'node' AND folded IN (SELECT value FROM json_each(?))
       ORDER BY length(folded) DESC LIMIT 1`,
      JSON.stringify(prefixes),
    )
    .toArray();
  return row && JSON.parse(row.template);
}

function nameAfter(cursor: string | undefined): string {
  if (!/^(?:[0-9a-f]{2})*$/.test(cursor ?? "")) badCursor();
  const bytes = (cursor?.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  return new TextDecoder().decode(new Uint8Array(bytes));
}

/** Names in order, of those that the patterns allow. */
export function listMembers(
  sql: SqlStorage,
  kind: Kind,
  patterns: readonly string[] | undefined,
  paging: Paging,
): { names: string[]; cursor: string | null } {
  const select = "SELECT folded, name FROM members WHERE kind = ? AND folded > ? ORDER BY folded";
  function* allowed(): Iterable<Row> {
    for (const row of sql.exec<Row>(select, kind, nameAfter(paging.cursor))) {
      if (matchesAny(patterns, row.folded)) yield row;
    }
  }
  const { rows, cursor } = takePage(allowed(), paging.limit, (row) =>
    toHex(new TextEncoder().encode(row.folded)),
  );
  return { names: rows.map((row) => row.name), cursor };
}
