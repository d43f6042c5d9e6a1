import { outcomeOf } from "../errors.ts";
import type { MemoryFile, Skipped } from "../formats/entry.ts";
import { readMemoryFile } from "../formats/read.ts";
import { parseInput } from "../input/parse.ts";
import { LIMITS, tooLarge } from "../limits.ts";
import { type Node, nodeGraph } from "../metabolism/nodes.ts";
import { isObject, parseJson } from "../text/json.ts";
import { ExportPage } from "./export.ts";

/** Memories to add, each with its place in the file. Their ids are the file's own. */
export interface Arrivals extends Omit<MemoryFile, "entries"> {
  nodes: { where: string; node: Node }[];
}

export type Import = { pages: ExportPage[] } | Arrivals;

const isExport = (value: unknown): boolean => isObject(value) && value.format === "memory-fusion";

function json(text: string): unknown {
  const parsed = outcomeOf(() => (/^\s*\{/.test(text) ? parseJson(text, "The file") : undefined));
  return "value" in parsed ? parsed.value : undefined;
}

function readGraph(listed: unknown[]): Arrivals {
  if (listed.length > LIMITS.memories)
    tooLarge("nodes", LIMITS.memories, "memories", "Split the file.");
  const skipped: Skipped[] = [];
  const nodes = listed.flatMap((sent, at) => {
    const where = `nodes[${at}]`;
    const read = outcomeOf(() => parseInput(nodeGraph.shape.nodes.element, sent, "It"));
    if ("value" in read) return [{ where, node: read.value }];
    skipped.push({ where, reason: read.detail });
    return [];
  });
  return { format: "graph", nodes, skipped, notices: [] };
}

/** Tells what a file is from its content, and reads it. */
export function readImport(text: string, name: string | undefined): Import {
  const whole = json(text);
  if (isExport(whole)) return { pages: [parseInput(ExportPage, whole, "The export")] };
  const graph = isObject(whole) && (whole.updated_memory_graph ?? whole);
  if (isObject(graph) && Array.isArray(graph.nodes)) return readGraph(graph.nodes);

  if (!whole && /^\s*\{\s*"format":\s*"memory-fusion"/.test(text)) {
    const lines = text
      .split("\n")
      .map((line, at) => ({ line, what: `Line ${at + 1} of the export` }));
    const pages = lines.filter(({ line }) => line.trim());
    return {
      pages: pages.map(({ line, what }) => parseInput(ExportPage, parseJson(line, what), what)),
    };
  }
  const { entries, ...file } = readMemoryFile(text, name);
  return { ...file, nodes: entries.map(({ where, ...node }) => ({ where, node })) };
}

/** An export as it joins a space that has a past of its own. */
export function activeIn(pages: readonly ExportPage[]): Arrivals {
  const memories = pages.flatMap((page) => page.memories);
  const reason = "It is retired, and history loads only into an empty space.";
  return {
    format: "memory-fusion",
    nodes: memories
      .filter(({ status }) => status === "ACTIVE")
      .map((node) => ({ where: node.id, node })),
    skipped: memories
      .filter(({ status }) => status !== "ACTIVE")
      .map(({ id }) => ({ where: id, reason })),
    notices: [
      "This space is not empty, so the active memories get new ids, and the history and settings are left out.",
    ],
  };
}
