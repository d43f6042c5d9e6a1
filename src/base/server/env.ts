import type { DurableBindings } from "../../../durable/base/bindings.ts";
import type { Model } from "../../memory/server/model.ts";
import { fail } from "../core/errors.ts";

/** Everything is optional: with nothing bound, the stateless routes still work. */
export interface Env extends Partial<DurableBindings> {
  ADMIN_TOKEN?: string;
  MODEL_URL?: string;
  MODEL_NAME?: string;
  MODEL_KEY?: string;
  KEYLESS_LIMIT?: RateLimit;
  /** `json` writes a line for each request. */
  REQUEST_LOG?: string;
}

export type DurableEnv = Env & DurableBindings & { ADMIN_TOKEN: string };

export function isDurable(env: Env): env is DurableEnv {
  return Boolean(env.ADMIN_TOKEN && env.DIRECTORY && env.TENANTS && env.NODES && env.SPACES);
}

export function requireDurable(env: Env): DurableEnv {
  if (isDurable(env)) return env;
  const remedy = env.ADMIN_TOKEN
    ? "add the Durable Object bindings of wrangler.toml"
    : "set the secret ADMIN_TOKEN (`wrangler secret put ADMIN_TOKEN`)";
  return fail(
    "durable_disabled",
    `This service is stateless. For tenants, nodes and spaces, ${remedy}, or run \`memory-fusion serve\`.`,
  );
}

export function modelOf(env: Env): Model | undefined {
  return env.MODEL_URL
    ? { url: env.MODEL_URL, name: env.MODEL_NAME ?? "", key: env.MODEL_KEY }
    : undefined;
}
