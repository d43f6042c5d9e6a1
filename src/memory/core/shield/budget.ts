/** Why a call could not be read to its end, as in "this call <reason>". */
export class Unreadable extends Error {}

/** A unit is roughly the work of handling one character. */
const UNITS = 7_000_000;
/** What it costs to handle one command, word or file, however short. */
const STEP = 16;
const DEPTH = 150;

/**
 * Bounds the reading of one call. A few characters can ask for any amount of work (nested loops,
 * brace lists, a variable that doubles), so the length of a call bounds nothing. Work is counted
 * instead of timed, so that the same call always gets the same verdict.
 */
export class Budget {
  #left = UNITS;
  #depth = 0;

  /** Pays for one step over so many characters. */
  spend(characters = 0): void {
    this.#left -= STEP + characters;
    if (this.#left < 0) throw new Unreadable("expands to more than the shield will follow");
  }

  nested<T>(work: () => T): T {
    this.spend();
    if (++this.#depth > DEPTH) throw new Unreadable("nests deeper than the shield will follow");
    const result = work();
    this.#depth--;
    return result;
  }
}
