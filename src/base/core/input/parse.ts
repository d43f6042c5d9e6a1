import type * as z from "zod";
import { fail } from "../errors.ts";
import { excerpt, quoted } from "../text/fold.ts";
import { loosenerOf } from "./loosen.ts";

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

function shown(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Zod's own messages are for programmers of the schema; these are for the sender. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type": {
      const kind = KINDS[issue.expected] ?? issue.expected;
      if (issue.input === undefined) return `is required, and must be ${kind}`;
      return `must be ${kind}, not ${shown(issue.input)}`;
    }
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}; got ${shown(issue.input)}`;
    case "too_small":
      if (issue.origin === "array" || issue.origin === "string") return "must not be empty";
      return `must be at least ${issue.minimum}`;
    case "too_big":
      return `must be at most ${issue.maximum}`;
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}).join(", ");
      return known ? `is not a known field (the fields are ${known})` : "is not a known field";
    }
    default:
      return undefined;
  }
}

/** In a union, the member that the value got furthest into explains the problem best. */
function deepest(issue: Issue): Issue {
  if (issue.code === "unrecognized_keys") {
    return { ...issue, path: [...issue.path, ...issue.keys.slice(0, 1)] };
  }
  if (issue.code !== "invalid_union") return issue;
  const inner = issue.errors
    .flatMap((issues) => issues.slice(0, 1).map(deepest))
    .sort((a, b) => b.path.length - a.path.length)[0];
  return inner?.path.length ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

function place(path: readonly PropertyKey[]): string {
  return path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${excerpt(String(step), 80)}`))
    .join("")
    .replace(/^\./, "");
}

const isLimit = (issue: Issue): boolean => issue.code === "custom" && issue.params?.limit === true;

/**
 * Checks input against a schema, forgiving what `loosenerOf` forgives, and otherwise refuses it with
 * the path of the first problem. `what` names the input when the problem is the whole of it.
 */
export function parseInput<T extends z.ZodType>(
  schema: T,
  input: unknown,
  what = "The request",
): z.output<T> {
  const parsed = schema.safeParse(loosenerOf(schema)(input), { error: describe });
  if (parsed.success) return parsed.data;

  const { issues } = parsed.error;
  const issue = deepest((issues.find(isLimit) ?? issues[0]) as Issue);
  const detail = `${place(issue.path) || what} ${issue.message}`.replace(/(?<![.?])$/, ".");
  return fail(isLimit(issue) ? "too_large" : "bad_request", detail);
}
