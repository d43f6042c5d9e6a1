// A space's settings, and templates: the settings that new spaces start with, by a prefix of their names.

import type { Ticket } from "../../../durable/memory/replies.ts";
import { fail, unwrap } from "../../base/core/errors.ts";
import { quoted } from "../../base/core/text/fold.ts";
import type { KeyedCall } from "../../base/server/handler.ts";
import { onSpace, tenantOf } from "../../base/server/members.ts";
import { type Actor, actionsOf } from "../core/space/actor.ts";
import { emptyCensus, healthFrom } from "../core/space/census.ts";
import type { SpaceView } from "../core/space/requests.ts";
import { DEFAULT_SETTINGS, type Settings } from "../core/space/settings.ts";
import { actorOf } from "./actor.ts";

export const isTemplate = (name: string): boolean => name.endsWith("*");

/** The settings that a write would meet. A new space has none of its own, unless it has a template. */
export async function beforeWrite(
  call: KeyedCall,
  space: string,
  ticket?: Ticket,
): Promise<{ settings: Settings; own: Settings | undefined; isRetry: boolean }> {
  const { settings, isRetry = false } =
    (await onSpace(call, space, (stub) => stub.beforeModel(ticket), {
      otherwise: () => undefined,
    })) ?? {};
  const own = settings ?? unwrap(await tenantOf(call).spaceTemplateFor(space));
  return { settings: own ?? DEFAULT_SETTINGS, own, isRetry };
}

/** A template is shown as the empty space that it would make. */
export function templateView(space: string, settings: Settings, actor: Actor): SpaceView {
  const { policy } = settings;
  return {
    space,
    ...settings,
    health: healthFrom(emptyCensus(0), 0, undefined),
    context: actor.context.kind,
    may: { profile: actionsOf(actor, policy, "profile"), notes: actionsOf(actor, policy, "notes") },
  };
}

export async function readTemplate(call: KeyedCall, name: string): Promise<SpaceView> {
  const tenant = tenantOf(call);
  const settings =
    unwrap(await tenant.has("space", name)) && unwrap(await tenant.spaceTemplateFor(name));
  if (!settings) fail("not_found", `There is no template ${quoted(name)}. PUT makes one.`);
  return templateView(name, settings, actorOf(call));
}
