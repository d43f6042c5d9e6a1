import {
  type Memory,
  STATUSES,
  STORES,
  type Status,
  type Store,
} from "../../src/memory/core/metabolism/memory.ts";

/**
 * Part of the stored format. Every search term starts with its memory's letter, so a search for
 * active notes never steps over a retired memory or the profile.
 */
const LETTERS: Record<Status, Record<Store, string>> = {
  ACTIVE: { profile: "a", notes: "b" },
  SUPERSEDED: { profile: "c", notes: "d" },
  ARCHIVED: { profile: "e", notes: "f" },
};

export function shelfOf({ status, store }: Pick<Memory, "status" | "store">): string {
  return LETTERS[status][store];
}

export function shelvesFor(status: Status | "all", stores: readonly Store[] = STORES): string[] {
  const statuses = status === "all" ? STATUSES : [status];
  return statuses.flatMap((each) => [...new Set(stores)].map((store) => LETTERS[each][store]));
}
