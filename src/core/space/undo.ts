import { expiresAt } from "../metabolism/decay.ts";
import { append, Draft } from "../metabolism/draft.ts";
import type { Change, Graph } from "../metabolism/graph.ts";
import type { Memory } from "../metabolism/memory.ts";
import { cascade } from "../metabolism/retire.ts";
import { excerpt } from "../text/fold.ts";
import { ERASED } from "./erase.ts";
import { changeId } from "./ids.ts";
import { judged, LOGGED_TEXT, type Plan, type Scene, type Write } from "./plan.ts";
import type { UndoReply } from "./requests.ts";
import { lifespanOf } from "./settings.ts";

/** What one change did to one memory. */
export interface Revision extends Change {
  change: number;
}

export interface Past {
  /** The change that made a memory. */
  bornIn(id: string): number;
  /** The memories, of any status, that say or once said exactly this. */
  saying(unit: string): Memory[];
}

const UNDONE = "Undone with change ";

export function wasUndone(memory: Memory): boolean {
  return memory.status === "ARCHIVED" && Boolean(memory.archived_reason?.startsWith(UNDONE));
}

const alike = (a: Memory, b: Memory): boolean => a.unit === b.unit && a.status === b.status;

/** As against a repeat, a link or a conflict, which leave the text and status alone. */
const isMajor = ({ before, after }: Change): boolean => !before || !alike(before, after);

/** Takes back what went from `before` to `after`, and keeps what others have done since. */
function reverted(current: Memory, before: Memory, after: Memory): Memory {
  const fields = Object.keys({ ...before, ...after }) as (keyof Memory)[];
  const entries = fields.map((field) => {
    const [now, was, became] = [current[field], before[field], after[field]];
    if (JSON.stringify(now) === JSON.stringify(became)) return [field, was];
    if (!Array.isArray(now) || !Array.isArray(was) || !Array.isArray(became)) return [field, now];
    const kept = now.filter((each) => was.includes(each) || !became.includes(each));
    return [field, [...new Set([...kept, ...was.filter((each) => !became.includes(each))])]];
  });
  return { ...current, ...Object.fromEntries(entries), version: current.version };
}

/** For each memory that a change brought in, the older one whose place it took in the end. */
function displaced(majors: Map<string, Revision>): Map<string, string> {
  const places = new Map<string, string>();
  for (const [id, { before, after }] of majors) {
    // One change may replace a replacement, so the chain is followed to its end.
    let next = before && after.replaced_by;
    for (; next !== undefined && !places.has(next); next = majors.get(next)?.after.replaced_by) {
      places.set(next, id);
    }
  }
  return places;
}

/** Undoes changes from the newest back, each against the space as the later undos left it. */
class Undoing {
  readonly draft: Draft;
  readonly skipped = new Map<string, string>();
  /** Memories that no longer say what they did, by the earliest change that was taken from them. */
  readonly withdrawn = new Map<string, number>();
  readonly #graph: Graph;
  readonly #past: Past;

  constructor(graph: Graph, past: Past) {
    this.draft = new Draft(graph);
    this.#graph = graph;
    this.#past = past;
  }

  /** Why a revision must stand: in words, or "" when there is simply nothing left to undo. */
  #obstacle(
    { change, before, after }: Revision,
    majors: Map<string, Revision>,
  ): string | undefined {
    const current = this.draft.get(after.id) as Memory;
    if (before ? alike(current, before) : wasUndone(current)) return "";
    if (!alike(current, after) || current.replaced_by !== after.replaced_by) {
      return `Another change has since ${current.status === "ACTIVE" ? "corrected" : "retired"} it.`;
    }
    if (before?.status !== "ACTIVE") return undefined;
    if (before.unit === ERASED) return "Its earlier text was erased.";
    const replacement = majors.has(after.replaced_by ?? "")
      ? undefined
      : this.draft.get(after.replaced_by ?? "");
    if (replacement && replacement.status !== "ACTIVE") {
      return `Its replacement ${replacement.id} has been retired in turn.`;
    }
    const twin = this.#past
      .saying(before.unit)
      .find(
        ({ id }) => this.draft.active(id)?.unit === before.unit && this.#past.bornIn(id) > change,
      );
    return twin && after.status !== "ACTIVE" ? `${twin.id} now says the same.` : undefined;
  }

  /** A memory comes back only with its replacement gone, and what was derived follows its parent. */
  #standing(majors: Map<string, Revision>): Map<string, string> {
    const standing = new Map<string, string>();
    const dependants = new Map<string, string[]>();
    for (const [id, revision] of majors) {
      const obstacle = this.#obstacle(revision, majors);
      if (obstacle !== undefined) standing.set(id, obstacle);
      const { before, after } = revision;
      const parents = before ? after.derived_from : [];
      for (const other of [after.replaced_by, before?.replaced_by, ...parents]) {
        if (other !== undefined) append(dependants, other, id);
      }
    }
    // A map visits what is added while it is walked.
    for (const [blocker] of standing) {
      for (const id of dependants.get(blocker) ?? []) {
        if (!standing.has(id))
          standing.set(id, `It goes with ${blocker}, which this undo leaves as it is.`);
      }
    }
    return standing;
  }

  takeBack(change: number, revisions: readonly Revision[]): void {
    const majors = new Map(revisions.filter(isMajor).map((each) => [each.after.id, each]));
    const standing = this.#standing(majors);
    const replaced = displaced(majors);
    for (const { before, after } of revisions) {
      const { id } = after;
      const current = this.draft.get(id) as Memory;
      const obstacle = standing.get(id);
      if (obstacle) this.skipped.set(id, obstacle);
      if (obstacle !== undefined || (!before && current.status === "ARCHIVED")) continue;
      if (majors.has(id) && current.status === "ACTIVE") this.withdrawn.set(id, change);
      const archived = {
        status: "ARCHIVED",
        confidence: 0,
        conflicts_with: [],
        archived_reason: `${UNDONE}${changeId(change)}`,
        replaced_by: replaced.get(id),
      } satisfies Partial<Memory>;
      this.draft.update(current, before ? reverted(current, before, after) : archived);
    }
  }

  /** What later changes derived from a withdrawn memory falls with it. */
  followDerived(): void {
    const { draft } = this;
    for (const [id, change] of this.withdrawn) {
      const later: Graph = {
        get: (each) => draft.get(each),
        derivedFrom: (parent) =>
          draft.derivedFrom(parent).filter((child) => this.#past.bornIn(child.id) > change),
        filedUnder: () => [],
        newId: () => "",
      };
      if (alike(this.#graph.get(id) as Memory, draft.get(id) as Memory)) continue;
      for (const { before, after } of cascade(later, id).changes)
        draft.update(before as Memory, after);
    }
  }
}

/** `revisions` are those of the changes to undo, the newest change first. */
export function planUndo(
  scene: Scene,
  past: Past,
  revisions: readonly Revision[],
): { plan: Plan; told: Omit<UndoReply, "change"> } {
  const { graph, now } = scene;
  const undoing = new Undoing(graph, past);
  for (const [change, group] of Map.groupBy(revisions, (each) => each.change))
    undoing.takeBack(change, group);
  undoing.followDerived();

  const lifespan = lifespanOf(scene.settings);
  const [archived, restored, writes]: [string[], string[], Write[]] = [[], [], []];
  const changes = undoing.draft.effects().changes.map((change): Change => {
    const before = change.before as Memory;
    const major = isMajor(change);
    const after = { ...change.after, version: before.version + (major ? 1 : 0) };
    if (!major) return { before, after };
    // Or it would expire again the moment that it came back.
    if ((expiresAt(after, lifespan) ?? Number.POSITIVE_INFINITY) <= now) {
      after.confirmed_at = new Date(now).toISOString();
    }
    const { store, id, unit, status } = after;
    (status === "ACTIVE" ? restored : archived).push(id);
    const action = status !== "ACTIVE" ? "delete" : before.status === "ACTIVE" ? "correct" : "add";
    writes.push({ store, action, id, unit });
    return { before, after };
  });

  const skipped = [...undoing.skipped].map(([id, reason]) => ({ id, reason }));
  const units = [...archived, ...restored, ...undoing.skipped.keys()].map((id) => [
    id,
    excerpt(undoing.draft.get(id)?.unit ?? "", LOGGED_TEXT),
  ]);
  return {
    plan: judged(scene, "undo", changes, writes),
    told: { archived, restored, skipped, units: Object.fromEntries(units) },
  };
}
