import * as z from "zod";
import {
  ANY_KEY,
  Deleted,
  damaged,
  nextCursor,
  OWNER,
  paging,
  prefix,
  WRITERS,
} from "../base/api/common.ts";
import { operation } from "../base/api/operation.ts";
import * as field from "../base/core/input/fields.ts";
import { refuseNearMisses } from "../base/core/input/near-miss.ts";
import { LIMITS } from "../base/core/limits.ts";
import { Day, NodeFlags, NodeSummary, NodeView } from "./core/decision.ts";
import { Rules } from "./core/definition.ts";
import { FuseReply, FuseRequest, Reports, Split } from "./core/fuse.ts";
import { LogEntry } from "./core/log.ts";
import { MergeReply } from "./core/merge.ts";
import { reportFieldIn } from "./core/report.ts";
import { State } from "./core/state.ts";

const node = field.objectName.describe("The node's name.");
const nodeOrTemplate = field.pattern.describe("A node's name, or a template's prefix and *.");

/** A report sent as the whole body would get a 200 that stored nothing. */
function refuseLoneReport(
  body: Record<string, unknown> & { reports: unknown[] },
  context: z.RefinementCtx,
): void {
  const stray = reportFieldIn(
    body.reports.length === 0 ? body : { verdict: body.verdict, delta: body.delta },
  );
  if (!stray) return;
  const message = 'is a field of a report. Send reports in a list, as {"reports": [{…}]}';
  context.addIssue({ code: "custom", path: [stray], message });
}

export const counterOperations = {
  fuse: operation({
    method: "POST",
    path: "/api/fuse",
    summary: "Count the reports that are on a basis, and decide ship or wait",
    access: "public",
    safeToRetry: true,
    input: FuseRequest,
    output: FuseReply,
    example: {
      node: "release",
      basis: ["tests", "review"],
      reports: [
        { id: "run-1", basis: "tests" },
        { id: "pr-7", basis: "review" },
        { basis: "horoscope", delta: 99 },
      ],
    },
  }),
  declareNode: operation({
    method: "PUT",
    path: "/api/nodes/{node}",
    summary: "Declare or change a node, or a template for nodes. Evidence is never dropped",
    access: OWNER,
    safeToRetry: true,
    input: z.strictObject({
      node: nodeOrTemplate,
      ...Rules.shape,
      create_only: z
        .boolean()
        .default(false)
        .describe("Refuse with already_exists if there is one of this name, and change nothing."),
      replace: z
        .boolean()
        .optional()
        .describe(
          "True: exactly these rules, with none from a template. False: refuse to drop a rule that it has.",
        ),
    }),
    output: NodeView.extend({ created: z.boolean() }),
    creates: "sometimes",
    example: { node: "release-42", basis: ["tests", "review"] },
  }),
  listNodes: operation({
    method: "GET",
    path: "/api/nodes",
    summary: "List the nodes with their decisions, and the templates",
    access: ANY_KEY,
    input: z.strictObject({ prefix, ...paging }),
    output: z.object({
      nodes: z.array(NodeSummary),
      templates: z.array(z.string()),
      damaged,
      cursor: nextCursor,
    }),
    example: {},
  }),
  fuseNode: operation({
    method: "POST",
    path: "/api/nodes/{node}/fuse",
    summary: "Send reports to a node, and get its decision. A refused request counts nothing",
    access: WRITERS,
    input: refuseNearMisses(
      z.looseObject({
        node,
        ...Rules.partial().shape,
        reports: Reports.default([]),
        in_parts: Split.optional(),
      }),
    ).superRefine(refuseLoneReport),
    output: FuseReply.extend(NodeFlags.shape),
    example: { node: "release-42", reports: [{ basis: "tests", verdict: "pass" }] },
  }),
  getNode: operation({
    method: "GET",
    path: "/api/nodes/{node}",
    summary: "Read a node's decision and totals, or wait for it to ship",
    access: ANY_KEY,
    input: z.strictObject({
      node: nodeOrTemplate,
      wait: z
        .number()
        .min(0)
        .max(LIMITS.waitSeconds)
        .default(0)
        .describe("Answer as soon as it ships, and otherwise after this many seconds."),
    }),
    output: NodeView,
    example: { node: "release-42" },
  }),
  getNodeLog: operation({
    method: "GET",
    path: "/api/nodes/{node}/log",
    summary: "List this replica's reports, changes of rules and changes of decision, newest first",
    access: ANY_KEY,
    input: z.strictObject({ node, ...paging }),
    output: z.object({ entries: z.array(LogEntry), cursor: nextCursor }),
    example: { node: "release-42" },
  }),
  getNodeDays: operation({
    method: "GET",
    path: "/api/nodes/{node}/days",
    summary:
      "List the totals at the end of each UTC day on which this replica changed, oldest first",
    access: ANY_KEY,
    input: z.strictObject({ node, ...paging, limit: paging.limit.default(LIMITS.page) }),
    output: z.object({ days: z.array(Day), cursor: nextCursor }),
    example: { node: "release-42" },
  }),
  getNodeState: operation({
    method: "GET",
    path: "/api/nodes/{node}/state",
    summary: "Export a page of this replica's state, for another to merge",
    access: ANY_KEY,
    input: z.strictObject({
      node,
      since: z
        .string()
        .optional()
        .describe("An earlier page's cursor: only what changed after it."),
      cursor: z.string().optional().describe("Another name for `since`, as in other lists."),
      limit: z.int().min(1).max(LIMITS.reports).default(LIMITS.reports),
    }),
    output: State,
    example: { node: "release-42" },
  }),
  mergeNode: operation({
    method: "POST",
    path: "/api/nodes/{node}/merge",
    summary: "Join another replica's state into a node",
    access: ["owner", "replica"],
    safeToRetry: true,
    input: z.strictObject({
      node,
      state: z.unknown().meta({
        type: "object",
        description:
          "A page of state, a reply of /api/fuse or its pn_counter, or a NANDA Town state.",
      }),
      from: field.name.optional().describe("The state's own node, if it is another."),
      batch: field.id.optional().describe("For a reply of /api/fuse: makes it count once."),
      basis: field.name.optional().describe("For a NANDA Town state: the dimension it counts."),
    }),
    body: { field: "state", as: "json" },
    output: MergeReply,
    example: {
      node: "release-42",
      state: { crdt: "pn_counter", version: 1, positive: { "review/qa/#pr-7": 1 }, negative: {} },
    },
  }),
  revokeSource: operation({
    method: "POST",
    path: "/api/nodes/{node}/revocations",
    summary: "Stop counting a source on a node, past and future, for good",
    access: OWNER,
    safeToRetry: true,
    input: z.strictObject({ node, source: field.name }),
    output: NodeView,
    example: { node: "release-42", source: "flaky-bot" },
  }),
  sealNode: operation({
    method: "POST",
    path: "/api/nodes/{node}/seal",
    summary: "Close a node for good: it takes no more reports, rules or revocations",
    access: OWNER,
    safeToRetry: true,
    input: z.strictObject({ node }),
    output: NodeView,
    example: { node: "release-42" },
  }),
  deleteNode: operation({
    method: "DELETE",
    path: "/api/nodes/{node}",
    summary: "Erase a node on this replica, or remove a template",
    access: OWNER,
    input: z.strictObject({ node: nodeOrTemplate }),
    output: Deleted,
    example: { node: "release-42" },
  }),
};

export type Operations = typeof counterOperations;
