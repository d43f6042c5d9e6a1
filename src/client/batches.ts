import { type FuseReply, fuseReply } from "../core/fusion/fuse.ts";
import type { Verdict } from "../core/fusion/verdict.ts";
import { LIMITS } from "../core/limits.ts";
import { isObject } from "../core/text/json.ts";

const BATCH_BYTES = LIMITS.bodyBytes * 0.75;

/** Cuts a list into parts that each fit in one request. There is always at least one. */
export function batches<T>(items: readonly T[]): T[][] {
  const encoder = new TextEncoder();
  const parts: T[][] = [];
  let [part, bytes] = [[] as T[], 0];
  for (const item of items) {
    const size = encoder.encode(JSON.stringify(item)).length + 1;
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

/** One of our own states in as many pages as merging it takes. Any other form stays whole. */
export function statePages(state: unknown): unknown[] {
  if (!isObject(state) || state.version === undefined) return [state];
  const { positive, negative } = state;
  if (!isObject(positive) || !isObject(negative)) return [state];
  const entries = [positive, negative].flatMap((half) =>
    Object.entries(half).map((entry) => [half === positive, ...entry] as const),
  );
  const half = (page: typeof entries, gains: boolean): object =>
    Object.fromEntries(page.filter(([isGain]) => isGain === gains).map(([, ...entry]) => entry));
  return batches(entries).map((page) => ({
    ...state,
    positive: half(page, true),
    negative: half(page, false),
  }));
}
