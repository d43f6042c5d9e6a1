import {
  type CallToolResult,
  createMcpHandler,
  type Tool as Listed,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { operations } from "../../../service/api.ts";
import type { Operation } from "../../api/operation.ts";
import { jsonSchema } from "../../api/schema.ts";
import type { KeyRecord } from "../../core/access/grant.ts";
import { fail } from "../../core/errors.ts";
import { objectName } from "../../core/input/fields.ts";
import { oneEditApart } from "../../core/input/near-miss.ts";
import { parseInput } from "../../core/input/parse.ts";
import { fold, quoted } from "../../core/text/fold.ts";
import { parseJson } from "../../core/text/json.ts";
import { VERSION } from "../../core/version.ts";
import { originOf } from "../address.ts";
import { readBody } from "../body.ts";
import { dispatch } from "../dispatch.ts";
import { requireDurable } from "../env.ts";
import { asRefusal } from "../failure.ts";
import type { Call } from "../handler.ts";
import { readQuery } from "../input.ts";
import { authenticate, bearer } from "../keys.ts";
import { logRequest } from "../log.ts";
import { TOOLS, type Tool } from "./tools.ts";

const offered = new Map([...TOOLS].map(([name, tool]) => [name, offer(name, tool)]));

function offer(
  name: string,
  tool: Tool,
): { tool: Tool; operation: Operation; input: z.ZodObject; listed: Listed } {
  const operation: Operation = operations[tool.operation];
  const fields = Object.entries(tool.fields ?? {}).map(([argument, field]) => [
    argument,
    operation.input.shape[field],
  ]);
  const input = tool.fields ? z.strictObject(Object.fromEntries(fields)) : operation.input;
  const listed = {
    name,
    inputSchema: jsonSchema(input, "input") as Listed["inputSchema"],
    annotations: {
      readOnlyHint: tool.effect === "reads",
      destructiveHint: tool.effect === "retires",
      openWorldHint: false,
    },
  };
  return { tool, operation, input, listed };
}

/** What the query asks for. */
interface Scope {
  space: string;
  tools: typeof offered;
}

const inSpace = ({ path }: Operation): boolean => path.includes("{space}");
const TOOL_SETS = {
  all: offered,
  memory: new Map([...offered].filter(([, { operation }]) => inSpace(operation))),
};
const ToolSet = z.enum(["all", "memory"]);

async function callTool(
  name: string,
  sent: Record<string, unknown>,
  { space, tools }: Scope,
  call: Call,
): Promise<CallToolResult> {
  const found = tools.get(name);
  if (!found)
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${quoted(name)}.`);
  const { tool, operation, input } = found;
  const fetchInput = (): unknown => {
    const given = Object.entries(parseInput(input, sent, "The arguments"));
    const fields = Object.fromEntries(
      given.map(([argument, value]) => [tool.fields?.[argument] ?? argument, value]),
    );
    return inSpace(operation) ? { ...fields, space } : fields;
  };
  // A refused tool call is still a 200 over HTTP, so the call gets a line of its own.
  const [log, began] = [{ tool: name }, Date.now()];
  try {
    const reply = await dispatch(tool.operation, fetchInput, { ...call, log, fromModel: true });
    const text = JSON.stringify(tool.result(reply as Parameters<Tool["result"]>[0], sent));
    logRequest(call.env, log, 200, began);
    return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
  } catch (error) {
    const { code, message, status } = asRefusal(error, log);
    logRequest(call.env, log, status, began);
    return { isError: true, content: [{ type: "text", text: `${code}: ${message}` }] };
  }
}

function serverFor(key: KeyRecord | undefined, scope: Scope, call: Call): Server {
  const server = new Server(
    { name: "memory-fusion", version: VERSION },
    {
      capabilities: { tools: {} },
      instructions: key
        ? "Recall before you answer from memory, and remember what will matter later. A refusal says what to do instead."
        : "Without a key only the stateless tools are offered.",
    },
  );
  const mayCall = (operation: Operation): boolean => {
    const { access } = operation;
    if (access === "public") return true;
    if (access === "admin" || !key || !access.includes(key.role)) return false;
    return (inSpace(operation) ? key.spaces : key.nodes)?.length !== 0;
  };
  server.setRequestHandler("tools/list", () => ({
    tools: [...scope.tools.values()]
      .filter(({ operation }) => mayCall(operation))
      .map(({ listed, tool }) => ({
        ...listed,
        description: (call.env.EMBEDDING_URL && tool.withEmbeddings) || tool.description,
      })),
  }));
  server.setRequestHandler("tools/call", ({ params }) =>
    callTool(params.name, params.arguments ?? {}, scope, call),
  );
  return server;
}

/** Hosts may add to the query, but a slip for `space` would put memories in the default one. */
function scopeIn(url: string): Scope {
  const { space = "default", tools = "all", ...others } = readQuery(url);
  const slip = Object.keys(others).find((key) => oneEditApart(fold(key), "space"));
  if (slip) fail("bad_request", `The query has ${quoted(slip)}; did you mean space?`);
  return {
    space: parseInput(objectName, space, "space"),
    tools: TOOL_SETS[parseInput(ToolSet, tools, "tools")],
  };
}

/** Hosts that no stranger's DNS answers for: `localhost` and IP addresses. */
const FIXED_HOST = /^((.+\.)?localhost|[\d.]+|\[.+\])$/;

/**
 * Turns away other people's pages; a program sends no `Origin`. A page can point its own name at
 * this machine (DNS rebinding), and then its `Origin` matches `Host`. It cannot do that over HTTPS,
 * where it would need this server to hold a certificate for that name.
 */
function checkOrigin(request: Request): void {
  const sent = request.headers.get("Origin");
  if (!sent) return;
  const [origin, own] = [URL.parse(sent), new URL(originOf(request))];
  if (origin?.host !== own.host) fail("forbidden", "MCP is not open to pages of other origins.");
  const secure = origin.protocol === "https:" && own.protocol === "https:";
  if (secure || FIXED_HOST.test(origin.hostname)) return;
  fail(
    "forbidden",
    "Against DNS rebinding, MCP takes an Origin header only over HTTPS, or at localhost or an IP address. A proxy that ends TLS must set X-Forwarded-Proto.",
  );
}

/** Streamable HTTP. The SDK checks neither token nor origin, so both are checked here. */
export async function serveMcp(call: Call): Promise<Response> {
  const { env, request, log } = call;
  log.operation = "mcp";
  checkOrigin(request);
  const key = bearer(request);
  if (!key && request.headers.has("Authorization")) {
    fail("unauthorized", 'Send the key as "Authorization: Bearer KEY", or send no such header.');
  }
  const caller = key ? await authenticate(requireDurable(env), key, request) : undefined;
  log.tenant = caller?.tenant;
  const scope = scopeIn(request.url);
  const parsedBody = parseJson(await readBody(request), "The request body");
  return createMcpHandler(() => serverFor(caller?.key, scope, call)).fetch(request, {
    parsedBody,
  });
}
