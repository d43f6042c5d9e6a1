// A user's program. It is compiled under `strict` against the installed package, and then run.
import {
  type Counter,
  counterValue,
  emptyCounter,
  fuse,
  judge,
  mergeCounters,
  metabolize,
  updateCounter,
} from "memory-fusion";
import { createClient, MemoryFusionError, sync } from "memory-fusion/client";

export async function main(url: string, key: string): Promise<unknown[]> {
  const decision: "ship" | "wait" = fuse({ basis: ["a"], reports: [{ basis: "a" }] }).decision;
  const [a, b] = ["a", "b"].map(
    (replica): Counter => updateCounter(emptyCounter(), replica, { basis: "x", delta: 7 }),
  );
  const verdict = await judge({
    call: { tool: "memory", input: { action: "remove", target: "user" } },
  });
  const digested = await metabolize({
    existing_memory_json: { nodes: [{ id: "m1", unit: "User lives in Porto" }] },
    new_information: "I moved to Ghent.",
  });
  await metabolize({
    existing_memory_json: digested.updated_memory_graph,
    new_information: "I like tea.",
  });

  const client = createClient({ url, key });
  const score: number = (await client.getNode({ node: "n" })).score;
  const { memories } = await client.listMemories({ space: "default", q: "shed" });
  const { failed } = await sync(client, client);
  // @ts-expect-error A node must be named, and the types must say so.
  const unnamed = client.getNode({});
  const refused = await unnamed.catch((error) => error instanceof MemoryFusionError);
  return [
    decision,
    counterValue(mergeCounters(a, b)),
    verdict.decision,
    digested.excreted_nodes,
    score,
    memories[0].unit,
    failed,
    refused,
  ];
}
