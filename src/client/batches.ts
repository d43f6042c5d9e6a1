import { type FuseReply, fuseReply } from "../core/fusion/fuse.ts";
import { readSlots } from "../core/fusion/state.ts";
import type { Verdict } from "../core/fusion/verdict.ts";
import { LIMITS, tooLarge } from "../core/limits.ts";
import { isObject } from "../core/text/json.ts";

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

export function lacksId(report: unknown): boolean {
  return !isObject(report) || report.id === undefined || report.id === null;
}

/** The replies to the parts of a batch, as the one reply that the whole would have had. */
export function joinReplies(reports: readonly unknown[], replies: FuseReply[]): FuseReply {
  const verdicts: Verdict[] = [];
  for (const { accepted, ignored, trace } of replies) {
    const [taken, left] = [accepted.values(), ignored.values()];
    for (const line of trace.slice(0, -2)) {
      const verdict = (line.startsWith("fusion_accept") ? taken : left).next().value as Verdict;
      const index = verdicts.length;
      if (lacksId(reports[index])) verdict.id = `report-${index + 1}`;
      if (!verdict.accepted && verdict.detail) {
        verdict.detail = verdict.detail.replace(/^reports\[\d+\]/, `reports[${index}]`);
      }
      verdicts.push(verdict);
    }
  }
  return fuseReply(replies.at(-1) as FuseReply, verdicts);
}

/**
 * One of our own states in as many pages as merging it takes, checked whole before any is sent.
 * A state that fits in one request, and any other form, stays as it is.
 */
export function statePages(state: unknown): unknown[] {
  if (!isObject(state) || state.version === undefined) return [state];
  const { positive, negative } = state;
  if (!isObject(positive) || !isObject(negative)) return [state];
  const keys = [...new Set([...Object.keys(positive), ...Object.keys(negative)])];
  // A key that has both halves is sent twice, and is weighed so.
  const pages = batches(
    keys.map((key) => (key in positive && key in negative ? [key, key] : [key])),
  );
  if (pages.length === 1) return [state];
  readSlots({ positive, negative });
  return pages.map((page, at) => {
    const part = (half: Record<string, unknown>): object =>
      Object.fromEntries(page.flatMap(([key = ""]) => (key in half ? [[key, half[key]]] : [])));
    return {
      ...state,
      positive: part(positive),
      negative: part(negative),
      more: at < pages.length - 1 || state.more,
    };
  });
}
