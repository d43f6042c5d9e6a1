import type { Day, Totals } from "../../src/counters/core/decision.ts";
import { badCursor, type Paging, takePage } from "../base/rows.ts";

type Opening = [date: string, totals: string | null];
type Row = { date: string; closing: string | null };

/** A node's totals by UTC day, at one row for each day on which it was made or changed. */
export class DayTable {
  readonly #sql: SqlStorage;
  #latest: string;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    const select = "SELECT coalesce(max(date), '') AS date FROM days";
    this.#latest = sql.exec<Row>(select).one().date;
  }

  /** Call it with each change, and the totals as they were before it. */
  open(now: number, totals: Totals): void {
    const date = new Date(now).toISOString().slice(0, 10);
    if (date > this.#latest) this.add([date, JSON.stringify(totals)]);
  }

  /** The rows as they are stored, numbered from 1. */
  *after(since: number): Generator<[number: number, row: Opening], void> {
    const select = "SELECT date, opening FROM days ORDER BY date LIMIT -1 OFFSET ?";
    let number = since;
    for (const row of this.#sql.exec(select, since).raw<Opening>()) yield [++number, row];
  }

  get length(): number {
    return this.#sql.exec<{ count: number }>("SELECT count(*) AS count FROM days").one().count;
  }

  clear(): void {
    this.#sql.exec("DELETE FROM days");
    this.#latest = "";
  }

  add([date, opening]: Opening): void {
    if (date <= this.#latest) return;
    this.#sql.exec("INSERT INTO days VALUES (?, ?)", date, opening);
    this.#latest = date;
  }

  page({ cursor = "", limit }: Paging, now: Totals): { days: Day[]; cursor: string | null } {
    if (!/^(\d{4}-\d\d-\d\d)?$/.test(cursor)) badCursor();
    const select = `SELECT date, (SELECT opening FROM days WHERE date > d.date ORDER BY date LIMIT 1) AS closing
                    FROM days d WHERE date > ? ORDER BY date`;
    const page = takePage(
      this.#sql.exec<Row>(select, cursor),
      limit,
      (row) => row.date,
      (row) => row.closing?.length ?? 0,
    );
    const days = page.rows.map(({ date, closing }) => ({
      date,
      pn_counter: closing ? JSON.parse(closing) : now,
    }));
    return { days, cursor: page.cursor };
  }
}
