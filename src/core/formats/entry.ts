import type { GivenFact } from "../metabolism/memory.ts";

/** One memory as a file gives it. What the file does not say is left for the rules to fill in. */
export interface Entry extends Pick<GivenFact, "unit" | "store" | "type" | "decay"> {
  /** Its place in the file, such as "line 4" or "results[2]". */
  where: string;
  /** A UTC timestamp. */
  observed_at?: string;
}

export interface Skipped {
  where: string;
  reason: string;
}

export interface MemoryFile {
  format: string;
  entries: Entry[];
  skipped: Skipped[];
  /** What the user should know about the file as a whole. */
  notices: string[];
}
