import { fail, outcomeOf } from "../../../base/core/errors.ts";
import { grouped, LIMITS } from "../../../base/core/limits.ts";
import { parseJson } from "../../../base/core/text/json.ts";
import type { Findings } from "./findings.ts";
import { linesOf } from "./lines.ts";
import { isMcpRecord, readMcpRecord } from "./mcp.ts";
import { isMem0Record, mem0Reader } from "./mem0.ts";

/** How many lines are tried for a record before the file is taken for something else. */
const SAMPLE = 100;

/** A document laid out with one record to a line, or Markdown that quotes a record. */
const OF_ANOTHER_FORMAT = /^(?:\[|\{$|```|~~~|§$|---$)/;
const OPENS_LIST = /"(?:results|memories|items|data|entities|relations)"\s*:\s*\[$/;

/** Whose records the lines hold, if the text is JSON Lines. Its first lines may be broken. */
export function jsonLinesFormat(text: string): "mcp" | "mem0" | undefined {
  let [tried, prose, others] = [0, 0, 0];
  for (const { text: raw } of linesOf(text)) {
    const line = raw.trim();
    if (line === "") continue;
    if (OF_ANOTHER_FORMAT.test(line) || (tried === 0 && OPENS_LIST.test(line))) break;
    if (tried === SAMPLE || (!line.includes('"') && ++prose > 1)) break;
    tried++;
    const parsed = outcomeOf(() => parseJson(line, "it"));
    if (!("value" in parsed)) continue;
    if (isMcpRecord(parsed.value)) return "mcp";
    if (isMem0Record(parsed.value)) return "mem0";
    others++;
  }
  if (others > 1 && others === tried) {
    fail("bad_request", "The file is JSON Lines, but holds no entities, relations or memories.");
  }
  return undefined;
}

export function readJsonLines(text: string, format: "mcp" | "mem0", found: Findings): void {
  const readMem0Record = mem0Reader(found);
  let broken = 0;
  for (const line of linesOf(text)) {
    if (line.text === "") continue;
    const where = `line ${line.number}`;
    const parsed = outcomeOf(() => parseJson(line.text.trim(), "it"));
    if ("error" in parsed) {
      // Each one costs a thrown error, and millions would take a minute.
      if (++broken > LIMITS.memories) {
        fail(
          "bad_request",
          `More than ${grouped(LIMITS.memories)} lines of the file are not JSON.`,
        );
      }
      found.skip(where, parsed.detail.toWellFormed());
    } else if (format === "mcp") readMcpRecord(parsed.value, where, found);
    else readMem0Record(parsed.value, where);
  }
}
