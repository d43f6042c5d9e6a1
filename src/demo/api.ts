import * as z from "zod";
import { NoInput } from "../base/api/common.ts";
import { type Operation, operation } from "../base/api/operation.ts";
import * as field from "../base/core/input/fields.ts";
import { LIMITS } from "../base/core/limits.ts";
import { FuseReply, FuseRequest } from "../counters/core/fuse.ts";

const DemoReply = z.record(z.string(), z.unknown());

function demo(
  path: string,
  summary: string,
): Operation<typeof NoInput, typeof DemoReply, "public"> {
  const shapes = { input: NoInput, output: DemoReply, example: {} };
  return { method: "GET", path, summary, access: "public", ...shapes };
}

/** The first eleven are the original service's routes, in its order. */
export const fusionOperations = {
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
  scope: demo("/api/scope", "Say what the demo is, and what it is not"),
  projectPrompt: demo(
    "/api/project-prompt",
    "Show the demo's prompt and the basis derived from it",
  ),
  sourceText: demo("/api/source-text", "Show the unrelated text that the demo uses as noise"),
  buildPayload: demo("/api/build-payload", "Build the demo's fusion request"),
  verifyChain: demo("/api/verify-chain", "Run the demo from prompt to decision, and audit it"),
  adversarialSuite: demo("/api/adversarial-suite", "Run probes that try to fool the gate"),
  examples: demo("/api/examples", "List example fusion requests"),
  demoRun: demo("/api/demo-run", "Run the demo, with a summary for its owner"),
  fuse: operation({
    method: "POST",
    path: "/api/fuse",
    summary: "Count the reports that are on a basis, and decide ship or wait",
    access: "public",
    input: FuseRequest,
    output: FuseReply,
    example: {
      node: "release",
      basis: ["tests", "review"],
      reports: [
        { id: "run-1", basis: "tests" },
        { id: "pr-7", basis: "review" },
        { basis: "horoscope", delta: 99 },
      ],
    },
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
  deriveBasis: operation({
    method: "POST",
    path: "/api/basis",
    summary: "Derive a node and its basis from a prompt that lists its requirements",
    access: "public",
    input: z.strictObject({ prompt: field.text(LIMITS.ingestText) }),
    output: z.object({ node: z.string(), basis: z.array(z.string()) }),
    example: { prompt: "Build a parser that supports JSON, YAML and TOML." },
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
};
