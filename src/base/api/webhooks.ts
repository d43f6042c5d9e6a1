import * as z from "zod";
import { Webhook, WebhookRequest } from "../core/access/webhook.ts";
import * as field from "../core/input/fields.ts";
import { Deleted, NoInput, OWNER } from "./common.ts";
import { operation } from "./operation.ts";

export const webhookOperations = {
  createWebhook: operation({
    method: "POST",
    path: "/api/webhooks",
    summary: "Have an address told when a node ships, waits again or meets its quota",
    access: OWNER,
    input: WebhookRequest,
    output: Webhook.extend({
      secret: z.string().describe("Signs each message, by Standard Webhooks. Shown this once."),
    }),
    creates: "always",
    example: { url: "https://example.com/hooks/fusion", nodes: ["release-*"] },
  }),
  listWebhooks: operation({
    method: "GET",
    path: "/api/webhooks",
    summary: "List the webhooks, each with its status and its last failure",
    access: OWNER,
    input: NoInput,
    output: z.object({ webhooks: z.array(Webhook) }),
    example: {},
  }),
  enableWebhook: operation({
    method: "POST",
    path: "/api/webhooks/{id}/enable",
    summary: "Turn a webhook on again, and send its waiting messages at once",
    access: OWNER,
    input: z.strictObject({ id: field.name }),
    output: Webhook,
    example: { id: "wh_4f1c09a2b7d3" },
  }),
  deleteWebhook: operation({
    method: "DELETE",
    path: "/api/webhooks/{id}",
    summary: "Delete a webhook, with the messages that it has yet to get",
    access: OWNER,
    input: z.strictObject({ id: field.name }),
    output: Deleted,
    example: { id: "wh_4f1c09a2b7d3" },
  }),
};
