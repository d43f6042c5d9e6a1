import { LRUCache } from "lru-cache";

/** Keeps something in memory that it can read again from storage. */
interface Holder {
  forget(): void;
}

/** An object is not told when it is closed, so its holder stays here. This bounds their number. */
const LEAST_BYTES = 10_000;

/**
 * Memory that all of an isolate's nodes share. It gives the function by which a holder notes how many
 * bytes it takes. Those that have been idle longest are made to forget, and never the caller.
 */
export function sharedMemory(maxSize: number): (holder: Holder, bytes: number) => void {
  const held = new LRUCache<Holder, number>({
    maxSize,
    sizeCalculation: (bytes) => Math.min(Math.max(bytes, LEAST_BYTES), maxSize),
    dispose: (_, holder, reason) => reason === "evict" && holder.forget(),
  });
  return (holder, bytes) => (bytes > 0 ? held.set(holder, bytes) : held.delete(holder));
}
