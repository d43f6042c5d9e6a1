// What metabolism made of some information, for the stateless route and for a space alike.
import type { VNode } from "preact";
import type { Memory } from "../../memory/core/metabolism/memory.ts";
import type { MetabolizeReply } from "../../memory/core/metabolism/reply.ts";
import { reasonOf } from "../words.ts";
import { Graph } from "./graph.tsx";
import { Tag } from "./states.tsx";

interface DigestProps {
  reply: Pick<MetabolizeReply, "ingestion_summary" | "immune_events" | "ignored"> & {
    updated_memory_graph: { nodes: Memory[] };
  };
  /** The ids that were there before, if the others are to be marked as new. */
  before?: string[];
}

export function Digest({ reply, before }: DigestProps): VNode {
  // The graph already shows contradictions and conflicts, as edges.
  const undrawn = reply.immune_events.filter(
    ({ type }) => type === "duplicate" || type === "stale",
  );
  const remarks = [
    ...undrawn.map(({ type, description }) => ({ label: type, text: description })),
    ...reply.ignored.map(({ reason, text }) => ({ label: `ignored: ${reasonOf(reason)}`, text })),
  ];
  return (
    <>
      <p role="status">{reply.ingestion_summary}</p>
      <Graph memories={reply.updated_memory_graph.nodes} before={before} />
      {remarks.length > 0 && (
        <ul class="writes">
          {remarks.map(({ label, text }, at) => (
            <li key={at}>
              <Tag>{label}</Tag> <span>{text}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
