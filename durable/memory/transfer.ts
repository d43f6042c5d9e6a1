// Export, and import.
import { fail } from "../../src/base/core/errors.ts";
import type { BudgetedReader } from "../../src/memory/core/metabolism/budget.ts";
import type { Actor } from "../../src/memory/core/space/actor.ts";
import { activeIn, exportReply, planImport } from "../../src/memory/core/space/arrivals.ts";
import type { ExportPage, Snapshot } from "../../src/memory/core/space/export.ts";
import { changeId, changeNumber } from "../../src/memory/core/space/ids.ts";
import type { Export, Import } from "../../src/memory/core/space/import.ts";
import {
  settingsAfterImport,
  settingsNotices,
} from "../../src/memory/core/space/imported-settings.ts";
import type { ImportReply } from "../../src/memory/core/space/requests.ts";
import { fromSaved, type Settings, toSaved } from "../../src/memory/core/space/settings.ts";
import { badCursor, type Paging, takePage } from "../base/rows.ts";
import type { SpaceStore } from "./store.ts";

/** The log comes first, as memory 0. */
type Row = { number: number; change: number; json: string; latest: number };

/** A page must fit in an import's body even if each character takes three bytes. */
const WEIGHT = 2;

function* rowsAfter(sql: SqlStorage, number: number, change: number, upTo: number): Iterable<Row> {
  if (number === 0) {
    const log =
      "SELECT 0 AS number, c.number AS change, record AS json FROM changes c WHERE c.number > ? AND c.number <= ? ORDER BY c.number";
    yield* sql.exec<Row>(log, change, upTo);
  }
  const versions = `
    SELECT number, change, memory AS json,
      NOT EXISTS (SELECT 1 FROM versions WHERE number = v.number AND change > v.change AND change <= ?3) AS latest
    FROM versions v WHERE (number, change) > (?1, ?2) AND +change <= ?3 ORDER BY number, change`;
  yield* sql.exec<Row>(versions, number, change, upTo);
}

/** The cursor pins the last change at the first page, so writes in the meantime do not tear it. */
export function exportPage(space: SpaceStore, { cursor, limit }: Paging): ExportPage {
  const { head } = space;
  if (cursor && !/^\d{1,12}(\.\d{1,12}){4}$/.test(cursor)) badCursor();
  const [page = 1, changes = head.changes, memories = head.memories, number = 0, change = 0] =
    cursor ? cursor.split(".").map(Number) : [];
  const taken = takePage(
    rowsAfter(space.sql, number, change, changes),
    limit,
    (last) => [page + 1, changes, memories, last.number, last.change].join("."),
    (row) => WEIGHT * row.json.length,
  );
  const states = (latest: number): ExportPage["memories"] =>
    taken.rows
      .filter((row) => row.number > 0 && row.latest === latest)
      .map((row) => ({ ...JSON.parse(row.json), change: changeId(row.change) }));
  return {
    format: "memory-fusion",
    version: 1,
    space: space.name,
    snapshot: { lineage: head.lineage, changes, memories },
    page,
    ...toSaved(space.settings),
    changes: taken.rows.filter((row) => row.number === 0).map((row) => JSON.parse(row.json)),
    memories: states(1),
    history: states(0),
    cursor: taken.cursor,
  };
}

/** Loads one page exactly. One that was loaded already is passed over, so a retry is harmless. */
function loadPage(
  space: SpaceStore,
  page: ExportPage,
  own: Settings | undefined,
  mayLeap: boolean,
): number {
  const { head, memories, history } = space;
  const { snapshot } = page;
  const expected = (head.loaded?.page ?? 0) + 1;
  if (page.page < expected) return 0;
  if (page.page > expected && !mayLeap) {
    fail("bad_request", `This is page ${page.page} of the export. Send page ${expected} first.`);
  }
  if (!head.loaded) {
    space.configure(settingsAfterImport(own, fromSaved(page)));
    history.makeRoom(snapshot.changes);
    Object.assign(head, snapshot, { changes: snapshot.changes + head.changes });
  }
  for (const record of page.changes) {
    history.putChange(record);
    head.changes = Math.max(head.changes, changeNumber(record.id));
  }
  for (const { change, ...state } of page.history) {
    history.putVersion(change, state);
    memories.fileText(state.id, state.unit);
  }
  for (const { change, ...memory } of page.memories) {
    // A write since an earlier page may have ended a conflict from its other side.
    if (head.loaded?.written)
      memory.conflicts_with = memory.conflicts_with.filter(
        (rival) => memories.get(rival)?.conflicts_with.includes(memory.id) ?? true,
      );
    history.putVersion(change, memory);
    memories.put(memory);
  }
  const complete = page.cursor === null;
  head.loaded = {
    isCopy: !own,
    ...head.loaded,
    changes: snapshot.changes,
    page: page.page,
    complete,
  };
  space.saveHead();
  return page.memories.length;
}

/** A space that has only refused writes is still empty. */
function loadsExactly({ head }: SpaceStore, snapshot: Snapshot): boolean {
  if (!head.loaded) return head.memories === 0;
  return head.lineage === snapshot.lineage && head.loaded.changes === snapshot.changes;
}

export function isCopyOf(space: SpaceStore, snapshot: Snapshot): boolean {
  return Boolean(space.head.loaded?.isCopy) && loadsExactly(space, snapshot);
}

/** `own` are the settings that the export's must not loosen. */
function load(
  space: SpaceStore,
  { pages, skipped }: Export,
  own: Settings | undefined,
  dryRun = false,
): ImportReply {
  const notices = space.head.loaded ? [] : settingsNotices(own, fromSaved(pages[0] as ExportPage));
  // A dry run keeps nothing of the pages before it, and a broken page cannot be sent first.
  const mayLeap = dryRun || skipped.length > 0;
  const imported = pages.reduce((sum, page) => sum + loadPage(space, page, own, mayLeap), 0);
  if (space.head.loaded?.written)
    notices.push(
      "The space was written to meanwhile. Those writes were not compared with later pages.",
    );
  return exportReply({ imported, skipped, notices, more: space.isLoading });
}

/** Loads pages of a backup, exactly or not at all. */
export function restoreInto(space: SpaceStore, file: Export): boolean {
  const isNews = file.pages.every(({ snapshot }) => loadsExactly(space, snapshot));
  if (isNews) load(space, file, undefined);
  // Otherwise all of it was loaded before, and the space has changed since, if only by decay.
  else if (space.head.lineage !== file.pages[0]?.snapshot.lineage)
    fail("already_exists", "A space was written to before it was restored.");
  return isNews;
}

const INDEXED_LATER =
  "Search finds the later entries of so large an import only after some seconds.";

export function importInto(
  space: SpaceStore,
  reader: BudgetedReader,
  actor: Actor,
  file: Import,
  { name, dryRun }: { name?: string | undefined; dryRun: boolean },
): ImportReply {
  if ("pages" in file && file.pages.every(({ snapshot }) => loadsExactly(space, snapshot)))
    return load(space, file, space.ownSettings, dryRun);
  const arrivals = "pages" in file ? activeIn(file) : file;
  const { plan, imported, skipped } = planImport(
    reader,
    space.scene(actor),
    space.history,
    arrivals,
  );
  const change = space.carryOut(plan, actor, name?.trim() || undefined);
  return {
    format: arrivals.format,
    imported,
    skipped,
    notices: [
      ...arrivals.notices,
      ...reader.takeNotices(),
      ...(space.memories.isOverworked ? [INDEXED_LATER] : []),
    ],
    change,
  };
}
