// Which reports refuse their whole request, and the error that says so.
import { type ErrorCode, type ErrorReply, MemoryFusionError } from "../../base/core/errors.ts";
import { counted } from "../../base/core/text/counted.ts";
import { excerpt, quoted } from "../../base/core/text/fold.ts";
import { KEY_REUSED } from "./count.ts";
import type { NodeFlags, Standing } from "./decision.ts";
import { type Definition, demandOf, isCounter } from "./definition.ts";
import { type FuseReply, fuseReply } from "./fuse.ts";
import type { Ignored, Reason, Receipt } from "./receipt.ts";

/** A gate is there to pass over these. On a counter they would be usage that goes unbilled. */
const NOISE: readonly Reason[] = [
  "context_saturation_without_basis",
  "wrong_node",
  "missing_basis",
  "off_basis",
];

/** Where a request has several faults, the one that comes first here gives its status. */
const FAULTS: [ErrorCode, Reason[]][] = [
  ["bad_request", ["malformed_report", "invalid_delta", ...NOISE]],
  ["forbidden", ["wrong_source", "forbidden_basis", "revoked_source"]],
  ["id_conflict", ["id_conflict"]],
  ["sealed", ["sealed"]],
  ["not_home", ["not_home"]],
  ["over_limit", ["over_limit"]],
];

/** It was counted before, or a later attempt was. */
export const isRepeat = ({ reason }: Ignored): boolean =>
  reason === "duplicate_report" || reason === "stale_attempt";

export function refuses(receipt: Receipt, node: Pick<Definition, "threshold">): receipt is Ignored {
  if (receipt.accepted) return false;
  return !isRepeat(receipt) && (isCounter(node) || !NOISE.includes(receipt.reason));
}

type RefusedReply = FuseReply & Partial<NodeFlags> & { retry_after?: number };

/** A request of which no report was counted. `reply` has the node as it is, and the reports at fault. */
export class ReportsRefusedError extends MemoryFusionError {
  readonly reply: RefusedReply;

  constructor(code: ErrorCode, detail: string, reply: RefusedReply) {
    super(code, detail);
    this.reply = reply;
  }

  /** The IETF's draft on idempotency keys gives their reuse a status of its own. */
  override get status(): number {
    const isReuse = this.reply.ignored.some(({ detail }) => detail === KEY_REUSED);
    return isReuse && this.code === "id_conflict" ? 422 : super.status;
  }

  override toJSON(): ErrorReply & FuseReply {
    return { ...super.toJSON(), ...this.reply };
  }
}

function explain({ id, reason, basis = "", node, detail }: Ignored, status: Standing): string {
  const report = `The report ${quoted(id)}`;
  const dimensions = `The dimensions are ${excerpt(status.basis.join(", "), 500)}`;
  if (detail) return detail.startsWith("reports[") ? detail : `${report} is refused. ${detail}`;
  switch (reason) {
    case "wrong_node":
      return `${report} is for the node ${quoted(node ?? "")}`;
    case "off_basis":
      return `${report} is on ${quoted(basis)}, which is not in the basis. ${dimensions}`;
    case "forbidden_basis":
      return `This key may not report on ${quoted(basis)}`;
    case "revoked_source":
      return `${report} comes from a source that was revoked on this node`;
    case "sealed":
      return `${report} is new, and the node is sealed`;
    case "over_limit": {
      const rooms = status.basis.flatMap((each) => {
        const left = demandOf(status.remaining, each);
        return left === undefined ? [] : `${left} on ${each}`;
      });
      if (!status.limits)
        return `This would exceed a quota. What remains is ${excerpt(rooms.join(", "), 500)}`;
      const advice = "Usage that has already happened is sent with spent: true";
      return `This would exceed a limit. What remains now is ${excerpt(rooms.join(", "), 500)}. ${advice}`;
    }
    default:
      return `${report} has no basis. ${dimensions}`;
  }
}

export const NOTHING_COUNTED = " Nothing was counted.";

/** The error for a request with these receipts, if any of them refuses it. */
export function refusalOf(
  status: Standing,
  receipts: readonly Receipt[],
  retry_after?: number,
): ReportsRefusedError | undefined {
  const faults = receipts.filter((receipt) => refuses(receipt, status));
  for (const [code, reasons] of FAULTS) {
    const [first, ...others] = faults.filter(({ reason }) => reasons.includes(reason));
    if (!first) continue;
    const isOwnFault = code === "bad_request" || code === "forbidden";
    const more =
      isOwnFault && others.length > 0
        ? ` ${counted(others.length, "other report")} cannot count either.`
        : "";
    const ignored = receipts.filter(({ accepted }) => !accepted);
    const detail = `${explain(first, status)}.${more}${NOTHING_COUNTED}`;
    const wait = code === "over_limit" && retry_after !== undefined && { retry_after };
    return new ReportsRefusedError(code, detail, { ...fuseReply(status, ignored), ...wait });
  }
  return undefined;
}
