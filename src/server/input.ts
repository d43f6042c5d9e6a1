import { fieldsInBody, hasBody } from "../api/http.ts";
import type { Operation } from "../api/operation.ts";
import { fail } from "../core/errors.ts";
import { unquote } from "../core/input/loosen.ts";
import { fold, quoted } from "../core/text/fold.ts";
import { isObject, parseJson } from "../core/text/json.ts";
import { readBody } from "./body.ts";

export function readQuery(url: string): Record<string, string> {
  if (!url.includes("?")) return {};
  const query = new Map<string, string>();
  for (const [key, value] of new URL(url).searchParams) {
    if (query.has(key)) fail("bad_request", `The query gives ${quoted(key)} twice.`);
    query.set(key, value);
  }
  return Object.fromEntries(query);
}

async function readFields(
  operation: Operation,
  request: Request,
): Promise<Record<string, unknown>> {
  const query = readQuery(request.url);
  if (!hasBody(operation)) return query;
  const text = await readBody(request);
  if (operation.body?.as === "text") return { ...query, [operation.body.field]: text };
  const json = /\S/.test(text) ? unquote(parseJson(text, "The request body")) : {};
  if (!isObject(json)) fail("bad_request", "The request body must be a JSON object.");
  if (operation.body) return { ...query, [operation.body.field]: json };
  // Passing over `?dry_run=true` would do for real what was meant as a trial.
  const misplaced = Object.keys(query).find((key) => Object.hasOwn(operation.input.shape, key));
  if (misplaced) fail("bad_request", `${misplaced} belongs in the JSON body, not in the query.`);
  return json;
}

/** Gathers an operation's input from the path, the query and the body. */
export async function readInput(
  operation: Operation,
  request: Request,
  path: Record<string, string>,
): Promise<Record<string, unknown>> {
  const fields = await readFields(operation, request);
  for (const [key, value] of Object.entries(path)) {
    const restated = fields[key] ?? value;
    if (typeof restated !== "string" || fold(restated) !== fold(value)) {
      const place = fieldsInBody(operation) ? "body" : "query";
      const detail = `The path says ${key} ${quoted(value)}, but the ${place} names another.`;
      fail(key === "node" ? "wrong_node" : "bad_request", detail);
    }
    fields[key] = value;
  }
  return fields;
}
