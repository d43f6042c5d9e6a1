import type { LogEntry } from "../../src/core/fusion/log.ts";
import { cursorNumber, type Paging, pack, takePage } from "../rows.ts";

/** Part of the stored format. The log is a ring, so a busy counter's storage stays bounded. */
const ENTRIES = 10_000;

type Row = { number: number; entry: string };

export class NodeLog {
  readonly #sql: SqlStorage;
  #newest: number;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    // Numbers rise with the place up to the newest entry, and are a lap behind after it.
    let [low, high] = [1, ENTRIES + 1];
    const first = this.#at(1)?.number ?? 0;
    while (first > 0 && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if ((this.#at(middle)?.number ?? 0) > first) low = middle;
      else high = middle;
    }
    this.#newest = first + low - 1;
  }

  #at(number: number): Row | undefined {
    const select = "SELECT number, entry FROM log WHERE place = ?";
    return this.#sql.exec<Row>(select, number % ENTRIES).toArray()[0];
  }

  /** A batch too large for one row becomes several entries. */
  append({ reports, ...heading }: LogEntry): void {
    const opening = JSON.stringify(heading).slice(0, -1);
    for (const { json } of reports.length > 0 ? pack(reports) : [{ json: "[]" }]) {
      this.#newest++;
      this.#sql.exec(
        `INSERT INTO log VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET number = excluded.number, entry = excluded.entry`,
        this.#newest % ENTRIES,
        this.#newest,
        `${opening},"reports":${json}}`,
      );
    }
  }

  *#before(cursor: number): Iterable<Row> {
    const oldest = Math.max(1, this.#newest - ENTRIES + 1);
    for (let number = Math.min(cursor - 1, this.#newest); number >= oldest; number--) {
      yield this.#at(number) as Row;
    }
  }

  page(paging: Paging): { entries: LogEntry[]; cursor: string | null } {
    const { rows, cursor } = takePage(
      this.#before(cursorNumber(paging.cursor) ?? Number.POSITIVE_INFINITY),
      paging.limit,
      (row) => row.number,
      (row) => row.entry.length,
    );
    return { entries: rows.map((row) => JSON.parse(row.entry)), cursor };
  }
}
