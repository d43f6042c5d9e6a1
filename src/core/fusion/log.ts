import * as z from "zod";
import { excerpt } from "../text/fold.ts";
import type { Admitted } from "./gate.ts";

const LoggedReport = z.object({
  id: z.string().optional(),
  attempt: z.int().optional(),
  source: z.string().optional().describe("Where the sender passed on another source's report."),
  basis: z.string(),
  delta: z.int(),
  text: z.string().optional().describe("Its first 500 characters."),
});
export type LoggedReport = z.output<typeof LoggedReport>;

export const LogEntry = z.object({
  at: z.string(),
  source: z.string().describe("The key that made the request."),
  reports: z.array(LoggedReport).describe("The reports that were accepted."),
  merged: z.int().optional().describe("How many slots a merge changed."),
  revoked: z.array(z.string()).optional(),
});
export type LogEntry = z.output<typeof LogEntry>;

export function logged(report: Admitted, sender: string): LoggedReport {
  const { slot, source, basis, delta, text } = report;
  const entry: LoggedReport = slot.running ? { basis, delta } : { id: slot.id, basis, delta };
  if (slot.attempt > 1) entry.attempt = slot.attempt;
  if (source !== sender) entry.source = source;
  if (text) entry.text = excerpt(text, 500);
  return entry;
}
