import type { GivenFact } from "../metabolism/memory.ts";

/** Characters in all the headings of one entry. */
export const HEADING_TEXT = 200;

/** One memory as a file gives it. What the file does not say is left for the rules to fill in. */
export interface Entry extends Pick<GivenFact, "unit" | "store" | "type" | "decay"> {
  /** Its place in the file, such as "line 4" or "results[2]". */
  where: string;
  /** A UTC timestamp. */
  observed_at?: string;
  /** When its own system would have forgotten it. */
  expires_at?: string;
  /** Its text is kept word for word, yet "Push to main" means little without "Never do". */
  heading?: string;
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
