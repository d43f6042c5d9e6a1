// Under `serve` each open object holds three files, and workerd dies when it runs out of them. It
// closes an object that has been idle for ten seconds, so there is soon room for one that waits.
import { fail } from "../../src/base/core/errors.ts";

const CLOSED_AFTER_MS = 12_000;
const PATIENCE_MS = 30_000;

/** Nodes and spaces leave some room, so that keys can still be checked and webhooks sent. */
const SHARES = { tenant: 1, connection: 0.95, member: 0.9 };

/** What is left for requests while the alarms that were overdue at the start ring. */
const BESIDE_ALARMS = 0.4;

/** Alarms get this much on top of the requests' room. An object is still open for one that is soon. */
const SHARE_OF_ALARMS = 0.1;
const SOON_MS = 1_000;

/** Longer than any retry waits. Later alarms are expiries, which are as spread as their writes were. */
const BOOKED_AHEAD_MS = 2 * 3_600_000;

/** All objects share one isolate under `serve`, and so this one record of those that are open. */
export class Room {
  readonly #size: number;
  readonly #alarmsUntil: number;
  /** When each object or connection was last used, the longest idle first. */
  readonly #lastUsed = new Map<string, number>();
  /** The objects whose alarms ring in each period of `CLOSED_AFTER_MS`. */
  readonly #booked = new Map<number, Set<string>>();

  constructor(size: number, alarmsUntil: number) {
    this.#size = size;
    this.#alarmsUntil = alarmsUntil;
  }

  #noteUse(key: string): void {
    this.#lastUsed.delete(key);
    this.#lastUsed.set(key, Date.now());
  }

  /** Waits until an object, whose key is its id, or a connection may be opened. */
  async enter(kind: keyof typeof SHARES, key: string): Promise<void> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() <= deadline; ) {
      const now = Date.now();
      for (const [other, time] of this.#lastUsed) {
        if (time > now - CLOSED_AFTER_MS) break;
        this.#lastUsed.delete(other);
      }
      if (this.#lastUsed.has(key)) return this.#noteUse(key);
      const size = this.#size * (now < this.#alarmsUntil ? BESIDE_ALARMS : 1);
      if (this.#lastUsed.size < size * SHARES[kind]) {
        this.#noteUse(key);
        // Opening files blocks the one thread, so a request that opens hundreds must let others in.
        return scheduler.wait(0);
      }
      await scheduler.wait(200);
    }
    fail(
      "unavailable",
      "The server's limit on open files is too low for so many nodes and spaces at once.",
    );
  }

  /** Keeps an object counted, with one connection, while its alarm waits for another service. */
  holdUntil(reply: Promise<void>, id: DurableObjectId): Promise<void> {
    const connection = `connection/${id}`;
    const count = (): void => {
      this.#noteUse(`${id}`);
      this.#noteUse(connection);
    };
    count();
    const timer = setInterval(count, SOON_MS);
    return reply.finally(() => {
      clearInterval(timer);
      this.#lastUsed.delete(connection);
    });
  }

  /** An alarm opens its object without waiting, so this gives the first time from `due` that has room. */
  bookAlarm(id: DurableObjectId, due: number): number {
    const now = Date.now();
    if (due <= now + SOON_MS || due >= now + BOOKED_AHEAD_MS) return due;
    for (const period of this.#booked.keys())
      if ((period + 1) * CLOSED_AFTER_MS < now) this.#booked.delete(period);
    for (let time = due; ; time += CLOSED_AFTER_MS) {
      const period = Math.floor(time / CLOSED_AFTER_MS);
      const objects = this.#booked.get(period) ?? new Set();
      if (!objects.has(`${id}`) && objects.size >= this.#size * SHARE_OF_ALARMS) continue;
      this.#booked.set(period, objects.add(`${id}`));
      return time;
    }
  }
}
