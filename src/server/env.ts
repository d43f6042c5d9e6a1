import type { DurableBindings } from "../../durable/bindings.ts";
import { fail } from "../core/errors.ts";

/** Everything is optional: with nothing bound, the stateless routes still work. */
export interface Env extends Partial<DurableBindings> {
  ADMIN_TOKEN?: string;
  KEYLESS_LIMIT?: RateLimit;
}

export type DurableEnv = Env & DurableBindings & { ADMIN_TOKEN: string };

export function isDurable(env: Env): env is DurableEnv {
  return Boolean(env.ADMIN_TOKEN && env.DIRECTORY && env.TENANTS && env.NODES);
}

export function requireDurable(env: Env): DurableEnv {
  if (isDurable(env)) return env;
  const remedy = env.ADMIN_TOKEN
    ? "add the Durable Object bindings of wrangler.toml"
    : "set the secret ADMIN_TOKEN (`npx wrangler secret put ADMIN_TOKEN`)";
  return fail(
    "durable_disabled",
    `This service is stateless. For tenants, nodes and spaces, ${remedy}, or run \`memory-fusion serve\`.`,
  );
}
