import { expect, test } from "vitest";
import {
  BLOCK,
  emptyBlock,
  nearest,
  quantize,
  setSlot,
} from "../../../src/memory/core/space/recall/vectors.ts";
import { dice } from "../../support/dice.ts";
import { times } from "../../support/http.ts";

test.each([45, 100, 384])(
  "at %i dimensions the first pass keeps a near vector among thousands",
  (dimensions) => {
    const { below } = dice(dimensions);
    const all = times(24 * BLOCK, () => times(dimensions, () => (below(201) - 100) / 1e4));
    const blocks = times(24, (at) => ({ first: at * BLOCK, bytes: emptyBlock(dimensions) }));
    for (const [number, values] of all.entries())
      setSlot(blocks[Math.floor(number / BLOCK)].bytes, number, 1 + (number % 2), quantize(values));
    const stored = {
      blocks: () => blocks,
      read: (numbers) => numbers.map((number) => ({ number, vector: quantize(all[number]) })),
    };
    for (const number of [
      0,
      BLOCK - 1,
      BLOCK,
      all.length - 1,
      ...times(20, () => below(all.length)),
    ]) {
      const query = quantize(all[number].map((value) => value + (below(101) - 50) / 1e4));
      expect(nearest(stored, query, [1, 2])[0]).toBe(number);
      expect(nearest(stored, query, [2 - (number % 2)])).not.toContain(number);
    }
    expect(nearest(stored, quantize(times(dimensions, () => 0)), [1, 2])).toEqual([]);
  },
);
