// Under `serve` each open object holds three files, and workerd dies when it runs out of them. It
// closes an object that has been idle for ten seconds, so there is soon room for one that waits.
// All objects share one isolate there, and so this one record of them.
import { fail } from "../../src/base/core/errors.ts";
import type { DurableBindings } from "./bindings.ts";

const CLOSED_AFTER_MS = 12_000;
const PATIENCE_MS = 30_000;

/** Nodes and spaces leave some room, so that keys can still be checked and webhooks sent. */
const SHARES = { tenant: 1, connection: 0.95, node: 0.9, space: 0.9 };

/** What is left for requests while the alarms that were overdue at the start ring. */
const BESIDE_ALARMS = 0.4;

/** Alarms get this much on top of the requests' room. An object is still open for one that is soon. */
const SHARE_OF_ALARMS = 0.1;
const SOON_MS = 1_000;

/** Longer than any retry waits. Later alarms are expiries, which are as spread as their writes were. */
const BOOKED_AHEAD_MS = 2 * 3_600_000;

/** When each object was last used, the longest idle first. */
const lastUsed = new Map<string, number>();

/** Call it before using an object or a connection. It does nothing where no limit is set, as on Cloudflare. */
export async function waitForRoom(
  { OPEN_OBJECTS, ALARMS_UNTIL }: DurableBindings,
  kind: keyof typeof SHARES,
  address: string,
): Promise<void> {
  if (!OPEN_OBJECTS) return;
  const key = `${kind}/${address}`;
  for (const deadline = Date.now() + PATIENCE_MS; ; await scheduler.wait(200)) {
    const now = Date.now();
    for (const [other, time] of lastUsed) {
      if (time > now - CLOSED_AFTER_MS) break;
      lastUsed.delete(other);
    }
    const isOpen = lastUsed.delete(key);
    const room = Number(OPEN_OBJECTS) * (now < Number(ALARMS_UNTIL) ? BESIDE_ALARMS : 1);
    if (isOpen || lastUsed.size < room * SHARES[kind]) {
      lastUsed.set(key, now);
      // Opening files blocks the one thread, so a request that opens hundreds must let others in.
      if (!isOpen) await scheduler.wait(0);
      return;
    }
    if (now > deadline) {
      fail(
        "unavailable",
        "The server's limit on open files is too low for so many nodes and spaces at once.",
      );
    }
  }
}

/** Keeps a space counted, with one connection, while its alarm waits for another service. */
export async function whileWaiting(
  { OPEN_OBJECTS }: DurableBindings,
  address: string,
  reply: Promise<void>,
): Promise<void> {
  if (!OPEN_OBJECTS) return reply;
  const [space, connection] = [`space/${address}`, `connection/${address}`];
  const count = (): void => {
    for (const key of [space, connection]) {
      lastUsed.delete(key);
      lastUsed.set(key, Date.now());
    }
  };
  count();
  const timer = setInterval(count, SOON_MS);
  await reply.finally(() => {
    clearInterval(timer);
    lastUsed.delete(connection);
  });
}

/** The objects whose alarms ring in each period of `CLOSED_AFTER_MS`. */
const booked = new Map<number, Set<string>>();

/** An alarm opens its object without waiting for room, so it is put off to a time that has some. */
export function setAlarm(
  { id, storage }: DurableObjectState,
  { OPEN_OBJECTS }: DurableBindings,
  due: number,
): void {
  const now = Date.now();
  let time = due;
  if (OPEN_OBJECTS && due > now + SOON_MS && due < now + BOOKED_AHEAD_MS) {
    for (const period of booked.keys())
      if ((period + 1) * CLOSED_AFTER_MS < now) booked.delete(period);
    for (; ; time += CLOSED_AFTER_MS) {
      const period = Math.floor(time / CLOSED_AFTER_MS);
      const objects = booked.get(period) ?? new Set();
      if (!objects.has(`${id}`) && objects.size >= Number(OPEN_OBJECTS) * SHARE_OF_ALARMS) continue;
      booked.set(period, objects.add(`${id}`));
      break;
    }
  }
  void storage.setAlarm(time);
}
