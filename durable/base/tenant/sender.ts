import {
  afterFailure,
  afterSuccess,
  ENABLED,
  type Failure,
  pausedUntil,
  retryTime,
} from "../../../src/base/core/access/delivery.ts";
import type { Message, SigningWebhook } from "../../../src/base/core/access/webhook.ts";
import { matchesAny } from "../../../src/base/core/input/names.ts";
import type { Raised } from "../../counters/outbox.ts";
import type { DurableBindings } from "../bindings.ts";
import { setAlarm, waitForRoom } from "../open-objects.ts";
import * as messages from "./messages.ts";
import { post } from "./post.ts";
import { allWebhooks, changeHealth, findWebhook } from "./webhooks.ts";

/**
 * How many messages may be on their way. Past `shared` only a working webhook that has none may send
 * one, so that failing receivers leave it room. Cloudflare lets an object await six replies, and
 * queues further requests while their time runs. One of the six is left for the tenant's own calls.
 */
const AT_ONCE = {
  cloudflare: { shared: 4, all: 5 },
  serve: { shared: 16, all: Number.POSITIVE_INFINITY },
};

/** While messages are on their way the alarm stays this near, so that they are sent again after a crash. */
const WATCH_MS = 2_000;

/** The platform gives up on an alarm that keeps throwing, so a failed one is set again instead. */
const ALARM_RETRY_MS = 10_000;

/**
 * Sends a tenant's messages to its webhooks, on the tenant's alarm. A receiver that is down is thus
 * tried by one object, and keeps none of the nodes awake.
 */
export class Sender {
  readonly #ctx: DurableObjectState;
  readonly #env: DurableBindings;
  /** Once the tenant is being erased, its tables and its alarm are left alone. */
  readonly #isOpen: () => boolean;
  readonly #sending = new Set<messages.Queued>();
  /** The alarm that this instance last set. */
  #alarm = Number.POSITIVE_INFINITY;

  constructor(ctx: DurableObjectState, env: DurableBindings, isOpen: () => boolean) {
    this.#ctx = ctx;
    this.#env = env;
    this.#isOpen = isOpen;
  }

  #wakeBy(time: number): void {
    if (time >= this.#alarm) return;
    setAlarm(this.#ctx, this.#env, time);
    this.#alarm = time;
  }

  /** The alarm shares the commit of the change, so that no message is left without one. */
  #change(work: (sql: SqlStorage) => void): void {
    const { storage } = this.#ctx;
    storage.transactionSync(() => work(storage.sql));
    this.#wakeBy(Date.now());
  }

  /** Takes one node's messages for each webhook that hears of that node, and was there at the time. */
  accept(raised: readonly Raised[]): void {
    this.#change((sql) => {
      for (const { id, nodes, created_at } of allWebhooks(sql)) {
        const isOwed = ({ node, at, heardBy }: Raised): boolean =>
          matchesAny(nodes, node) && at >= created_at && !heardBy.includes(id);
        messages.add(sql, id, raised.filter(isOwed));
      }
    });
  }

  /** For a restore. */
  load(webhook: string, message: Message): void {
    this.#change((sql) => findWebhook(sql, webhook) && messages.add(sql, webhook, [message]));
  }

  enable(id: string): void {
    this.#change((sql) => {
      changeHealth(sql, id, ENABLED);
      messages.retryAtOnce(sql, id);
    });
  }

  /** Starts what is due and waits for no answer, so that a slow receiver holds up no other. */
  alarm(): void {
    this.#alarm = Number.POSITIVE_INFINITY;
    try {
      const webhooks = allWebhooks(this.#ctx.storage.sql);
      while (this.#startOne(webhooks));
      if (this.#sending.size > 0) this.#wakeBy(Date.now() + WATCH_MS);
    } catch (error) {
      console.error(`The webhooks of the tenant ${this.#ctx.id.name} failed for now.`, error);
      this.#wakeBy(Date.now() + ALARM_RETRY_MS);
    }
  }

  #nodesOnTheWay(id: string): string[] {
    return [...this.#sending].filter(({ webhook }) => webhook === id).map(({ node }) => node);
  }

  /** Whether it started a message. The webhook with the fewest on their way goes first. */
  #startOne(webhooks: SigningWebhook[]): boolean {
    const limits = this.#env.PUBLIC_NETWORK ? AT_ONCE.serve : AT_ONCE.cloudflare;
    const turns = webhooks
      .map((webhook) => ({ webhook, busy: this.#nodesOnTheWay(webhook.id) }))
      .sort((a, b) => a.busy.length - b.busy.length || a.webhook.failures - b.webhook.failures);
    for (const { webhook, busy } of turns) {
      const works = webhook.status === "active";
      const limit = works && busy.length === 0 ? limits.all : limits.shared;
      if (this.#sending.size >= limit || (!works && busy.length > 0)) continue;
      const message = messages.next(this.#ctx.storage.sql, webhook.id, busy);
      if (!message) continue;
      const due = Math.max(message.due, pausedUntil(webhook));
      if (due <= Date.now()) {
        this.#ctx.waitUntil(this.#send(webhook, message));
        return true;
      }
      this.#wakeBy(due);
    }
    return false;
  }

  async #send(webhook: SigningWebhook, queued: messages.Queued): Promise<void> {
    this.#sending.add(queued);
    try {
      const message = messages.read(this.#ctx.storage.sql, queued);
      await waitForRoom(this.#env, "connection", `${this.#ctx.id.name}/${this.#sending.size}`);
      const failure = await post(webhook, message, this.#env);
      if (this.#isOpen()) this.#change((sql) => settle(sql, queued, failure));
    } catch (error) {
      console.error(`A message to the webhook ${webhook.id} will be sent again.`, error);
      await scheduler.wait(ALARM_RETRY_MS);
    } finally {
      this.#sending.delete(queued);
    }
  }
}

function settle(sql: SqlStorage, message: messages.Queued, failure: Failure | undefined): void {
  const webhook = findWebhook(sql, message.webhook);
  if (!webhook) return;
  const moment = { now: Date.now(), jitter: Math.random() };
  if (failure) {
    messages.postpone(sql, message, retryTime(message.failures + 1, moment));
    changeHealth(sql, webhook.id, afterFailure(webhook, message.node, failure, moment));
  } else {
    messages.remove(sql, message);
    changeHealth(sql, webhook.id, afterSuccess(webhook, moment.now));
  }
}
