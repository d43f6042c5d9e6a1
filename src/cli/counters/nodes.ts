import { MemoryFusionError, OverloadedError } from "../../base/core/errors.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { createClient } from "../../client/client.ts";
import { pause } from "../../client/transport.ts";
import { hasConditions, type NodeView } from "../../counters/core/decision.ts";
import { isCounter } from "../../counters/core/definition.ts";
import { connect, findService } from "../connect.ts";
import type { Common } from "../options.ts";
import { progress, show } from "../terminal.ts";
import { describe, obstacles, type RuleFlags, rulesOf, showDecision } from "./standing.ts";

const ANSWER_MS = 10_000;

export async function declare(
  node: string,
  options: Common & RuleFlags & { replace?: boolean },
): Promise<void> {
  const { basis, replace = false } = options;
  if (!basis) throw new Error("Give the node's dimensions, as in --basis tests,review.");
  const client = await connect(options);
  const reply = await client
    .declareNode({ node, ...rulesOf(options), basis, replace })
    .catch((error: unknown) => {
      if (error instanceof MemoryFusionError && error.code === "definition_mismatch") {
        error.message += " To remove them, add --replace.";
      }
      throw error;
    });
  const what = `${reply.created ? "Declared" : "Changed"} ${node.endsWith("*") ? "template" : "node"}`;
  show(reply, options.json, () => `${what} ${reply.node}.\n${describe(reply)}`);
}

export async function showNode(node: string, options: Common): Promise<void> {
  showDecision(await (await connect(options)).getNode({ node }), options.json);
}

export async function wait(node: string, options: Common & { timeout: number }): Promise<void> {
  const service = await findService(options);
  const deadline = Date.now() + options.timeout;
  // A server that has hung must not hold the pipeline past its time.
  const read = (seconds: number): Promise<NodeView> =>
    createClient({
      ...service,
      retries: 0,
      timeout: Math.ceil(seconds * 1000) + ANSWER_MS,
    }).getNode({ node, wait: seconds });
  // The first answer comes at once: it shows what is awaited, and that the server is there at all.
  let view = await read(0.001);
  if (isCounter(view) && !hasConditions(view)) {
    throw new Error(
      `${node} is a counter, and decides nothing. A gate needs a --threshold above 0.`,
    );
  }
  while ((view.decision === "wait" || view.catching_up) && Date.now() < deadline) {
    progress(obstacles(view).join("; ") || "waiting");
    try {
      view = await read(
        Math.min(Math.max(deadline - Date.now(), 1) / 1000, LIMITS.waitSeconds / 2),
      );
    } catch (error) {
      // A restart of the server should not fail the pipeline that waits on it.
      const passing = error instanceof MemoryFusionError && error.code === "unavailable";
      if (!passing || error instanceof OverloadedError || Date.now() >= deadline) throw error;
      await pause(500);
    }
  }
  progress();
  showDecision(view, options.json);
  if (view.decision === "wait") process.exitCode = 1;
}

export async function seal(node: string, options: Common): Promise<void> {
  show(await (await connect(options)).sealNode({ node }), options.json, describe);
}

export async function remove(node: string, options: Common): Promise<void> {
  show(await (await connect(options)).deleteNode({ node }), options.json, () => `Deleted ${node}.`);
}

export async function revoke(node: string, source: string, options: Common): Promise<void> {
  show(await (await connect(options)).revokeSource({ node, source }), options.json, describe);
}
