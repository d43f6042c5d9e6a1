import { append, Draft } from "../../metabolism/draft.ts";
import type { Graph } from "../../metabolism/graph.ts";
import { topicKey } from "../../metabolism/keys.ts";
import type { Memory } from "../../metabolism/memory.ts";
import { cascade, joinInConflict } from "../../metabolism/retire.ts";
import { ERASED } from "../erase.ts";
import { changeId } from "../ids.ts";
import {
  alike,
  isMajor,
  type Past,
  type Revision,
  reverted,
  UNDONE,
  wasUndone,
} from "./revision.ts";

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
export class Undoing {
  readonly draft: Draft;
  readonly skipped = new Map<string, string>();
  /** Memories that no longer say what they did, by the earliest change that was taken from them. */
  readonly #withdrawn = new Map<string, number>();
  readonly #undone = new Set<number>();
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
    if (
      replacement &&
      (replacement.status !== "ACTIVE" || this.#past.bornIn(replacement.id) > change)
    ) {
      return `${replacement.id} took its place, and this undo does not archive it.`;
    }
    const successor = after.status === "ACTIVE" ? undefined : this.#successor(before, change);
    return successor && `${successor.id} has taken its place since.`;
  }

  /** An active memory that came after a change, and says the same as this one or has its topic. */
  #successor({ unit, topic }: Memory, change: number): Memory | undefined {
    const twins = this.#past.saying(unit).filter(({ id }) => this.draft.get(id)?.unit === unit);
    const onTopic = topic === undefined ? [] : this.#graph.filedUnder(topicKey(topic), 1);
    return [...twins, ...onTopic].find(
      ({ id }) => this.draft.active(id) && this.#past.bornIn(id) > change,
    );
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
    this.#undone.add(change);
    const standing = this.#standing(majors);
    const replaced = displaced(majors);
    for (const { before, after } of revisions) {
      const { id } = after;
      const current = this.draft.get(id) as Memory;
      const obstacle = standing.get(id);
      if (obstacle) this.skipped.set(id, obstacle);
      if (obstacle !== undefined || (!before && current.status === "ARCHIVED")) continue;
      if (majors.has(id) && current.status === "ACTIVE") this.#withdrawn.set(id, change);
      if (before) this.draft.update(current, reverted(current, before, after));
      // A text that was put back may have been said again in the meantime.
      const twin =
        before &&
        before.unit !== after.unit &&
        this.#successor({ ...before, topic: undefined }, change);
      if (before && !twin) continue;
      this.draft.update(current, {
        status: "ARCHIVED",
        confidence: 0,
        conflicts_with: [],
        archived_reason: `${UNDONE}${changeId(change)}`,
        replaced_by: twin ? twin.id : replaced.get(id),
      });
    }
  }

  /** Brings a retired memory back, with what fell with it. */
  #reinstate(retirement: Revision): void {
    const queue = [retirement];
    for (const { before, after } of queue) {
      const current = this.draft.get(after.id) as Memory;
      if (current.status === "ACTIVE") continue;
      const unretired = { replaced_by: undefined, archived_reason: undefined, note: undefined };
      const arrived: Memory = {
        ...after,
        ...unretired,
        status: "ACTIVE",
        confidence: after.base_confidence,
      };
      this.draft.update(current, reverted(current, before ?? arrived, after));
      const derived = this.#graph
        .derivedFrom(after.id)
        .flatMap(({ id }) => this.#past.latest(id) ?? []);
      queue.push(...derived.filter(({ change }) => change === retirement.change));
    }
  }

  /**
   * A memory may have lost to a withdrawn one in a later change: a settled conflict, or its own
   * late arrival. It comes back too, or neither would be left.
   */
  followReplaced(): void {
    for (const [id, change] of this.#withdrawn) {
      if (this.draft.active(id)) continue;
      const { links, conflicts_with } = this.#graph.get(id) as Memory;
      for (const loser of links.filter((each) => this.draft.get(each)?.replaced_by === id)) {
        const retirement = this.#past.latest(loser);
        if (!retirement || retirement.change <= change || this.#undone.has(retirement.change))
          continue;
        this.#reinstate(retirement);
        // A late arrival was never weighed against the others that the withdrawn one displaced.
        if (!retirement.before)
          for (const rival of [...links, ...conflicts_with])
            joinInConflict(this.draft, loser, rival);
      }
    }
  }

  /** What later changes derived from a withdrawn memory falls with it. */
  followDerived(): void {
    const { draft } = this;
    for (const [id, change] of this.#withdrawn) {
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
