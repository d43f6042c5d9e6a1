import { Hono } from "hono";
import type { FusionNode } from "../../durable/counters/node.ts";
import type { Space } from "../../durable/memory/space.ts";
import { MemoryFusionError } from "../base/core/errors.ts";
import { appOf, type Edge } from "../base/server/app.ts";
import type { Env as BaseEnv } from "../base/server/env.ts";
import { errorResponse } from "../base/server/failure.ts";
import type { EndpointEnv } from "../memory/core/openai.ts";
import { FEATURES } from "./features.ts";
import { pageRoutes } from "./page.ts";

export interface Env extends BaseEnv, EndpointEnv {
  NODES?: DurableObjectNamespace<FusionNode>;
  SPACES?: DurableObjectNamespace<Space>;
}

const ONLY_POST = "This is an MCP endpoint (Streamable HTTP, with no sessions). It takes POST.";

/** The whole service: every feature, MCP and the page. */
export function serviceAt(basePath: string): (request: Request, env: Env) => Promise<Response> {
  const extras = new Hono<Edge>();
  // The SDK is loaded on first use, so that the other routes start no slower for it.
  extras.post("/mcp", async (c) => (await import("./mcp.ts")).serveMcp(c.env));
  extras.all("/mcp", ({ env: { log } }) =>
    errorResponse(new MemoryFusionError("method_not_allowed", ONLY_POST), log, { Allow: "POST" }),
  );
  return appOf(FEATURES, basePath, extras.route("", pageRoutes(basePath)));
}
