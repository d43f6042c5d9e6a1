// A node's usage by when it happened. Each day has its own rows, so a write adds to one, and a
// month's totals are read from some thousand sums, however many reports they are of.
import { ALL_TIME, DAY, HOUR, isIn, type Span } from "../../src/counters/core/calendar.ts";
import type { Tally } from "../../src/counters/core/draft.ts";
import type { Posting } from "../../src/counters/core/postings.ts";
import type { Tables } from "./tables.ts";
import type { TallyTable } from "./tallies.ts";

/** A posting as it is stored. */
export type Line = [
  at: number,
  tally: number,
  region: string,
  positive: number,
  negative: number,
  tags: string,
  attempt: number,
  id: string,
];

/** Where a posting lies in the order of time: its time, its row's key, and its place in that row. */
export type Place = [at: number, key: number, index: number];

/** Part of the stored format. A row's key is its day in UTC times this, plus its number in that day. */
const PARTS = 2 ** 24;
/** Every zone's hours begin on a quarter of an hour, so sums by the quarter serve any zone. */
const QUARTER = HOUR / 4;

/** New lines are added to their day's last row until it has this size, and many at once fill new rows. */
const OPEN_BYTES = 17_000;
const FULL_WEIGHT = 120_000;
const weightOf = (line: Line): number => 60 + line[5].length + line[7].length;

const keyAt = (at: number): number => Math.floor(at / DAY) * PARTS;

const COLUMNS = { sums: "sums", tags: "tagged", reports: "lines" };

const REPLACE = "INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?)";
// A line starts with a number and ends with a string, so each trim takes just two brackets.
const APPEND = `
  INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
  SET earliest = excluded.earliest, latest = max(latest, excluded.latest), sums = excluded.sums,
      tagged = excluded.tagged, lines = rtrim(lines, ']') || '],[' || ltrim(excluded.lines, '[')`;

/** Adds up the lines that have the same key. Each sum is dated by its earliest. */
function sum(lines: readonly Line[], keyOf: (line: Line) => string, keepsTags: boolean): Line[] {
  const sums = new Map<string, Line>();
  for (const line of lines) {
    const [key, [at, tally, region, positive, negative, tags]] = [keyOf(line), line];
    const total = sums.get(key);
    if (total)
      [total[0], total[3], total[4]] = [
        Math.min(total[0], at),
        total[3] + positive,
        total[4] + negative,
      ];
    else sums.set(key, [at, tally, region, positive, negative, keepsTags ? tags : "", 0, ""]);
  }
  return [...sums.values()];
}

const byQuarter = ([at, tally, region]: Line): string =>
  `${Math.floor(at / QUARTER) % 96} ${tally} ${region}`;

const isTotal = (line: Line): boolean => line[6] === 0;

/** Reports without ids must take no space of their own, so each running total has one line. */
function compact(lines: Line[]): Line[] {
  const totals = lines.filter(isTotal);
  if (totals.length < 2) return lines;
  const sums = new Map(sum(totals, keyOfTotal, true).map((line) => [keyOfTotal(line), line]));
  return lines.flatMap((line) => {
    if (!isTotal(line)) return [line];
    const total = sums.get(keyOfTotal(line));
    return total && sums.delete(keyOfTotal(line)) ? [total] : [];
  });
}

const keyOfTotal = ([at, tally, region, , , tags]: Line): string =>
  `${at} ${tally} ${region} ${tags}`;

const compare = (a: Place, b: Place): number => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

/** New postings wait in memory for `write`. Those of revoked sources are given too. */
export class TimelineTable {
  readonly #tables: Tables;
  readonly #tallies: TallyTable;
  #unwritten: Line[] = [];

  constructor(tables: Tables, tallies: TallyTable) {
    this.#tables = tables;
    this.#tallies = tallies;
  }

  /** Their tallies must be saved first. In the order of time, so that each row of a large file spans little of it. */
  stepOf(postings: readonly Posting[]): Line[] {
    return postings
      .toSorted((a, b) => a.at - b.at)
      .map((each) => {
        const { at, region, positive, negative, tags, attempt, id } = each;
        const tally = this.#tallies.numberOf(each) as number;
        return [at, tally, region, positive, negative, tags, attempt, id];
      });
  }

  save(lines: readonly Line[]): void {
    for (const line of lines) this.#unwritten.push(line);
  }

  #unwrittenDays(): Map<number, Line[]> {
    return Map.groupBy(this.#unwritten, ([at]) => keyAt(at));
  }

  /** Lines go after those that the open row has, so a line keeps its place. */
  *#rowsWith(day: number, added: Line[]): Iterable<[key: number, lines: Line[]]> {
    const open = this.#openRow(day, "lines");
    let [key, lines, weight] = [open.key, [] as Line[], 0];
    for (const line of compact(open.lines.concat(added))) {
      if (weight > FULL_WEIGHT) {
        yield [key++, lines];
        [lines, weight] = [[], 0];
      }
      lines.push(line);
      weight += weightOf(line);
    }
    yield [key, lines];
  }

  write(): void {
    for (const [day, added] of this.#unwrittenDays()) {
      // A few reports with ids change no other line, so the open row's own need not be read.
      const weight = added.reduce((total, line) => total + weightOf(line), 0);
      if (weight < OPEN_BYTES && !added.some(isTotal)) {
        const open = this.#openRow(day, "tagged");
        this.#put(APPEND, open.key, added, open.lines);
      } else for (const [key, lines] of this.#rowsWith(day, added)) this.#put(REPLACE, key, lines);
    }
    this.#unwritten = [];
  }

  #openRow(day: number, column: "lines" | "tagged"): { key: number; lines: Line[] } {
    const select = `SELECT key, iif(octet_length(lines) < ${OPEN_BYTES}, ${column}, NULL) FROM usage
                    WHERE key >= ? AND key < ? ORDER BY key DESC LIMIT 1`;
    const last = this.#tables.first<[number, string | null]>(select, day, day + PARTS);
    const [key, json] = last ?? [day - 1, null];
    return json ? { key, lines: JSON.parse(json) } : { key: key + 1, lines: [] };
  }

  /** `before` has the sums of the lines that the statement keeps. */
  #put(statement: string, key: number, lines: Line[], before: Line[] = []): void {
    const tagged = sum(before.concat(lines), (line) => `${byQuarter(line)} ${line[5]}`, true);
    const sums = sum(tagged, byQuarter, false);
    this.#tables.write(
      statement,
      key,
      sums.reduce((earliest, [at]) => Math.min(earliest, at), ALL_TIME.to),
      lines.reduce((latest, [at]) => Math.max(latest, at), 0),
      ...[sums, tagged, lines].map((each) => JSON.stringify(each)),
    );
  }

  #posting([at, tally, region, positive, negative, tags, attempt, id]: Line): Posting {
    const { dimension, source } = this.#tallies.byNumber[tally] as Tally;
    return { at, dimension, source, region, positive, negative, tags, attempt, id };
  }

  /** The sums serve wherever the span does not cut through a quarter of an hour that they are of. */
  *read(span: Span, detail: keyof typeof COLUMNS): Iterable<Posting> {
    const select = `
      SELECT iif((?1 % ${QUARTER} = 0 OR earliest >= ?1) AND (?2 % ${QUARTER} = 0 OR latest < ?2), ${COLUMNS[detail]}, lines)
      FROM usage WHERE key >= ?3 AND key < ?4 AND latest >= ?1 AND earliest < ?2`;
    const { from, to } = span;
    const bounds = [from, to, keyAt(from), keyAt(to - 1) + PARTS];
    for (const [json] of this.#tables.read<[string]>(select, ...bounds))
      for (const line of JSON.parse(json) as Line[])
        if (isIn(span, line[0])) yield this.#posting(line);
    for (const line of this.#unwritten) if (isIn(span, line[0])) yield this.#posting(line);
  }

  /** The first so many postings of reports with ids that lie after one place and before a time. */
  reportsAfter(after: Place, to: number, count: number): [Place, Posting][] {
    const select = `SELECT key, earliest FROM usage WHERE key >= ?1 AND key < ?2 AND earliest < ?3
                    AND (latest > ?4 OR (latest = ?4 AND key >= ?5)) ORDER BY key`;
    const bounds = [keyAt(after[0]), keyAt(to - 1) + PARTS, to, after[0], after[1]];
    let first: [Place, Line][] = [];
    const take = (key: number, lines: Line[]): void => {
      for (const [index, line] of lines.entries()) {
        const place: Place = [line[0], key, index];
        if (line[7] && line[0] < to && compare(place, after) > 0) first.push([place, line]);
      }
      first = first.sort(([a], [b]) => compare(a, b)).slice(0, count);
    };
    const newRows = new Map(
      [...this.#unwrittenDays()].flatMap(([day, added]) => [...this.#rowsWith(day, added)]),
    );
    for (const [key, earliest] of this.#tables.read<[number, number]>(select, ...bounds)) {
      const [lastAt = to] = first[count - 1]?.[0] ?? [];
      if (key >= keyAt(lastAt) + PARTS) break;
      if (earliest >= lastAt || newRows.has(key)) continue;
      const [json] = this.#tables.first("SELECT lines FROM usage WHERE key = ?", key) as [string];
      take(key, JSON.parse(json));
    }
    for (const [key, lines] of newRows) take(key, lines);
    return first.map(([place, line]) => [place, this.#posting(line)]);
  }
}
