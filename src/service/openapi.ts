import { fieldsInBody, pathFields } from "../base/api/http.ts";
import type { Operation } from "../base/api/operation.ts";
import { type JsonSchema, jsonSchema, without } from "../base/api/schema.ts";
import { ERROR_STATUS, type ErrorCode } from "../base/core/errors.ts";
import { VERSION } from "../base/core/version.ts";
import { operationList, operations } from "./api.ts";

type Json = Record<string, unknown>;

const CODES = Object.keys(ERROR_STATUS) as ErrorCode[];
const codesOf = (status: number): ErrorCode[] =>
  status === 422 ? ["id_conflict"] : CODES.filter((code) => ERROR_STATUS[code] === status);

function errorStatuses(operation: Operation): number[] {
  const { access, method } = operation;
  if (operation === operations.ready) return [500, 503];
  if (access === "public") return method === "POST" ? [400, 413, 429, 500] : [500];
  const ofReports = operation === operations.fuseNode ? [422, 429] : [];
  return [400, 401, 403, 404, 409, 413, ...ofReports, 500, 501, 503];
}

function errorReply(status: number): Json {
  const schema = { $ref: "#/components/schemas/Error" };
  const retry = { "Retry-After": { description: "Seconds to wait.", schema: { type: "integer" } } };
  return {
    description: codesOf(status).join(", "),
    ...([429, 503].includes(status) && { headers: retry }),
    content: { "application/json": { schema } },
  };
}

function parameters(operation: Operation, input: JsonSchema): Json[] {
  const inPath = pathFields(operation);
  const own = Object.entries(input.properties ?? {})
    .filter(
      ([name]) =>
        inPath.includes(name) || (!fieldsInBody(operation) && name !== operation.body?.field),
    )
    .map(([name, schema]) => ({
      name,
      in: inPath.includes(name) ? "path" : "query",
      required: input.required?.includes(name) ?? false,
      schema,
      example: operation.example[name],
    }));
  const headers = operation.path.includes("{space}") ? ["Context", "Session"] : [];
  return [...own, ...headers.map((name) => ({ $ref: `#/components/parameters/${name}` }))];
}

function requestBody(operation: Operation, input: JsonSchema): Json | undefined {
  const { body, example } = operation;
  if (body) {
    const [type, schema] =
      body.as === "text"
        ? ["text/plain", { type: "string" }]
        : ["application/json", input.properties?.[body.field]];
    return {
      required: true,
      content: { [type as string]: { schema, example: example[body.field] } },
    };
  }
  const inPath = pathFields(operation);
  const schema = without(input, inPath);
  if (!fieldsInBody(operation) || Object.keys(schema.properties ?? {}).length === 0)
    return undefined;
  const sent = Object.entries(example).filter(([name]) => !inPath.includes(name));
  return {
    required: true,
    content: { "application/json": { schema, example: Object.fromEntries(sent) } },
  };
}

function describe(name: string, operation: Operation): Json {
  const { access, creates, summary, replyType = "application/json" } = operation;
  const input = jsonSchema(operation.input, "input");
  const content = { [replyType]: { schema: jsonSchema(operation.output, "output") } };
  const errors = errorStatuses(operation).map((status) => [
    status,
    { $ref: `#/components/responses/${status}` },
  ]);
  return {
    operationId: name,
    summary,
    description:
      typeof access === "string" ? undefined : `For keys with the role ${access.join(", ")}.`,
    tags: [
      access === "public" ? "stateless" : operation.path.split("/")[2]?.replace("whoami", "keys"),
    ],
    security: access === "public" ? [] : [{ [access === "admin" ? "admin" : "key"]: [] }],
    parameters: parameters(operation, input),
    requestBody: requestBody(operation, input),
    responses: {
      ...(creates !== "always" && { 200: { description: "Done.", content } }),
      ...(creates && { 201: { description: "Made.", content } }),
      ...Object.fromEntries(errors),
    },
  };
}

function paths(): Json {
  const byPath = Map.groupBy(operationList, ([, { path }]) => path);
  const described = [...byPath].map(([path, entries]) => [
    path,
    Object.fromEntries(
      entries.map(([name, each]) => [each.method.toLowerCase(), describe(name, each)]),
    ),
  ]);
  return Object.fromEntries(described);
}

/** Made on first request, and not at start-up, which it would slow. */
let described: Json | undefined;

export function openapi(address: string): Json {
  described ??= paths();
  const statuses = new Set(operationList.flatMap(([, operation]) => errorStatuses(operation)));
  const header = (name: string, description: string, schema: JsonSchema): Json => ({
    name,
    in: "header",
    description,
    schema,
  });
  return {
    openapi: "3.1.0",
    info: {
      title: "Memory Fusion",
      version: VERSION,
      description: `The checkpoint between AI agents and their shared memory. MCP is at ${address}/mcp.`,
    },
    servers: [{ url: address }],
    paths: described,
    components: {
      securitySchemes: {
        key: { type: "http", scheme: "bearer", description: "A tenant's key." },
        admin: { type: "http", scheme: "bearer", description: "The service's ADMIN_TOKEN." },
      },
      parameters: {
        Context: header("X-Memory-Context", "The kind of chat, from a host with a direct key.", {
          enum: ["direct", "shared", "scheduled"],
        }),
        Session: header("X-Memory-Session", "The chat's id, percent-encoded.", { type: "string" }),
      },
      schemas: {
        Error: {
          type: "object",
          required: ["error", "detail"],
          properties: {
            error: { enum: CODES },
            detail: { type: "string", description: "What is wrong, where, and what to do." },
            ignored: {
              type: "array",
              description:
                "When reports are refused: those at fault, beside the usual reply's other fields.",
            },
            overloaded: {
              const: true,
              description: "With a 503: do not send the request again at once.",
            },
          },
          examples: [{ error: "bad_request", detail: "basis must not be empty." }],
        },
      },
      responses: Object.fromEntries([...statuses].map((status) => [status, errorReply(status)])),
    },
  };
}
