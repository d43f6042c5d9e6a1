// Webhooks as the Standard Webhooks specification has them: https://www.standardwebhooks.com
import * as z from "zod";
import * as field from "../input/fields.ts";
import { LIMITS } from "../limits.ts";

function isReceiver(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, username, password } = new URL(address);
  return /^https?:$/.test(protocol) && !username && !password;
}

export const WebhookRequest = z.strictObject({
  url: field
    .text(2_000)
    .trim()
    .refine(isReceiver, "must be an http or https address, with no user name or password"),
  nodes: field
    .list(field.pattern, LIMITS.patterns, "names")
    .min(1)
    .optional()
    .describe("Only these nodes: names, or prefixes ending in *."),
});

const time = z.iso.datetime().nullable().default(null);
const count = z.int().min(0).default(0);

/** How a webhook's deliveries have gone. The defaults are those of a new one. */
const Health = z.object({
  status: z.enum(["active", "failing", "off"]).default("active"),
  failures: count.describe("In a row."),
  failing_since: time,
  paused_until: time.describe("Nothing is sent before then."),
  last_failure: z
    .object({ at: z.string(), node: z.string(), detail: z.string() })
    .nullable()
    .default(null),
  recovered_at: time.describe("When a message first arrived after the last failure."),
  waiting: count.describe("Messages that it has yet to get."),
  dropped: count.describe("Messages that were given up because too many were waiting."),
});
export type Health = z.output<typeof Health>;

export const NEW_WEBHOOK: Health = Health.parse({});

export const Webhook = z.object({
  id: z.string(),
  ...WebhookRequest.shape,
  created_at: z.string(),
  ...Health.shape,
});
export type Webhook = z.output<typeof Webhook>;
export type SigningWebhook = Webhook & { secret: string };

/** One event of a node. Its id is the same for every webhook and every attempt. */
export const Message = z.object({
  id: z.string().regex(/^msg_\w+$/),
  node: field.objectName,
  body: z.string(),
});
export type Message = z.output<typeof Message>;

/** A message with the time of its event, and the webhooks that have had it. */
export interface Raised extends Message {
  at: string;
  heardBy: string[];
}

export function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}
