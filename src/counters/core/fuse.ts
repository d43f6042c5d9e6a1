import * as z from "zod";
import * as field from "../../base/core/input/fields.ts";
import { refuseNearMisses } from "../../base/core/input/near-miss.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { countReports, withinLimits } from "./count.ts";
import { decide, Standing } from "./decision.ts";
import { define, Rules } from "./definition.ts";
import { NO_COUNTS } from "./draft.ts";
import { ANYONE, gateFor } from "./gate.ts";
import { readingOf } from "./limits.ts";
import { meterAfter, NO_METER } from "./meter.ts";
import { Accepted, Ignored, type Receipt, Verdict } from "./receipt.ts";
import type { Report } from "./report.ts";
import { traceOf } from "./trace.ts";

/** Typed and described as a report, but anything passes: the gate answers for each one. */
const report = (z.unknown() as z.ZodType<unknown, Report>).meta({
  type: "object",
  description: "Evidence on one dimension: a verdict on a check, or a signed amount.",
  properties: {
    id: { type: ["string", "number"], description: "Makes the report safe to send again." },
    attempt: { type: "integer", description: "A higher attempt replaces the earlier one." },
    basis: { type: "string", description: "The dimension that it is evidence on." },
    verdict: {
      type: "string",
      enum: Verdict.options,
      description: "Replaces your earlier verdict on this dimension, or on this id.",
    },
    delta: {
      type: "integer",
      description: "In place of a verdict: positive for, negative against.",
    },
    op: { type: "string", enum: ["inc", "dec"], description: "With amount, instead of delta." },
    amount: { type: "integer" },
    at: { type: "string", description: "When it happened, in RFC 3339. Default: now." },
    tags: {
      type: "object",
      additionalProperties: { type: "string" },
      description: "What usage can be grouped by.",
    },
    hold: {
      type: "string",
      description: "Such as 5m: takes up room until the same id settles it.",
    },
    node: { type: "string" },
    source: { type: "string" },
    text: { type: "string" },
    link: { type: "string", description: "Where the evidence can be seen. A node logs it." },
  },
});

export const Reports = field.list(report, LIMITS.reports, "reports");

export const Spent = z
  .boolean()
  .optional()
  .describe("The usage has already happened, so no limit refuses it.");

export const Split = z
  .object({ id: field.id, more: z.boolean() })
  .describe("For a batch that is sent in parts: the node is catching_up until the last one.");
export type Split = z.output<typeof Split>;

/** Loose, because clients of the original service send its whole demo payload. */
export const FuseRequest = refuseNearMisses(
  z.looseObject({
    node: field.name.default("calculator"),
    ...Rules.shape,
    reports: Reports.default([]),
    spent: Spent,
  }),
);

export const FuseReply = Standing.extend({
  accepted: z.array(Accepted),
  ignored: z.array(Ignored),
  trace: z.array(z.string()),
});
export type FuseReply = z.output<typeof FuseReply>;

export function sorted(receipts: readonly Receipt[]): Pick<FuseReply, "accepted" | "ignored"> {
  const [accepted, ignored]: [Accepted[], Ignored[]] = [[], []];
  for (const receipt of receipts) {
    if (receipt.accepted) accepted.push(receipt);
    else ignored.push(receipt);
  }
  return { accepted, ignored };
}

export function fuseReply<Of extends Standing>(
  standing: Of,
  receipts: readonly Receipt[],
): Of & FuseReply {
  return Object.assign({}, standing, sorted(receipts), { trace: traceOf(standing, receipts) });
}

/** Gate, counter and decision on a node that starts empty and is then forgotten. Only limits, holds and times need `now`. */
export function fuse(
  request: Rules & { node: string; reports: readonly unknown[]; spent?: boolean | undefined },
  now = 0,
): FuseReply {
  const definition = define(request.node, request);
  const clock = { ...definition, now, sealedUntil: 0, region: undefined };
  const gated = request.reports.map(gateFor(definition, ANYONE, "stateless", "request", clock));
  const node = { ...NO_COUNTS, definition, meter: NO_METER, usage: () => [] };
  const counted = countReports(node, gated, 0);
  const { receipts, change } = withinLimits(node, gated, counted, request.spent ?? false, now);
  const meter = meterAfter(node, definition, change, now);
  const standing = { ...decide(definition, change.tallies), ...readingOf({ ...node, meter }, now) };
  return fuseReply(standing, receipts);
}
