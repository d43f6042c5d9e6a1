import { fail } from "../../../base/core/errors.ts";
import { quoted } from "../../../base/core/text/fold.ts";
import { isObject, parseJson } from "../../../base/core/text/json.ts";
import type { Fields, Findings } from "./findings.ts";
import { isMcpRecord, readMcpRecord, readRelation } from "./mcp.ts";
import { isMem0Record, mem0Reader, noticeOtherPages } from "./mem0.ts";

/** Where mem0's library, platform and self-hosted server put the list. */
const MEM0_LISTS = ["results", "memories", "items", "data"];

const OBJECT = /^\{\s*(?:["'}]|\/[/*]|\w+ ?:|$)/;
/** Markdown may start with a bracket too, as in `[a link](…)`, `[2026-04-16]` or `[[a note]]`. */
const LIST = /^\[[\s[]*(?:[{"]|$)/;
const COMMENTED = /^\/[/*].*\n\s*[[{]/;
const ONLY_VALUES = /^(?:\[[-\d\s.,[\]]*|null|true|false|-?[\d.]+)$/;

/** Whether a text sets out to be JSON, valid or not. */
export function isJsonDocument(text: string): boolean {
  const start = text.trim();
  return [OBJECT, LIST, COMMENTED, ONLY_VALUES].some((pattern) => pattern.test(start));
}

function each(list: unknown, path: string, read: (item: unknown, where: string) => void): void {
  if (!Array.isArray(list)) return;
  for (const [at, item] of list.entries()) read(item, `${path}[${at}]`);
}

function readRelations(document: Fields, found: Findings): void {
  each(document.relations, "relations", (relation, where) => {
    readRelation(isObject(relation) ? relation : {}, where, found);
  });
}

/** An empty list is a dump of nothing; a list of other things is another kind of file. */
function isListOf(value: unknown, belongs: (item: unknown) => boolean): value is unknown[] {
  return Array.isArray(value) && (value.length === 0 || value.some(belongs));
}

function readObject(document: Fields, found: Findings): "mcp" | "mem0" | undefined {
  if (isListOf(document.entities, isMcpRecord)) {
    each(document.entities, "entities", (entity, where) => readMcpRecord(entity, where, found));
    readRelations(document, found);
    return "mcp";
  }
  for (const key of MEM0_LISTS) {
    const list = document[key];
    if (!isListOf(list, isMem0Record)) continue;
    each(list, key, mem0Reader(found));
    readRelations(document, found);
    noticeOtherPages(document, list.length, found);
    return "mem0";
  }
  return undefined;
}

function readList(list: unknown[], found: Findings): "mcp" | "mem0" | undefined {
  if (isListOf(list, isMem0Record)) {
    each(list, "", mem0Reader(found));
    return "mem0";
  }
  if (!isListOf(list, isMcpRecord)) return undefined;
  each(list, "", (record, where) => readMcpRecord(record, where, found));
  return "mcp";
}

function refuse(document: unknown): never {
  const expected =
    "Expected a mem0 dump (results, or a list of objects with memory) or an MCP memory graph (entities and relations).";
  if (!isObject(document)) {
    return fail("bad_request", `The file is JSON, but not a list of memories. ${expected}`);
  }
  const fields = Object.keys(document).slice(0, 5).map(quoted).join(", ") || "none";
  return fail(
    "bad_request",
    `The file is JSON, but not a list of memories (its fields: ${fields}). ${expected} ` +
      "A mem0 export made with a schema is only a summary: save the reply of get_all instead.",
  );
}

/** Reads a file that is one JSON value, and names its format. */
export function readJsonDocument(text: string, found: Findings): "mcp" | "mem0" {
  const document = parseJson(text, "The file");
  const format = isObject(document) ? readObject(document, found) : undefined;
  return (
    format ?? readList(Array.isArray(document) ? document : [document], found) ?? refuse(document)
  );
}
