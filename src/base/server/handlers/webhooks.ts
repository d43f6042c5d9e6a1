import type { webhookOperations } from "../../api/webhooks.ts";
import { NEW_WEBHOOK, newSecret } from "../../core/access/webhook.ts";
import { fail } from "../../core/errors.ts";
import { randomHex } from "../../core/random.ts";
import type { Handlers } from "../handler.ts";
import { forgetKeysOf } from "../keys.ts";
import { wholeTenant } from "../members.ts";

const missing = (): never =>
  fail("not_found", "There is no webhook with that id. GET /api/webhooks lists the ids.");

export const webhookHandlers: Handlers<typeof webhookOperations> = {
  async createWebhook(request, call) {
    const made = { id: `wh_${randomHex(6)}`, ...request, created_at: new Date().toISOString() };
    const webhook = { ...made, ...NEW_WEBHOOK, secret: newSecret() };
    await wholeTenant(call).addWebhook(webhook);
    // What is remembered of a key includes whether its tenant has webhooks.
    forgetKeysOf(call.caller.tenantId);
    return webhook;
  },

  listWebhooks: async (_, call) => ({ webhooks: await wholeTenant(call).listWebhooks() }),

  enableWebhook: async ({ id }, call) => (await wholeTenant(call).enableWebhook(id)) ?? missing(),

  async deleteWebhook({ id }, call) {
    return (await wholeTenant(call).removeWebhook(id)) ? { deleted: id } : missing();
  },
};
