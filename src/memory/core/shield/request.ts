import * as z from "zod";
import { list, text } from "../../../base/core/input/fields.ts";
import { refuseNearMisses } from "../../../base/core/input/near-miss.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { Action, Context, PartialPolicy, Store } from "./policy.ts";

const path = text(4_096).min(1);

const Known = z.object({
  name: path.describe("The memory's name, or its file's."),
  store: Store,
  path: path.optional().describe("The file that holds it. It is judged wherever it lies."),
  text: z
    .string()
    .optional()
    .describe("What the file holds now, to show whether its entries survive a rewrite."),
});
export type Known = z.output<typeof Known>;

export const JudgeRequest = refuseNearMisses(
  z.looseObject({
    call: z
      .object({
        tool: text(LIMITS.name).describe("The tool's name. A tool with no reader writes nothing."),
        input: z.record(z.string(), z.unknown()).describe("The tool's arguments."),
      })
      .describe("The tool call that is about to run."),
    policy: PartialPolicy.optional().describe("A key that is left out takes its default."),
    context: Context.optional().describe("Where the call was made; by default a direct chat."),
    known: list(Known, LIMITS.memories, "memories")
      .optional()
      .describe("The memories that exist now."),
    cwd: path.optional().describe("The folder that relative paths start from."),
    home: path.optional().describe("What `~` and `$HOME` stand for."),
  }),
);
export type JudgeRequest = z.output<typeof JudgeRequest>;

export const Verdict = z.object({
  decision: z.enum(["allow", "deny"]).describe("One refused write refuses the whole call."),
  writes: z
    .array(
      z.object({
        store: Store,
        action: Action,
        entry: z.string().optional().describe("The memory's name, where it has one."),
        allowed: z.boolean().describe("What the policy says, also in `observe` mode."),
      }),
    )
    .describe("Every memory write found in the call, the allowed ones too."),
  message: z
    .string()
    .optional()
    .describe("For the agent: what was refused, or would have been, and what to do instead."),
  ask: z
    .string()
    .optional()
    .describe("With `on_refusal: ask`: what to show the user, who may let the denied call run."),
});
export type Verdict = z.output<typeof Verdict>;
