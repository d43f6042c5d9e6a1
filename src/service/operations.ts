import * as z from "zod";
import { operation, page } from "../base/api/operation.ts";

const Health = z.object({
  ok: z.literal(true),
  service: z.string(),
  version: z.string(),
  durable: z.boolean().describe("Whether tenants, nodes and spaces are turned on."),
  endpoints: z.array(z.string()),
});

const Json = z.record(z.string(), z.unknown());

/** What the service says of itself. */
export const serviceOperations = {
  health: page("/api/health", "Check that the service is up, and list its routes", Health),
  ready: operation({
    method: "GET",
    path: "/api/ready",
    summary: "Check that the service can be used, for a load balancer or a monitor",
    access: "public",
    input: z.strictObject({
      marker: z
        .string()
        .regex(/^[0-9a-f]{32}$/, "must be 32 hexadecimal digits")
        .optional()
        .describe("Asks only whether the data folder holds the file objects/marker-MARKER."),
    }),
    output: z.object({
      ok: z.literal(true),
      durable: z.boolean().describe("False if the service is stateless, and has none to check."),
    }),
    example: {},
  }),
  skill: {
    ...page("/skill.md", "Tell an agent how to use this service", z.string()),
    replyType: "text/markdown",
  },
  openapi: page("/openapi.json", "Describe every route in OpenAPI 3.1", Json),
  llms: {
    ...page("/llms.txt", "Point a language model to the documents written for it", z.string()),
    replyType: "text/plain",
  },
};
