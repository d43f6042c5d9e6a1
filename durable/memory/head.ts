import { randomHex } from "../../src/base/core/random.ts";
import { type Census, emptyCensus } from "../../src/memory/core/space/census.ts";
import { TERMS_VERSION } from "../../src/memory/core/space/recall/terms.ts";
import { READER } from "./reader.ts";

export const INDEXING = `${READER.version}.${TERMS_VERSION}`;

interface Loaded {
  changes: number;
  page: number;
  complete: boolean;
  written?: boolean;
  /** The export made the space, which had no settings of its own. */
  isCopy?: boolean;
}

/** A space's running figures: one small value, read by every call and saved by every write. */
export interface Head {
  /** Tells this space's exports from any other's. */
  lineage: string;
  /** The last numbers given out. */
  memories: number;
  changes: number;
  census: Census;
  /** Open conflicts, by the stores of their two sides. */
  conflicts: Record<string, number>;
  /** Memories in the search index, and their terms. */
  indexed: number;
  terms: number;
  /** The rules by which memories are filed. Those up to `stale` were filed by earlier ones. */
  indexing: string;
  stale: number;
  /** The last page of an export that was loaded. The first write after its final page clears it. */
  loaded?: Loaded | undefined;
  /** What made the vectors. Every memory up to the number `filled` has a row in their table. */
  vectors?: { model: string; dimensions: number; filled: number };
  /** After the embeddings endpoint has failed, how long filling waits, and until when. */
  backoff?: { wait: number; until: number } | undefined;
}

export function emptyHead(now: number): Head {
  return {
    lineage: randomHex(8),
    memories: 0,
    changes: 0,
    census: emptyCensus(now),
    conflicts: {},
    indexed: 0,
    terms: 0,
    indexing: INDEXING,
    stale: 0,
  };
}
