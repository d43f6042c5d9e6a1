import { operation } from "../../base/api/operation.ts";
import { JudgeRequest, Verdict } from "../core/shield/request.ts";

export const shieldOperations = {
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
};
