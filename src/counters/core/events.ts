// What a node tells the world unasked: a change of decision, and a quota that is used up.
import type { NodeStatus, Standing } from "./decision.ts";
import type { Hold } from "./holds.ts";
import type { LogEntry } from "./log.ts";

export type News = Pick<LogEntry, "decision" | "limit_reached">;

export interface NodeEvent {
  type: "node.shipped" | "node.waiting" | "node.limit_reached";
  timestamp: string;
  data: NodeStatus & { limit_reached?: string[] };
}

/** What there is to tell after a write. If that ends a hold, it is told against what was before that. */
export function newsOf(before: Standing, after: Standing, ended: Hold | undefined): News {
  const full = new Set(ended?.usedUp ?? usedUp(before));
  const reached = usedUp(after).filter((each) => !full.has(each));
  return {
    ...(after.decision !== (ended ?? before).decision && { decision: after.decision }),
    ...(reached.length > 0 && { limit_reached: reached }),
  };
}

export function eventsOf(
  { decision, limit_reached }: News,
  timestamp: string,
  data: NodeStatus,
): NodeEvent[] {
  const events: NodeEvent[] = [];
  if (decision) {
    events.push({ type: decision === "ship" ? "node.shipped" : "node.waiting", timestamp, data });
  }
  if (limit_reached) {
    events.push({ type: "node.limit_reached", timestamp, data: { ...data, limit_reached } });
  }
  return events;
}

/** The dimensions whose quota is used up. */
export function usedUp({ remaining = {} }: Standing): string[] {
  return Object.keys(remaining).filter((each) => remaining[each] === 0);
}
