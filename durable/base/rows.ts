import { fail } from "../../src/base/core/errors.ts";
import { toHex } from "../../src/base/core/random.ts";

/** Under the platform's 2 MB for a row or a bound string, which local workerd does not enforce. */
const ROW_BYTES = 1_900_000;

/** What a reply's list may weigh before it ends the page, in characters of JSON. */
export const PAGE_CHARACTERS = 4_000_000;

export interface Packed {
  json: string;
  count: number;
}

export function fitsRow(text: string): boolean {
  return text.length * 3 <= ROW_BYTES || new TextEncoder().encode(text).length <= ROW_BYTES;
}

/** A text in parts that each fit in a row, with no character cut in two. */
export function splitText(text: string): string[] {
  return fitsRow(text) ? [text] : (text.match(/.{1,400000}/gsu) ?? []);
}

/** A list as JSON, in as many parts as it takes for each to fit in a row. */
export function pack(items: readonly unknown[]): Packed[] {
  if (items.length === 0) return [];
  const json = JSON.stringify(items);
  if (fitsRow(json) || items.length === 1) return [{ json, count: items.length }];
  const size = Math.ceil(items.length / Math.ceil(new Blob([json]).size / ROW_BYTES));
  const parts: Packed[] = [];
  for (let at = 0; at < items.length; at += size) parts.push(...pack(items.slice(at, at + size)));
  return parts;
}

/**
 * Reads a table a few rows at a time, so that no cursor stays open while the reader pauses. The
 * query gives `rowid` in rising order, and its one parameter is the last that was read.
 */
export function* everyRow<Row extends Record<string, SqlStorageValue>>(
  sql: SqlStorage,
  select: string,
): Iterable<Row> {
  for (let last: number | undefined = 0; last !== undefined; ) {
    const rows: (Row & { rowid: number })[] = sql
      .exec<Row & { rowid: number }>(`${select} LIMIT 32`, last)
      .toArray();
    yield* rows;
    last = rows.at(-1)?.rowid;
  }
}

export interface Paging {
  limit: number;
  cursor?: string | undefined;
}

export function badCursor(name = "cursor"): never {
  return fail("bad_request", `${name} is not valid. Send the cursor of the page before, or none.`);
}

/** The position that a cursor of ours stands for. */
export function cursorNumber(cursor: string | undefined): number | undefined {
  if (!cursor) return undefined;
  return /^\d{1,15}$/.test(cursor) ? Number(cursor) : badCursor();
}

/** The cursor of a list in the order of names. */
export function cursorAt(name: string): string {
  return toHex(new TextEncoder().encode(name));
}

export function cursorName(cursor = ""): string {
  if (!/^(?:[0-9a-f]{2})*$/.test(cursor)) badCursor();
  const bytes = (cursor.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  return new TextDecoder().decode(new Uint8Array(bytes));
}

/** Takes rows until the page is full by count or by weight, and says where the next one starts. */
export function takePage<Row>(
  rows: Iterable<Row>,
  limit: number,
  cursorOf: (last: Row) => string | number,
  weightOf: (row: Row) => number = () => 0,
): { rows: Row[]; cursor: string | null } {
  const page: Row[] = [];
  let weight = 0;
  for (const row of rows) {
    const last = page.at(-1);
    weight += weightOf(row);
    if (last !== undefined && (page.length === limit || weight > PAGE_CHARACTERS)) {
      return { rows: page, cursor: String(cursorOf(last)) };
    }
    page.push(row);
  }
  return { rows: page, cursor: null };
}

/** The values of a query whose one column holds JSON. */
export function jsonRows<T>(sql: SqlStorage, select: string, ...values: SqlStorageValue[]): T[] {
  return Array.from(sql.exec(select, ...values).raw<[string]>(), ([json]) => JSON.parse(json));
}
