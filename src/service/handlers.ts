import type { Handlers } from "../base/server/handler.ts";
import { backUpTenant } from "../base/server/handlers/backup.ts";
import { restoreTenant } from "../base/server/handlers/restore.ts";
import { tenantHandlers } from "../base/server/handlers/tenants.ts";
import { webhookHandlers } from "../base/server/handlers/webhooks.ts";
import { nodeHandlers } from "../counters/server/nodes.ts";
import { statelessHandlers } from "../demo/handlers.ts";
import { ruleHandlers } from "../memory/server/rules.ts";
import { spaceHandlers } from "../memory/server/spaces.ts";

export const handlers: Handlers = {
  ...statelessHandlers,
  ...ruleHandlers,
  ...tenantHandlers,
  backUpTenant,
  restoreTenant,
  ...nodeHandlers,
  ...webhookHandlers,
  ...spaceHandlers,
};
