// One request with the reports of many nodes. Each node's part is counted whole, or refused.
import * as z from "zod";
import {
  type ErrorCode,
  type ErrorReply,
  fail,
  MemoryFusionError,
} from "../../base/core/errors.ts";
import * as field from "../../base/core/input/fields.ts";
import { parseInput } from "../../base/core/input/parse.ts";
import { LIMITS, tooLarge } from "../../base/core/limits.ts";
import { counted } from "../../base/core/text/counted.ts";
import { quoted } from "../../base/core/text/fold.ts";
import { isObject } from "../../base/core/text/json.ts";
import { FuseReply } from "./fuse.ts";
import { asReport } from "./gate.ts";
import { NOTHING_COUNTED } from "./refusal.ts";
import { asText } from "./report.ts";

/** The reports of each node, in the order in which the nodes first come. */
export function byNode(sent: readonly unknown[]): Map<string, unknown[]> {
  const nodes = new Map<string, unknown[]>();
  for (const [at, report] of sent.map(asReport).entries()) {
    const named = isObject(report) ? asText(report.node) : undefined;
    if (named === undefined)
      fail("bad_request", `reports[${at}] must name its node.${NOTHING_COUNTED}`);
    const node = nodes.has(named)
      ? named
      : parseInput(field.objectName, named, `reports[${at}].node`);
    if (!nodes.get(node)?.push(report)) nodes.set(node, [report]);
    if (nodes.size > LIMITS.nodesInRequest)
      tooLarge("reports", LIMITS.nodesInRequest, "nodes", "Send them in parts.");
  }
  return nodes;
}

const shown = {
  decision: true,
  score: true,
  remaining: true,
  limits: true,
  held: true,
  accepted: true,
  ignored: true,
} as const;

export const NodeOutcome = z.object({
  node: z.string(),
  status: z.int().describe("What a request with this node's part alone would have got."),
  error: z.string().optional(),
  detail: z.string().optional(),
  retry_after: z.int().optional(),
  ...FuseReply.pick(shown).partial().shape,
});
export type NodeOutcome = z.output<typeof NodeOutcome>;

export function outcomeOfNode(
  node: string,
  reply: (Omit<FuseReply, "trace"> & { retry_after?: number }) | undefined,
  refusal?: MemoryFusionError,
): NodeOutcome {
  const { decision, score, remaining, limits, held, accepted, ignored, retry_after } = reply ?? {};
  const outcome = {
    status: refusal?.status ?? 200,
    error: refusal?.code,
    detail: refusal?.message,
  };
  return {
    node,
    ...outcome,
    retry_after,
    decision,
    score,
    remaining,
    limits,
    held,
    accepted,
    ignored,
  };
}

/** A failure of ours comes first, since it calls for a retry, and then the lowest status. */
function worstOf(nodes: readonly NodeOutcome[]): NodeOutcome {
  const rank = ({ status }: NodeOutcome): number => (status >= 500 ? 0 - status : status);
  return nodes.filter(({ error }) => error).reduce((a, b) => (rank(b) < rank(a) ? b : a));
}

function explain(nodes: readonly NodeOutcome[]): string {
  const { node, detail = "" } = worstOf(nodes);
  const refused = nodes.filter(({ error }) => error).length;
  const others = refused < nodes.length ? " The other nodes' reports were counted." : "";
  return `${counted(refused, "node")} of ${nodes.length} refused, such as ${quoted(node)}: ${detail.replace(NOTHING_COUNTED, "")}${others}`;
}

/** Some nodes refused their part of a request. `nodes` has the outcome of each, the others' too. */
export class NodesRefusedError extends MemoryFusionError {
  readonly nodes: NodeOutcome[];

  constructor(nodes: NodeOutcome[]) {
    super(worstOf(nodes).error as ErrorCode, explain(nodes));
    this.nodes = nodes;
  }

  override get status(): number {
    return worstOf(this.nodes).status;
  }

  override toJSON(): ErrorReply & { nodes: NodeOutcome[]; retry_after?: number } {
    const waits = this.nodes.map(({ retry_after = 0 }) => retry_after);
    const wait = this.code === "over_limit" && Math.max(...waits);
    return { ...super.toJSON(), ...(wait && { retry_after: wait }), nodes: this.nodes };
  }
}
