import { fail } from "../../src/base/core/errors.ts";
import { fold, quoted } from "../../src/base/core/text/fold.ts";
import type { Steps } from "../../src/memory/core/metabolism/slices.ts";
import { everyRow, splitText } from "../base/rows.ts";

export type Asked = { source: string; id: string };
type Row = Asked & { digest: string | null; reply: string | null };

/** A request that carries an id, by a digest of what it says. */
export type Ticket = Asked & { digest: string };

function partsOf(sql: SqlStorage, source: string, id: string): Row[] {
  return sql
    .exec<Row>("SELECT * FROM replies WHERE source = ? AND id = ? ORDER BY part", source, id)
    .toArray();
}

const joined = (parts: Row[]): string => parts.map((part) => part.reply).join("");

/** What is kept in place of the reply when the model, not the rules, found no fact in a text. */
export const NO_MODEL_FACTS = "no model facts";

/** The first reply to this request: `undefined` if it is to be run, `null` if an erase took the reply. */
export function firstReply(sql: SqlStorage, { source, id, digest }: Ticket): unknown {
  const parts = partsOf(sql, fold(source), id);
  const [first] = parts;
  if (!first) return undefined;
  if (first.digest === null) return null;
  if (first.digest === digest) return first.reply === null ? undefined : JSON.parse(joined(parts));
  return fail(
    "id_conflict",
    `The id ${quoted(id)} was used for a different request. Give this one its own.`,
  );
}

/** Takes an id without keeping a reply, so that the same request runs again and another is refused. */
export function keepId(sql: SqlStorage, { source, id, digest }: Ticket): void {
  sql.exec("INSERT OR IGNORE INTO replies VALUES (?, ?, 0, ?, NULL)", fold(source), id, digest);
}

export function keepReply(sql: SqlStorage, { source, id, digest }: Ticket, reply: unknown): void {
  const insert = "INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?, ?)";
  for (const [part, text] of splitText(JSON.stringify(reply)).entries())
    sql.exec(insert, fold(source), id, part, digest, text);
}

/** The requests whose stored replies meet a test. */
export function* findReplies(sql: SqlStorage, test: (reply: unknown) => boolean): Steps<Asked[]> {
  const found: Asked[] = [];
  const select = `SELECT rowid, source, id FROM replies WHERE part = 0 AND reply IS NOT NULL AND rowid > +? ORDER BY rowid`;
  for (const { source, id } of everyRow<Asked>(sql, select)) {
    const text = joined(partsOf(sql, source, id));
    if (test(JSON.parse(text))) found.push({ source, id });
    yield text.length;
  }
  return found;
}

/** Their ids stay taken, so that a retry writes nothing. */
export function dropReplies(sql: SqlStorage, requests: readonly Asked[]): void {
  for (const { source, id } of requests) {
    sql.exec("DELETE FROM replies WHERE source = ? AND id = ?", source, id);
    sql.exec("INSERT INTO replies VALUES (?, ?, 0, NULL, NULL)", source, id);
  }
}

/** Whether the id has been used before, by this request or another. */
export function isTaken(sql: SqlStorage, { source, id }: Ticket): boolean {
  const select = "SELECT 1 FROM replies WHERE source = ? AND id = ? AND part = 0";
  return sql.exec(select, fold(source), id).toArray().length > 0;
}
