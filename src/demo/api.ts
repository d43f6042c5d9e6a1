import * as z from "zod";
import { operation, type Page, page } from "../base/api/operation.ts";
import * as field from "../base/core/input/fields.ts";
import { LIMITS } from "../base/core/limits.ts";

const Shown = z.record(z.string(), z.unknown());

const demo = (path: string, summary: string): Page<typeof Shown> => page(path, summary, Shown);

export const demoOperations = {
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
  deriveBasis: operation({
    method: "POST",
    path: "/api/basis",
    summary: "Derive a node and its basis from a prompt that lists its requirements",
    access: "public",
    safeToRetry: true,
    input: z.strictObject({ prompt: field.text(LIMITS.ingestText) }),
    output: z.object({ node: z.string(), basis: z.array(z.string()) }),
    example: { prompt: "Build a parser that supports JSON, YAML and TOML." },
  }),
};
