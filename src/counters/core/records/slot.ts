import * as z from "zod";
import { fail } from "../../../base/core/errors.ts";
import { unquote } from "../../../base/core/input/loosen.ts";
import { nameProblem } from "../../../base/core/input/names.ts";
import { LIMITS, tooLarge } from "../../../base/core/limits.ts";
import { fold, longerThan, quoted } from "../../../base/core/text/fold.ts";
import { isObject } from "../../../base/core/text/json.ts";
import { kindOf } from "./kind.ts";

/**
 * One cell of the counter. Merging takes the larger of each half, which is only right because a
 * slot has a single writer: one report, or one replica's running total of reports without ids.
 */
export interface Slot {
  /** A report with an id, or the running total of one replica, which `id` then names. */
  kind: "report" | "total";
  /** Folded, as is `source`. */
  dimension: string;
  source: string;
  id: string;
  attempt: number;
  positive: number;
  negative: number;
  /** Whether the verdict `fail` was heard for it. Like the halves, a merge can only raise this. */
  failed: boolean;
}

/** A verdict's attempt is its time in milliseconds, which is above any that is counted from 1. */
export const EARLIEST_TIME = 1_000_000_000_000;

export function emptySlot(kind: Slot["kind"], dimension: string, source: string, id: string): Slot {
  return { kind, dimension, source, id, attempt: 1, positive: 0, negative: 0, failed: false };
}

export function isId(id: string): boolean {
  return id !== "" && !longerThan(id, LIMITS.name) && id.isWellFormed();
}

/** What a slot adds to the totals. A report heard with both signs counts as the bad news. */
export function countedPositive(slot: Slot): number {
  return slot.kind === "total" || slot.negative === 0 ? slot.positive : 0;
}

export function slotKey(slot: Slot): string {
  const [dimension, source, id] = [slot.dimension, slot.source, slot.id].map(encodeURIComponent);
  const attempt = slot.attempt > 1 ? `/${slot.attempt}` : "";
  const mark = slot.kind === "total" ? "@" : slot.failed ? "!" : "#";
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
  const kind = mark === "@" ? "total" : "report";
  const attempt = Number(nth ?? 1);
  if (nameProblem(dimension) || nameProblem(source) || !isId(id)) return undefined;
  if (!Number.isSafeInteger(attempt) || (kind === "total" && nth)) return undefined;
  return { kind, dimension, source, id, attempt, positive: 0, negative: 0, failed: mark === "!" };
}

/** The counter as it travels: two maps from slot key to amount. */
export interface SlotMaps {
  positive: Record<string, number>;
  negative: Record<string, number>;
}

/** A zero is written as 0 in `positive`. */
function write(slot: Slot, maps: SlotMaps): void {
  const [key, { positive, negative }] = [slotKey(slot), slot];
  if (positive > 0 || negative === 0)
    maps.positive[key] = Math.max(maps.positive[key] ?? 0, positive);
  if (negative > 0) maps.negative[key] = Math.max(maps.negative[key] ?? 0, negative);
}

/** Reads both maps. `slotOf` gives the empty slot for a key, or nothing if the key is not valid. */
export function readSlots(
  halves: Record<keyof SlotMaps, Record<string, unknown>>,
  slotOf: (key: string) => Slot | undefined = parseSlotKey,
  expected = "a slot key such as dimension/source/#id",
): Slot[] {
  const slots = new Map<string, Slot>();
  for (const half of ["positive", "negative"] as const) {
    for (const [key, sent] of Object.entries(halves[half])) {
      const place = (): string => `${half}[${quoted(key)}]`;
      const slot = slots.get(key) ?? slotOf(key);
      if (!slot) fail("bad_request", `${place()} is not ${expected}.`);
      const amount = unquote(sent);
      if (typeof amount !== "number" || !Number.isInteger(amount) || amount < 0) {
        fail("bad_request", `${place()} must be a whole number, 0 or more.`);
      }
      const limit = slot.kind === "total" ? LIMITS.sourceTotal : LIMITS.delta;
      if (amount > limit)
        tooLarge(place(), limit, slot.kind === "total" ? "for one source" : "for one delta");
      slot[half] = amount + 0;
      slots.set(key, slot);
    }
  }
  for (const [key, { failed, negative }] of slots) {
    if (failed && negative === 0)
      fail("bad_request", `negative[${quoted(key)}] must be 1 or more.`);
  }
  return [...slots.values()];
}

export function joinSlot(held: Slot, { positive, negative, failed }: Slot): Slot {
  if (held.positive >= positive && held.negative >= negative && (held.failed || !failed))
    return held;
  return {
    ...held,
    positive: Math.max(held.positive, positive),
    negative: Math.max(held.negative, negative),
    failed: held.failed || failed,
  };
}

/** `readSlots` checks each amount, and can say which is wrong. */
export const amounts = z
  .custom<Record<string, number>>(isObject, "must be a map of whole numbers")
  .meta({ type: "object", additionalProperties: { type: "integer" } });

export const report = kindOf<Slot>()({
  fields: { positive: amounts.default(() => ({})), negative: amounts.default(() => ({})) },
  read: readSlots,
  write,
  keyOf: (slot) => slotKey({ ...slot, failed: false }),
  join: joinSlot,
});

/** Running totals share the two maps with reports, and are read in the same pass. */
export const total: typeof report = { ...report, read: () => [] };
