import { fold } from "../text/fold.ts";
import type { Language } from "./language.ts";
import type { Memory } from "./memory.ts";

/** Goes up whenever `indexKeys` would file a memory differently, so that a space refiles its own. */
export const INDEX_VERSION = 1;

/** The distinct short keys under which an active memory is filed. They are digests, and hold no text. */
export function indexKeys(_language: Language, memory: Pick<Memory, "unit" | "topic">): string[] {
  return [fold(memory.unit)];
}
