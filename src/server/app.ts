import { type Context, Hono } from "hono";
import { type OperationName, operationList } from "../api/index.ts";
import type { Operation } from "../api/operation.ts";
import { MemoryFusionError } from "../core/errors.ts";
import { quoted } from "../core/text/fold.ts";
import { isObject } from "../core/text/json.ts";
import { discardBody } from "./body.ts";
import { dispatch } from "./dispatch.ts";
import type { Env } from "./env.ts";
import { errorResponse, wrongMethod } from "./failure.ts";
import { readInput } from "./input.ts";
import { page } from "./page.ts";

type Route = (context: Context<{ Bindings: Env }>) => Response | Promise<Response>;

/** Only the stateless routes are open to other origins. */
function headersFor(operation: Operation): Record<string, string> {
  return operation.access === "public"
    ? { "Access-Control-Allow-Origin": "*" }
    : { "Cache-Control": "no-store" };
}

function respond(operation: Operation, reply: unknown, headers: Record<string, string>): Response {
  if (operation.replyType) {
    const type = { "Content-Type": `${operation.replyType}; charset=utf-8` };
    return new Response(String(reply), { headers: { ...headers, ...type } });
  }
  const created = operation.creates === "always" || (isObject(reply) && reply.created === true);
  return Response.json(reply, { status: created ? 201 : 200, headers });
}

function route(name: OperationName, operation: Operation): Route {
  const headers = headersFor(operation);
  return async ({ req, env }) => {
    try {
      const input = (): unknown => readInput(operation, req.raw, req.param());
      return respond(operation, await dispatch(name, input, { env, request: req.raw }), headers);
    } catch (error) {
      await discardBody(req.raw);
      return errorResponse(error, headers);
    }
  };
}

/** Answers the methods that a path has no operation for. */
function otherMethods(offered: Operation[]): Route {
  const allow = offered.map((operation) => operation.method).join(", ");
  const headers = { ...headersFor(offered[0] as Operation), Allow: allow };
  const preflight = {
    "Access-Control-Allow-Methods": allow,
    "Access-Control-Allow-Headers": "*, Authorization",
    "Access-Control-Max-Age": "86400",
  };
  return ({ req }) => {
    if (req.method === "OPTIONS") {
      const open = "Access-Control-Allow-Origin" in headers;
      return new Response(null, {
        status: 204,
        headers: open ? { ...headers, ...preflight } : headers,
      });
    }
    return wrongMethod(req.method, headers);
  };
}

export const app = new Hono<{ Bindings: Env }>({ strict: false });

for (const [path, entries] of Map.groupBy(operationList, ([, operation]) => operation.path)) {
  const routes = new Map<string, Route>(
    entries.map(([name, each]) => [each.method, route(name, each)]),
  );
  const otherwise = otherMethods(entries.map(([, operation]) => operation));
  // One handler for the whole path, which spares Hono chaining several.
  app.all(path.replace(/\{(\w+)\}/g, ":$1"), (context) => {
    const { method } = context.req;
    return (routes.get(method === "HEAD" ? "GET" : method) ?? otherwise)(context);
  });
}

// The SDK is loaded on first use, so that the other routes start no slower for it.
app.post("/mcp", async ({ req, env }) =>
  (await import("./mcp/serve.ts")).serveMcp({ env, request: req.raw }),
);
app.all("/mcp", () => {
  const detail = "This is an MCP endpoint (Streamable HTTP, with no sessions). It takes POST.";
  return errorResponse(new MemoryFusionError("method_not_allowed", detail), { Allow: "POST" });
});
app.route("/", page);

app.notFound(({ req }) => {
  const detail = `There is no route ${quoted(req.path)}. GET /api/health lists them.`;
  return errorResponse(new MemoryFusionError("not_found", detail));
});
app.onError((error) => errorResponse(error));
