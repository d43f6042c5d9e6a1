import * as z from "zod";
import { NoInput } from "../base/api/common.ts";
import { operation } from "../base/api/operation.ts";

/** What the service says of itself. */
export const serviceOperations = {
  health: operation({
    method: "GET",
    path: "/api/health",
    summary: "Check that the service is up, and list its routes",
    access: "public",
    input: NoInput,
    output: z.object({
      ok: z.literal(true),
      service: z.string(),
      version: z.string(),
      durable: z.boolean().describe("Whether tenants, nodes and spaces are turned on."),
      endpoints: z.array(z.string()),
    }),
    example: {},
  }),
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
  skill: operation({
    method: "GET",
    path: "/skill.md",
    summary: "Tell an agent how to use this service",
    access: "public",
    input: NoInput,
    output: z.string(),
    replyType: "text/markdown",
    example: {},
  }),
  openapi: operation({
    method: "GET",
    path: "/openapi.json",
    summary: "Describe every route in OpenAPI 3.1",
    access: "public",
    input: NoInput,
    output: z.record(z.string(), z.unknown()),
    example: {},
  }),
  llms: operation({
    method: "GET",
    path: "/llms.txt",
    summary: "Point a language model to the documents written for it",
    access: "public",
    input: NoInput,
    output: z.string(),
    replyType: "text/plain",
    example: {},
  }),
};
