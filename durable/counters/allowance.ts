/** Keeps something in memory that it can read again from storage. */
interface Holder {
  forget(): void;
}

/** An object is not told when it is closed, so its holder stays here. This bounds their number. */
const LEAST_BYTES = 10_000;

/** Memory that all of an isolate's nodes share. Those that have been idle longest give theirs up. */
export class Allowance {
  /** The bytes of each holder, the longest idle first. */
  readonly #held = new Map<Holder, number>();
  #free: number;

  constructor(bytes: number) {
    this.#free = bytes;
  }

  /** Notes what a holder takes now. It may be inside a transaction, so only others are made to forget. */
  use(holder: Holder, kept: number): void {
    const bytes = kept && Math.max(kept, LEAST_BYTES);
    this.#free += (this.#held.get(holder) ?? 0) - bytes;
    this.#held.delete(holder);
    for (const [other, taken] of this.#held) {
      if (this.#free >= 0) break;
      other.forget();
      this.#held.delete(other);
      this.#free += taken;
    }
    if (bytes > 0) this.#held.set(holder, bytes);
  }
}
