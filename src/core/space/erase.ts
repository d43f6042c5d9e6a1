import type { Graph } from "../metabolism/graph.ts";
import type { Memory } from "../metabolism/memory.ts";
import { excerpt, fold, quoted } from "../text/fold.ts";
import { requireMemory } from "./actor.ts";
import type { LoggedWrite } from "./log.ts";
import { LOGGED_TEXT } from "./plan.ts";

/** What stands where an erased text stood. */
export const ERASED = "[erased]";

export interface Texts {
  /** Every text that a memory has had. */
  textsOf(id: string): string[];
  /** The memories, of any status, that say or once said exactly this. */
  saying(unit: string): Memory[];
}

/** What an erase must remove, and how to clean what merely quotes it. */
export class Erasure {
  /** The memory, its copies, and all that was derived from any of them. */
  readonly memories = new Map<string, Memory>();
  readonly #texts = new Set<string>();
  readonly #traces: string[];

  constructor(graph: Graph, texts: Texts, id: string) {
    this.memories.set(id, requireMemory(graph, id));
    // A map visits what is added while it is walked.
    for (const memory of this.memories.values()) {
      for (const child of graph.derivedFrom(memory.id)) this.memories.set(child.id, child);
      for (const text of texts.textsOf(memory.id)) {
        if (text === ERASED || this.#texts.has(text)) continue;
        this.#texts.add(text);
        // An active memory that says what this one only used to say is another fact.
        const copies = texts
          .saying(text)
          .filter(
            ({ unit, status }) => unit === text && (status !== "ACTIVE" || text === memory.unit),
          );
        for (const copy of copies) this.memories.set(copy.id, copy);
      }
    }
    this.#traces = [...this.#texts].flatMap((text) =>
      [text, quoted(text), excerpt(text, LOGGED_TEXT)].map(fold),
    );
  }

  get texts(): string[] {
    return [...this.#texts];
  }

  #quotes(text: string | undefined): boolean {
    const folded = fold(text ?? "");
    return this.#traces.some((trace) => folded.includes(trace));
  }

  /** Another memory's state without the erased text. Its own present text is its own. */
  cleaned(state: Memory, presentUnit: string): Memory {
    const clean = (text: string | undefined): string | undefined =>
      this.#quotes(text) ? ERASED : text;
    const wasCopy = state.unit !== presentUnit && this.#texts.has(state.unit);
    return {
      ...state,
      unit: wasCopy ? ERASED : state.unit,
      archived_reason: clean(state.archived_reason),
      note: clean(state.note),
      conflicts_with: state.conflicts_with.filter((id) => !this.memories.has(id)),
    };
  }

  cleanedWrite(write: LoggedWrite): LoggedWrite {
    const erased = this.memories.has(write.id ?? "") || this.#quotes(write.unit);
    return erased ? { ...write, unit: undefined } : write;
  }

  /** Whether a stored reply, at any depth, names an erased memory or quotes its text. */
  taints(reply: unknown): boolean {
    if (typeof reply === "string") return this.memories.has(reply) || this.#quotes(reply);
    return (
      typeof reply === "object" &&
      reply !== null &&
      Object.values(reply).some((each) => this.taints(each))
    );
  }
}
