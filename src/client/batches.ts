import type { Grant } from "../base/core/access/grant.ts";
import { LIMITS, tooLarge } from "../base/core/limits.ts";
import { isObject } from "../base/core/text/json.ts";
import { type FuseReply, fuseReply } from "../counters/core/fuse.ts";
import { asReport, gateFor } from "../counters/core/gate.ts";
import { readSlots } from "../counters/core/records/slot.ts";
import { refusalOf } from "../counters/core/refusal.ts";
import { asText } from "../counters/core/report.ts";
import { receiptsOf } from "../counters/core/trace.ts";

const BATCH_BYTES = LIMITS.bodyBytes * 0.75;

/** Cuts a list into parts that each fit in one request. There is always at least one. */
export function batches<T>(items: readonly T[]): T[][] {
  const encoder = new TextEncoder();
  const parts: T[][] = [];
  let [part, bytes] = [[] as T[], 0];
  for (const [count, item] of items.entries()) {
    const size = encoder.encode(JSON.stringify(item)).length + 1;
    if (size > BATCH_BYTES)
      tooLarge(`reports[${count}]`, BATCH_BYTES, "bytes", "Nothing was sent.");
    if (part.length === LIMITS.reports || (part.length > 0 && bytes + size > BATCH_BYTES)) {
      parts.push(part);
      [part, bytes] = [[], 0];
    }
    part.push(item);
    bytes += size;
  }
  return [...parts, part];
}

/** Throws if the node could not read or allow one of the reports, so that no part of their batch is sent. */
export function checkReports(
  reports: readonly unknown[],
  node: FuseReply,
  { source, role, basis }: Grant,
): void {
  const gated = reports.map(
    gateFor(node, { source, basis, mayNameOthers: role === "owner" }, "client"),
  );
  const refusal = refusalOf(
    node,
    gated.filter((each) => "reason" in each),
  );
  if (refusal) throw refusal;
}

/** The replies to the parts of a batch, as the one reply that the whole would have had. */
export function joinReplies<Reply extends FuseReply>(
  reports: readonly unknown[],
  replies: Reply[],
): Reply {
  const receipts = replies.flatMap(receiptsOf);
  for (const [at, receipt] of receipts.entries()) {
    // The service numbers reports from the start of their part, and the caller from that of the batch.
    const report = asReport(reports[at]);
    if (!(isObject(report) && asText(report.id))) receipt.id = `report-${at + 1}`;
  }
  return fuseReply(replies.at(-1) as Reply, receipts);
}

/**
 * One of our own states in as many pages as merging it takes, checked whole before any is sent.
 * A state that fits in one request, and any other form, stays as it is.
 */
export function statePages(state: unknown): unknown[] {
  if (!isObject(state) || state.crdt === undefined || state.version === undefined) return [state];
  const { positive, negative } = state;
  const details = isObject(state.details) ? state.details : {};
  if (!isObject(positive) || !isObject(negative)) return [state];
  const keys = [...new Set([...Object.keys(positive), ...Object.keys(negative)])];
  // A key is sent in each map that has it, and is weighed so.
  const pages = batches(
    keys.map((key): [string, ...unknown[]] => [
      key,
      key in positive && key in negative && key,
      key in details && [key, details[key]],
    ]),
  );
  if (pages.length === 1) return [state];
  readSlots({ positive, negative, details });
  return pages.map((page, at) => {
    const part = (half: Record<string, unknown>): object =>
      Object.fromEntries(page.flatMap(([key]) => (key in half ? [[key, half[key]]] : [])));
    return {
      ...state,
      positive: part(positive),
      negative: part(negative),
      details: state.details && part(details),
      more: at < pages.length - 1 || state.more,
    };
  });
}
