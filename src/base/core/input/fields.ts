// Schemas describe clean input only. `parseInput` is what accepts the looser ways to send it.
import * as z from "zod";
import { grouped, LIMITS } from "../limits.ts";
import { longerThan } from "../text/fold.ts";
import { isObject } from "../text/json.ts";
import { NAME_TOO_LONG, nameProblem } from "./names.ts";

/** Marks an issue as a limit, which is answered with 413 instead of 400. */
const LIMIT = { limit: true };

export const name = z
  .string()
  .trim()
  .superRefine((value, context) => {
    const message = nameProblem(value);
    if (!message) return;
    context.addIssue({ code: "custom", message, params: message === NAME_TOO_LONG ? LIMIT : {} });
  })
  .meta({ minLength: 1, maxLength: LIMITS.name });

/** A name, or a prefix and `*`. It travels as one step of a path, where dots would be resolved. */
export const pattern = name
  .normalize()
  .refine((value) => !value.slice(0, -1).includes("*"), "may hold * only at its end")
  .refine((value) => value !== "." && value !== "..", "must not be . or ..");

/** The name of one node or space. */
export const objectName = pattern.refine(
  (value) => !value.endsWith("*"),
  "must not end in *, which stands for many names",
);

/** Free text of at most `limit` characters. */
export function text(limit: number): z.ZodString {
  return z
    .string()
    .refine((value) => !longerThan(value, limit), {
      message: `is past the limit of ${grouped(limit)} characters`,
      params: LIMIT,
    })
    .meta({ maxLength: limit });
}

/** An id that a caller chose. It is compared as it was sent. */
export const id = z
  .union([text(LIMITS.name).min(1), z.int().transform(String)], { error: "must be text" })
  .refine((value) => value.isWellFormed(), "must not hold broken Unicode");

/** A list of at most `limit` entries; `unit` is what a refusal calls them. */
export function list<T extends z.ZodType>(entry: T, limit: number, unit: string): z.ZodArray<T> {
  return z
    .array(entry)
    .refine((value) => value.length <= limit, {
      message: `is past the limit of ${grouped(limit)} ${unit}`,
      params: LIMIT,
    })
    .meta({ maxItems: limit });
}

/** A zone can carry a time out of the years 0000 to 9999, where a year has a sign and six digits. */
const ISO_TIME =
  /^((?:\d{4}|[+-]\d{6})-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** Timestamps are compared as text, and a later one would start with `+` and sort first. */
const LATEST = Date.parse("9999-12-31T23:59:59.999Z");

/** In a query, the `+` of a zone arrives as a space unless it was escaped. */
const withPlus = (value: string): string =>
  value.replace(/(?<=T[\d:.]{5,20}) (?=\d\d:?\d\d$)/i, "+");

/** An ISO 8601 date or time as a UTC timestamp. One without a zone is in UTC. */
export function toTimestamp(value: string): string | undefined {
  const [, day, time = "00:00", zone = "Z"] = ISO_TIME.exec(withPlus(value.trim())) ?? [];
  const instant = new Date(`${day}T${time}${zone.toUpperCase()}`);
  if (Number.isNaN(instant.getTime())) return undefined;
  // `Date` would roll 30 February over into March.
  if (!new Date(`${day}`).toJSON()?.startsWith(`${day}`)) return undefined;
  return new Date(Math.min(instant.getTime(), LATEST)).toISOString();
}

export const timestamp = z
  .string()
  .refine((value) => toTimestamp(value) !== undefined, {
    message: "must be an ISO 8601 date or time, such as 2026-04-16 or 2026-04-16T12:00:00Z",
  })
  .overwrite((value) => toTimestamp(value) ?? value);

/** A map from users' names to whole numbers. `z.record` would drop the name `__proto__`. */
export const numbersByName = z
  .custom<Record<string, number>>(
    (value) => isObject(value) && Object.values(value).every(Number.isSafeInteger),
    "must be a map from names to whole numbers",
  )
  .meta({ type: "object", additionalProperties: { type: "integer" } });
