import { nameProblem } from "../../base/core/input/names.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { fold, longerThan } from "../../base/core/text/fold.ts";

/**
 * One cell of the counter. Merging takes the larger of each half, which is only right because a
 * slot has a single writer: one report, or one replica's running total of reports without ids.
 */
export interface Slot {
  /** Folded, as is `source`. */
  dimension: string;
  source: string;
  /** Whether `id` names a replica that keeps a running total, and not a report. */
  running: boolean;
  id: string;
  attempt: number;
  positive: number;
  negative: number;
  /** Whether the verdict `fail` was heard for it. Like the halves, a merge can only raise this. */
  failed: boolean;
}

/** A verdict's attempt is its time in milliseconds, which is above any that is counted from 1. */
export const EARLIEST_TIME = 1_000_000_000_000;

export type Halves = Pick<Slot, "positive" | "negative">;

export function isId(id: string): boolean {
  return id !== "" && !longerThan(id, LIMITS.name) && id.isWellFormed();
}

/** What a slot adds to the totals. A report heard with both signs counts as the bad news. */
export function countedPositive(slot: Slot): number {
  return slot.running || slot.negative === 0 ? slot.positive : 0;
}

export function slotKey(slot: Slot): string {
  const [dimension, source, id] = [slot.dimension, slot.source, slot.id].map(encodeURIComponent);
  const attempt = slot.attempt > 1 ? `/${slot.attempt}` : "";
  const mark = slot.running ? "@" : slot.failed ? "!" : "#";
  return `${dimension}/${source}/${mark}${id}${attempt}`;
}

const SLOT_KEY = /^([^/]+)\/([^/]+)\/([#@!])([^/]+)(?:\/([1-9]\d{0,15}))?$/;

export function decoded(part: string): string {
  try {
    return part.includes("%") ? decodeURIComponent(part) : part;
  } catch {
    return "";
  }
}

/** The empty slot that a key names. Other spellings of a key name the same slot, never a twin. */
export function parseSlotKey(key: string): Slot | undefined {
  const [, first = "", second = "", mark, third = "", nth] = SLOT_KEY.exec(key) ?? [];
  const [dimension, source, id] = [fold(decoded(first)), fold(decoded(second)), decoded(third)];
  const running = mark === "@";
  const attempt = Number(nth ?? 1);
  if (nameProblem(dimension) || nameProblem(source) || !isId(id)) return undefined;
  if (!Number.isSafeInteger(attempt) || (running && nth)) return undefined;
  return {
    dimension,
    source,
    running,
    id,
    attempt,
    positive: 0,
    negative: 0,
    failed: mark === "!",
  };
}

/** The counter as it travels: two maps from slot key to amount. */
export interface SlotMaps {
  positive: Record<string, number>;
  negative: Record<string, number>;
}

/** Writes a slot into the maps, keeping the larger of each half. A zero is 0 in `positive`. */
export function writeSlot(maps: SlotMaps, key: string, { positive, negative }: Halves): void {
  if (positive > 0 || negative === 0) {
    maps.positive[key] = Math.max(maps.positive[key] ?? 0, positive);
  }
  if (negative > 0) maps.negative[key] = Math.max(maps.negative[key] ?? 0, negative);
}
