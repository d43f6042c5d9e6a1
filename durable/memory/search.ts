import { occurrences } from "../../src/base/core/text/json.ts";
import type { Memory } from "../../src/memory/core/metabolism/memory.ts";
import type { SpaceMemory } from "../../src/memory/core/space/memory.ts";
import { type Index, type Indexed, POSTINGS } from "../../src/memory/core/space/recall/rank.ts";
import { termsOf } from "../../src/memory/core/space/recall/terms.ts";
import type { Head } from "./head.ts";
import { shelfOf } from "./shelves.ts";

const split = (terms: string): string[] => (terms ? terms.split(" ") : []);

export function unindex(sql: SqlStorage, head: Head, number: number): void {
  for (const { terms } of sql
    .exec<{ terms: string }>("SELECT terms FROM search WHERE rowid = ?", number)
    .toArray()) {
    sql.exec("DELETE FROM search WHERE rowid = CAST(? AS INTEGER)", number);
    head.indexed--;
    head.terms -= split(terms).length;
  }
}

/** Wiping each word as it goes is slow, so taking out very many builds the index anew instead. */
export function unindexMany(sql: SqlStorage, head: Head, numbers: readonly number[]): void {
  const chosen = "FROM search WHERE rowid IN (SELECT value FROM json_each(?))";
  const json = JSON.stringify(numbers);
  for (const { terms } of sql.exec<{ terms: string }>(`SELECT terms ${chosen}`, json)) {
    head.indexed--;
    head.terms -= terms ? occurrences(terms, " ") + 1 : 0;
  }
  // The old index is about to be thrown away, so nothing in it need be wiped or merged.
  const configure = "INSERT INTO search (search, rank) VALUES";
  sql.exec(`${configure} ('secure-delete', 0), ('automerge', 0), ('crisismerge', 200)`);
  sql.exec(`DELETE ${chosen}`, json);
  sql.exec(`${configure} ('secure-delete', 1), ('automerge', 4), ('crisismerge', 16)`);
  sql.exec("INSERT INTO search (search) VALUES ('rebuild')");
}

export function index(sql: SqlStorage, head: Head, number: number, memory: SpaceMemory): void {
  const shelf = shelfOf(memory);
  const own = termsOf(memory.unit);
  const labels = termsOf(`${memory.topic ?? ""} ${memory.heading ?? ""}`);
  const terms = [...own, ...labels.filter((term) => !own.includes(term))];
  const shelved = terms.map((term) => shelf + term).join(" ");
  sql.exec("INSERT INTO search (rowid, terms) VALUES (CAST(? AS INTEGER), ?)", number, shelved);
  head.indexed++;
  head.terms += terms.length;
}

const MATCHING = `
  SELECT json_group_array(rowid) AS numbers FROM
    (SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ${POSTINGS})`;
// After a large undo, the index may for a while have a memory on the shelf that it has left.
const READ = `
  SELECT m.number, m.memory, s.terms FROM json_each(?) n
  CROSS JOIN memories m ON m.number = n.value CROSS JOIN search s ON s.rowid = n.value
  WHERE instr(?, m.shelf)`;

/** The index of some shelves. `present` brings a stored memory's confidence up to date. */
export function indexOf(
  sql: SqlStorage,
  head: Head,
  shelves: string[],
  present: (stored: Memory) => Memory,
): Index {
  const anyOf = (terms: readonly string[]): string =>
    `(${terms.flatMap((term) => shelves.map((shelf) => `"${shelf}${term}"`)).join(" OR ")})`;
  const known = new Map<number, Indexed>();
  return {
    size: head.indexed,
    meanLength: head.terms / head.indexed,
    newest: head.memories,
    matching(all, any) {
      const query = [...all.map((term) => anyOf([term])), ...(any ? [anyOf(any)] : [])].join(
        " AND ",
      );
      return JSON.parse(sql.exec<{ numbers: string }>(MATCHING, query).one().numbers);
    },
    read(numbers) {
      const unread = JSON.stringify(numbers.filter((number) => !known.has(number)));
      const rows = sql.exec(READ, unread, shelves.join("")).raw<[number, string, string]>();
      for (const [number, memory, shelved] of rows) {
        const terms = split(shelved).map((term) => term.slice(1));
        known.set(number, { number, memory: present(JSON.parse(memory)), terms });
      }
      return numbers.flatMap((number) => known.get(number) ?? []);
    },
  };
}
