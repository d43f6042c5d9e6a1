import { parseDocument } from "yaml";
import { LIMITS } from "../../../base/core/limits.ts";
import { fold } from "../../../base/core/text/fold.ts";
import { isObject } from "../../../base/core/text/json.ts";
import type { Store } from "../metabolism/memory.ts";
import { latestDate } from "./dates.ts";
import type { Fields, Findings } from "./findings.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { linesOf, newlinesIn } from "./lines.ts";
import { readMarkdown } from "./markdown/read.ts";

const FIELD = /^\s*["']?([\w-]+)["']?[ \t]*:(.*)$/;

function yamlFields(header: string): Fields | undefined {
  // The parser's time is not linear in its input.
  if (header.length > LIMITS.memoryText) return undefined;
  // Under the failsafe schema every value stays the text that was written.
  const document = parseDocument(header, { schema: "failsafe", logLevel: "silent" });
  if (document.errors.length > 0) return undefined;
  try {
    const fields: unknown = document.toJS();
    if (!isObject(fields)) return undefined;
    return isObject(fields.metadata) ? { ...fields.metadata, ...fields } : fields;
  } catch {
    // `*emphasis*` is an alias to YAML, and is found to be undefined only here.
    return undefined;
  }
}

/** Models leave colons, quotes and tabs unescaped, but still write one field to a line. */
function lineFields(header: string): Fields {
  const fields = new Map<string, string>();
  for (const { text } of linesOf(header)) {
    const [, key, value = ""] = FIELD.exec(text) ?? [];
    if (!key || fields.has(key) || fields.size === LIMITS.page) continue;
    fields.set(key, value.trim().replace(/^(["'])(.*)\1$/, "$2"));
  }
  return Object.fromEntries(fields);
}

function textField(fields: Fields, name: string): string {
  const value = Object.entries(fields).find(([key]) => fold(key) === name)?.[1];
  return typeof value === "string" ? value.trim() : "";
}

/** Reads Markdown that has front matter and names its format, or else leaves it unread. */
export function readWithFrontMatter(
  text: string,
  namedStore: Store | undefined,
  found: Findings,
): "claude-code" | "markdown" | undefined {
  const parts = splitFrontMatter(text);
  if (!parts) return undefined;
  const fields = yamlFields(parts.header) ?? lineFields(parts.header);
  // Without a field, the two lines of dashes are horizontal rules.
  if (Object.keys(fields).length === 0) return undefined;

  const type = fold(textField(fields, "type"));
  const description = textField(fields, "description");
  const typedStore = /^user(?: +#|$)/.test(type) ? "profile" : "notes";
  const details = { store: type ? typedStore : namedStore, observed_at: latestDate(fields, found) };
  const bodyLine = 1 + newlinesIn(text.slice(0, text.length - parts.body.length));
  // A body such as "Driven by compliance." often leaves its subject to these two.
  const heading = [textField(fields, "name"), description].filter(Boolean).join(": ");
  readMarkdown(
    parts.body,
    { ...details, heading: type || description ? heading : undefined },
    found,
    bodyLine,
  );

  if (description && found.entryCount === 0) found.add("description", description, details);
  if (type || description) return "claude-code";
  found.skip("front matter", "it describes the file, and is not a memory");
  return "markdown";
}
