import type { DurableBindings } from "../../../durable/base/bindings.ts";
import { BINDINGS } from "../../../durable/base/tenant/kinds.ts";
import { fail } from "../core/errors.ts";
import type { AdminCall, Call } from "./handler.ts";

/** Everything is optional: with nothing bound, the stateless routes still work. */
export interface Env extends Partial<DurableBindings> {
  ADMIN_TOKEN?: string;
  KEYLESS_LIMIT?: RateLimit;
  /** `json` writes a line for each request. */
  REQUEST_LOG?: string;
}

export type DurableEnv = Env & DurableBindings & { ADMIN_TOKEN: string };

/** Whether the admin token is set, and every object that the app needs is bound. */
export function isDurable(call: Call): call is AdminCall {
  const { env, kinds } = call;
  const hasBase = Boolean(env.ADMIN_TOKEN && env.DIRECTORY && env.TENANTS);
  return hasBase && kinds.every(({ kind }) => env[BINDINGS[kind]]);
}

export function requireDurable(call: Call): DurableEnv {
  if (isDurable(call)) return call.env;
  const remedy = call.env.ADMIN_TOKEN
    ? "add the Durable Object bindings of wrangler.toml"
    : "set the secret ADMIN_TOKEN (`wrangler secret put ADMIN_TOKEN`)";
  return fail(
    "durable_disabled",
    `This service is stateless. For tenants, nodes and spaces, ${remedy}, or run \`memory-fusion serve\`.`,
  );
}
