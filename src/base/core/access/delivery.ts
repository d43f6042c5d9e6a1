// What a receiver's answers do to its webhook, as Standard Webhooks advises.
import type { Health, Webhook } from "./webhook.ts";

const HOUR_MS = 3_600_000;

/** A failing webhook is tried with one message this often, however many are waiting. */
const LONGEST_PAUSE_MS = 30_000;

const LONGEST_RETRY_AFTER_MS = 24 * HOUR_MS;

/** The failures are counted too, since the days may have passed while the service was stopped. */
const TURNED_OFF_AFTER = { days: 5, failures: 20 };

export interface Failure {
  detail: string;
  status?: number;
  retryAfter?: string | null;
}

/** When an attempt ended, and a random number from 0 to 1 that spreads the retries after it. */
export interface Moment {
  now: number;
  jitter: number;
}

const iso = (time: number): string => new Date(time).toISOString();

function backoff(failures: number, longest: number, jitter: number): number {
  return Math.round(Math.min(1_000 * 2 ** (failures - 1), longest) * (1 - jitter / 4));
}

/** The header gives seconds or a date. Anything else asks for no wait. */
function waitAskedFor(header: string, now: number): number {
  const wait = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1_000 : Date.parse(header) - now;
  return Math.min(wait || 0, LONGEST_RETRY_AFTER_MS);
}

/** When a message is sent again that has failed so many times. */
export function retryTime(failures: number, { now, jitter }: Moment): number {
  return now + backoff(failures, HOUR_MS, jitter);
}

/** Nothing is sent to a webhook before this time. */
export function pausedUntil({ status, paused_until }: Health): number {
  if (status === "off") return Number.POSITIVE_INFINITY;
  return paused_until ? Date.parse(paused_until) : 0;
}

export function afterFailure(
  health: Health,
  node: string,
  { detail, status, retryAfter }: Failure,
  { now, jitter }: Moment,
): Partial<Health> {
  if (health.status === "off") return {};
  // Messages that were sent side by side and failed together count as one failure.
  const failures = health.failures + Number(now >= pausedUntil(health));
  const failing_since = health.failing_since ?? iso(now);
  const { days, failures: enough } = TURNED_OFF_AFTER;
  const isDead = failures >= enough && now - Date.parse(failing_since) >= days * 24 * HOUR_MS;
  const isOff = isDead || status === 410;
  const pause = Math.max(
    backoff(failures, LONGEST_PAUSE_MS, jitter),
    waitAskedFor(retryAfter ?? "", now),
  );
  return {
    status: isOff ? "off" : "failing",
    failures,
    failing_since,
    paused_until: isOff ? null : iso(Math.max(now + pause, pausedUntil(health))),
    recovered_at: null,
    last_failure: {
      at: iso(now),
      node,
      detail: isDead ? `${detail} It has taken no message for ${days} days.` : detail,
    },
  };
}

const ACTIVE = { status: "active", failures: 0, failing_since: null } as const;

/** A pause stays, since a message that was sent beside this one may have been answered with it. */
export function afterSuccess(health: Health, now: number): Partial<Health> {
  const hadFailed = health.status !== "off" && health.last_failure && !health.recovered_at;
  return hadFailed ? { ...ACTIVE, recovered_at: iso(now) } : {};
}

export const ENABLED: Partial<Health> = { ...ACTIVE, paused_until: null };

/** One word for a list. */
export function stateOf({ status, recovered_at }: Health): Webhook["status"] | "recovered" {
  return status === "active" && recovered_at ? "recovered" : status;
}
