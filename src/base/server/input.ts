import { fieldsInBody, hasBody } from "../api/http.ts";
import type { Operation } from "../api/operation.ts";
import { fail } from "../core/errors.ts";
import { refuseDryRun, refuseMisplaced } from "../core/input/flags.ts";
import { unquote } from "../core/input/loosen.ts";
import { sameName } from "../core/input/names.ts";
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

/** A DELETE takes its fields from the query. Its body is read only to find any that were put there. */
async function fieldsOfDelete(request: Request): Promise<Record<string, unknown>> {
  const text = await readBody(request);
  const json = unquote(unquote(text));
  return isObject(json) ? json : Object.fromEntries(new URLSearchParams(text.trim()));
}

async function readFields(
  operation: Operation,
  request: Request,
  path: Record<string, string>,
): Promise<Record<string, unknown>> {
  const query = readQuery(request.url);
  if (operation.method === "GET") return query;
  const fields = Object.keys(operation.input.shape);
  // A stateless route stores nothing, so every call to it is a dry run.
  const lacksDryRun = operation.access !== "public" && !fields.includes("dry_run");
  if (!hasBody(operation)) {
    const read = { ...query, ...path };
    const stray = Object.fromEntries(
      Object.entries(await fieldsOfDelete(request)).filter(
        ([key, value]) =>
          value !== null &&
          (typeof value === "string" ? value : JSON.stringify(value)) !== read[key],
      ),
    );
    const disputed = Object.keys(stray).find((key) => Object.hasOwn(query, key));
    if (disputed) fail("bad_request", `The query and the body differ on ${quoted(disputed)}.`);
    refuseMisplaced(stray, fields, "path or query of a DELETE, not in its body");
    if (lacksDryRun) refuseDryRun(stray);
    return query;
  }
  const text = await readBody(request);
  if (operation.body?.as === "text") return { ...query, [operation.body.field]: text };
  const json = /\S/.test(text) ? unquote(parseJson(text, "The request body")) : {};
  if (!isObject(json)) fail("bad_request", "The request body must be a JSON object.");
  if (lacksDryRun) for (const sent of [query, json]) refuseDryRun(sent);
  if (operation.body) return { ...query, [operation.body.field]: json };
  refuseMisplaced(query, fields, "JSON body, not in the query");
  return json;
}

const isSame = (field: string, one: string, other: string): boolean =>
  ["tenant", "node", "space"].includes(field) ? sameName(one, other) : fold(one) === fold(other);

/** Gathers an operation's input from the path, the query and the body. */
export async function readInput(
  operation: Operation,
  request: Request,
  path: Record<string, string>,
): Promise<Record<string, unknown>> {
  const fields = await readFields(operation, request, path);
  for (const [key, value] of Object.entries(path)) {
    const restated = fields[key] ?? value;
    if (typeof restated !== "string" || !isSame(key, restated, value)) {
      const place = fieldsInBody(operation) ? "body" : "query";
      const detail = `The path says ${key} ${quoted(value)}, but the ${place} names another.`;
      fail(key === "node" ? "wrong_node" : "bad_request", detail);
    }
    fields[key] = value;
  }
  return fields;
}
