import * as z from "zod";
import { operation } from "../../base/api/operation.ts";
import { MetabolizeReply } from "../core/metabolism/reply.ts";
import { MetabolizeRequest } from "../core/metabolism/request.ts";
import { JudgeRequest, Verdict } from "../core/shield/request.ts";

export const statelessOperations = {
  judge: operation({
    method: "POST",
    path: "/api/shield/judge",
    summary: "Find the memory writes in an agent's tool call, and say whether it may run",
    access: "public",
    safeToRetry: true,
    input: JudgeRequest,
    output: Verdict,
    example: {
      policy: { folders: ["/home/ada/knowledge"] },
      context: { kind: "direct" },
      cwd: "/home/ada",
      home: "/home/ada",
      known: [{ name: "home-town", store: "profile", path: "/home/ada/knowledge/home-town.lisp" }],
      call: { tool: "eval", input: { form: "(unintern 'home-town)" } },
    },
  }),
  metabolize: operation({
    method: "POST",
    path: "/api/metabolize",
    summary: "Digest new information into a memory graph, and retire what it makes untrue",
    access: "public",
    safeToRetry: true,
    input: MetabolizeRequest,
    output: MetabolizeReply.extend({
      notices: z.array(z.string()).optional().describe("Why the model did not read the text."),
    }),
    example: {
      memory_lifespan: "30 days",
      existing_memory_json: {
        nodes: [
          { id: "m1", unit: "User lives in Porto" },
          { id: "m2", unit: "User likes sailing" },
        ],
      },
      new_information: "I just moved to Ghent. I also like chess.",
    },
  }),
};
