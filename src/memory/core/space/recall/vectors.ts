// Nearest-neighbour search in two passes. The first reads one bit of each dimension, its sign, and
// makes a shortlist. The second ranks the shortlist by cosine, from one byte of each dimension.
import type { SpaceMemory } from "../memory.ts";

/** How many memories the first pass hands to the second. */
const SHORTLIST = 400;
/** Memories with consecutive numbers share a block, so that the first pass reads few rows. */
export const BLOCK = 128;

/** A block has one tag for each memory, 0 if it has no vector, and then the signs of each. */
export interface Block {
  /** The number of the memory in its first slot. */
  first: number;
  bytes: Uint8Array;
}

export interface Vectors {
  blocks(): Iterable<Block>;
  read(numbers: readonly number[]): Iterable<{ number: number; vector: Int8Array }>;
}

type Scored = { number: number; score: number };

/** The bytes of one vector's signs, in whole 32-bit words. */
const widthOf = (dimensions: number): number => 4 * Math.ceil(dimensions / 32);

const best = (scored: Scored[], count: number): Scored[] =>
  scored.sort((a, b) => b.score - a.score || b.number - a.number).slice(0, count);

/** The text that a memory's vector is made from. */
export function embeddedText({ heading, topic, unit }: SpaceMemory): string {
  return [heading, topic, unit].filter(Boolean).join(": ");
}

/** One byte for each dimension. The scale is not kept, because a cosine does not depend on it. */
export function quantize(embedding: readonly number[]): Int8Array {
  const largest = embedding.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return new Int8Array(embedding.map((value) => Math.round((127 * value) / largest)));
}

export function emptyBlock(dimensions: number): Uint8Array {
  return new Uint8Array(BLOCK * (1 + widthOf(dimensions)));
}

/** Without a vector, this clears the memory's slot. */
export function setSlot(block: Uint8Array, number: number, tag: number, vector?: Int8Array): void {
  const [slot, width] = [number % BLOCK, block.length / BLOCK - 1];
  const signs = block.subarray(BLOCK + slot * width, BLOCK + (slot + 1) * width).fill(0);
  block[slot] = vector ? tag : 0;
  vector?.forEach((value, at) => {
    if (value > 0) signs[at >> 3] = (signs[at >> 3] as number) | (1 << (at & 7));
  });
}

/** For each byte of signs, and each value that it can have, the sum of the query where a bit is set. */
function sumsOf(query: Int8Array): Int16Array {
  const sums = new Int16Array(256 * widthOf(query.length));
  for (let at = 0; at < sums.length; at++) {
    const lowest = at & -at & 255;
    const dimension = 8 * (at >> 8) + 31 - Math.clz32(lowest);
    if (lowest) sums[at] = (sums[at - lowest] as number) + (query[dimension] ?? 0);
  }
  return sums;
}

/** Nearly all of a search's time is spent here. By words it is twice as fast as by bytes. */
function signScore(sums: Int16Array, words: Int32Array, start: number): number {
  let score = 0;
  for (let row = 0, at = start; row < sums.length; row += 1_024, at++) {
    const word = words[at] as number;
    score +=
      (sums[row + (word & 255)] as number) +
      (sums[row + 256 + ((word >> 8) & 255)] as number) +
      (sums[row + 512 + ((word >> 16) & 255)] as number) +
      (sums[row + 768 + (word >>> 24)] as number);
  }
  return score;
}

/** The query keeps its magnitudes, which ranks better than comparing signs with signs. */
function shortlist(blocks: Iterable<Block>, query: Int8Array, tags: readonly number[]): number[] {
  const [sums, width] = [sumsOf(query), widthOf(query.length)];
  let kept: Scored[] = [];
  let floor = Number.NEGATIVE_INFINITY;
  for (const { first, bytes } of blocks) {
    const words = new Int32Array(bytes.buffer, BLOCK);
    for (let slot = 0; slot < BLOCK; slot++) {
      if (!tags.includes(bytes[slot] as number)) continue;
      const score = signScore(sums, words, (slot * width) >> 2);
      if (score >= floor) kept.push({ number: first + slot, score });
    }
    if (kept.length < 2 * SHORTLIST) continue;
    kept = best(kept, SHORTLIST);
    floor = (kept.at(-1) as Scored).score;
  }
  return best(kept, SHORTLIST).map(({ number }) => number);
}

/** The cosine, times the length of the query, which is the same for every memory. */
function similarity(query: Int8Array, vector: Int8Array): number {
  let [product, squares] = [0, 0];
  for (let at = 0; at < vector.length; at++) {
    const value = vector[at] as number;
    product += value * (query[at] as number);
    squares += value * value;
  }
  return product / Math.sqrt(squares);
}

/** The memories with one of these tags whose cosine with the query is positive, the nearest first. */
export function nearest(vectors: Vectors, query: Int8Array, tags: readonly number[]): number[] {
  const scored: Scored[] = [];
  for (const { number, vector } of vectors.read(shortlist(vectors.blocks(), query, tags))) {
    const score = similarity(query, vector);
    if (score > 0) scored.push({ number, score });
  }
  return best(scored, SHORTLIST).map(({ number }) => number);
}
