import { fail, outcomeOf } from "../../../base/core/errors.ts";
import { refuseMisplaced } from "../../../base/core/input/flags.ts";
import { parseInput } from "../../../base/core/input/parse.ts";
import { LIMITS, tooLarge } from "../../../base/core/limits.ts";
import { isObject, parseJson } from "../../../base/core/text/json.ts";
import type { MemoryFile, Skipped } from "../formats/entry.ts";
import { newlinesIn } from "../formats/lines.ts";
import { readMemoryFile, unfenced } from "../formats/read.ts";
import { type Node, NodeList } from "../metabolism/nodes.ts";
import { ExportPage } from "./export.ts";

/** Memories to add, each with its place in the file. Their ids are the file's own. */
export interface Arrivals extends Omit<MemoryFile, "entries"> {
  nodes: {
    where: string;
    node: Node;
    heading?: string | undefined;
    expires_at?: string | undefined;
  }[];
}

export interface Export {
  pages: ExportPage[];
  skipped: Skipped[];
}

export type Import = Export | Arrivals;

const isExport = (value: unknown): boolean => isObject(value) && value.format === "memory-fusion";

function json(text: string): unknown {
  const parsed = outcomeOf(() => (/^\s*\{/.test(text) ? parseJson(text, "The file") : undefined));
  return "value" in parsed ? parsed.value : undefined;
}

function readGraph(listed: unknown[]): Arrivals {
  if (listed.length > LIMITS.memories)
    tooLarge("nodes", LIMITS.memories, "memories", "Split the file.");
  const skipped: Skipped[] =
    listed.length > 0 ? [] : [{ where: "nodes", reason: "The list is empty." }];
  const ids = new Set<string>();
  const nodes = listed.flatMap((sent, at) => {
    const where = `nodes[${at}]`;
    const read = outcomeOf(() => parseInput(NodeList.shape.nodes.element, sent, "It"));
    const id = "value" in read ? read.value.id?.toString() : undefined;
    if ("error" in read || (id !== undefined && ids.has(id))) {
      skipped.push({
        where,
        reason: "error" in read ? read.detail : "An earlier node has its id.",
      });
      return [];
    }
    if (id !== undefined) ids.add(id);
    return [{ where, node: read.value }];
  });
  return { format: "graph", nodes, skipped, notices: [] };
}

/** Pages one after another, each starting with a brace at the start of a line, as `jq` also leaves them. */
function readPages(text: string): Export | undefined {
  const parts = text.split(/(?<=\n)(?=\{)/, LIMITS.memories + 1);
  if (!parts.slice(0, 3).some((part) => isExport(json(part)))) return undefined;
  if (parts.length > LIMITS.memories)
    tooLarge("The export", LIMITS.memories, "pages", "Split the file.");
  const read: Export = { pages: [], skipped: [] };
  let line = 1;
  for (const part of parts) {
    const page = outcomeOf(() => parseInput(ExportPage, parseJson(part, "It"), "It"));
    if ("value" in page) read.pages.push(page.value);
    else if (part.trim()) read.skipped.push({ where: `line ${line}`, reason: page.detail });
    line += newlinesIn(part);
  }
  return read.pages.length > 0
    ? read
    : fail("bad_request", `The export cannot be read: ${read.skipped[0]?.reason}`);
}

/** Tells what a file is from its content, and reads it. */
export function readImport(sent: string, name: string | undefined): Import {
  const text = unfenced(sent.replaceAll("\r\n", "\n"));
  const whole = json(text);
  if (isObject(whole)) refuseMisplaced(whole, ["dry_run"], "query, not in the file");
  if (isExport(whole)) return { pages: [parseInput(ExportPage, whole, "The export")], skipped: [] };
  const graph = isObject(whole) && (whole.updated_memory_graph ?? whole);
  if (isObject(graph) && Array.isArray(graph.nodes)) return readGraph(graph.nodes);
  const pages = !whole && text.includes('"memory-fusion"') && readPages(text);
  if (pages) return pages;

  const { entries, ...file } = readMemoryFile(sent, name);
  return {
    ...file,
    nodes: entries.map(({ where, heading, expires_at, ...node }) => ({
      where,
      node,
      heading,
      expires_at,
    })),
  };
}
