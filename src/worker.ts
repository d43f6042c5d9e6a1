// `memory-fusion/worker`. Everything exported here is a promise to users.
import { type Env, serviceAt } from "./service/app.ts";

export { Directory } from "../durable/base/directory/directory.ts";
export { Tenant } from "../durable/base/tenant/tenant.ts";
export { FusionNode } from "../durable/counters/node.ts";
export { Space } from "../durable/memory/space.ts";
export type { Env as MemoryFusionEnv };

export interface AppOptions {
  /** The path that the service answers under, such as `/mf`. Default: the root. */
  basePath?: string;
}

export interface App {
  /** Answers a request, with 404 for one outside the base path. */
  fetch(request: Request, env: Env, context?: unknown): Promise<Response>;
}

/** Plain steps only, since the path goes into routes, the page's HTML and shell commands. */
const BASE_PATH = /^(\/(?!\.\.?(\/|$))[\w.~-]+)*$/;

/**
 * The whole service as a handler for your own Worker. Call it once, at the top of the module.
 *
 * @example
 * import { createApp } from "memory-fusion/worker";
 *
 * export { Directory, FusionNode, Space, Tenant } from "memory-fusion/worker";
 * export default createApp({ basePath: "/mf" });
 */
export function createApp({ basePath = "" }: AppOptions = {}): App {
  const path = basePath.replace(/^\/?/, "/").replace(/\/$/, "");
  if (!BASE_PATH.test(path)) {
    throw new TypeError(
      `basePath must be a path of letters, digits and . _ ~ - such as /mf, not ${JSON.stringify(basePath)}.`,
    );
  }
  return { fetch: serviceAt(path) };
}
