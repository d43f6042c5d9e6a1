import { fail } from "../../../base/core/errors.ts";
import type { Store } from "../metabolism/memory.ts";
import { readWithFrontMatter } from "./claude-code.ts";
import type { MemoryFile } from "./entry.ts";
import { Findings } from "./findings.ts";
import { isHermes, readHermes } from "./hermes.ts";
import { isJsonDocument, readJsonDocument } from "./json-document.ts";
import { jsonLinesFormat, readJsonLines } from "./json-lines.ts";
import { tidy } from "./lines.ts";
import { INDEX_LINK } from "./markdown/filler.ts";
import { readMarkdown } from "./markdown/read.ts";
import { isNodecode, readNodecode } from "./nodecode.ts";

/** Any text reads as Markdown, so what is plainly something else has to be turned away first. */
const FOREIGN: [RegExp, string][] = [
  [/^%PDF-/, "a PDF"],
  [/^\{\\rtf/, "rich text"],
  [/^<(?:\?xml|!doctype|html)\b/i, "HTML or XML"],
  [/^#!\//, "a script"],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer"],
];

function foreignKind(text: string): string | undefined {
  const start = text.trimStart().slice(0, 4096);
  // A stray control character spoils only its own entry.
  const controls = start.match(/[^\P{Cc}\t\n\f]|\uFFFD/gu)?.length ?? 0;
  if (controls > start.length / 16) return "binary";
  return FOREIGN.find(([signature]) => signature.test(start))?.[1];
}

/** Copies such as `work.USER.md` and `USER (1).md` count; `ask_user.md` does not. */
function storeNamedBy(path: string): Store | undefined {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  if (/(?:^|\.)user\.md\b/i.test(name) || /(?<![A-Za-z])USER(?![\w-])/.test(name)) return "profile";
  if (/(?:^|\.)memory\.md\b/i.test(name) || /(?<![A-Za-z])MEMORY(?![\w-])/.test(name))
    return "notes";
  return undefined;
}

/** JSON copied from a chat comes inside a code fence. Its lines keep their numbers. */
export function unfenced(text: string): string {
  const opening = /^\s*```(?:json[lc]?|ndjson)?(?=\n\s*[[{])/i.exec(text)?.[0];
  if (!opening) return text;
  const closing = text.indexOf("\n```", opening.length);
  if (closing < 0 || text.slice(closing).trim() !== "```") return text;
  return opening.slice(0, opening.indexOf("`")) + text.slice(opening.length, closing);
}

/** Reads a text by the first format that knows it, and names that format. */
function readInto(found: Findings, text: string, store: Store | undefined): string {
  const lines = jsonLinesFormat(text);
  if (lines) {
    readJsonLines(text, lines, found);
    return lines;
  }
  const foreign = foreignKind(text);
  if (foreign) fail("bad_request", `The file is ${foreign}, not a memory file.`);
  // A Hermes entry may start with anything, but JSON cannot hold a `§` line.
  if (isJsonDocument(text) && !isHermes(text)) return readJsonDocument(text, found);
  if (isNodecode(text)) {
    readNodecode(text, found);
    return "nodecode";
  }
  const headed = readWithFrontMatter(text, store, found);
  if (headed) return headed;
  if (isHermes(text)) {
    readHermes(text, store, found);
    return "hermes";
  }
  readMarkdown(text, { store }, found);
  return "markdown";
}

/** Reads another system's memory file. The content tells the format; `name` hints at the store. */
export function readMemoryFile(text: string, name = ""): MemoryFile {
  const found = new Findings();
  const file = found.toFile(readInto(found, unfenced(tidy(text)), storeNamedBy(name)));
  const isIndex =
    file.format === "markdown" && file.skipped.some(({ reason }) => reason === INDEX_LINK);
  return isIndex ? { ...file, format: "claude-code" } : file;
}
