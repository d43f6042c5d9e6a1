import { toTimestamp } from "../../../base/core/input/fields.ts";
import type { Findings } from "./findings.ts";

/** As seconds this is the year 5138, and as milliseconds 1973. */
const MILLISECONDS_FROM = 1e11;

/** An ISO 8601 date or time, or a Unix time in seconds or milliseconds, as a UTC timestamp. */
function timestampOf(value: unknown): string | undefined {
  if (typeof value === "string" && value.length > 64) return undefined;
  const time = typeof value === "string" && /^\d{9,}(?:\.\d+)?$/.test(value) ? +value : value;
  if (typeof time === "string") return toTimestamp(time);
  if (typeof time !== "number" || time < 1e8 || time >= 1000 * MILLISECONDS_FROM) return undefined;
  return new Date(time < MILLISECONDS_FROM ? time * 1000 : time).toISOString();
}

const DATE_FIELD =
  /^(?:last|(?:last[_-]?)?(?:created|updated|modified|observed|date|timestamp)(?:[_-]?at)?)$/i;

/** The date in a field, with a notice if it is there but cannot be read without guessing. */
export function dateIn(value: unknown, found: Findings): string | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  const date = timestampOf(value);
  if (!date) found.notice("Dates that are neither ISO 8601 nor Unix times were left out.");
  return date;
}

/** The latest date among some fields, since a memory is dated by when it was last seen true. */
export function latestDate(fields: object, found: Findings): string | undefined {
  let latest: string | undefined;
  for (const [key, value] of Object.entries(fields)) {
    const date = DATE_FIELD.test(key) ? dateIn(value, found) : undefined;
    if (date && (!latest || date > latest)) latest = date;
  }
  return latest;
}

const COMMENT_FIELD = /\b(\w+) ?[=:] ?(\d[\w:.+/-]*(?: \d\d:[\w:.+-]+)?)/g;

/** Parts a text from a trailing `<!-- created=…, last=… -->`. Any other comment stays in it. */
export function splitDateComment(text: string, found: Findings): { text: string; date?: string } {
  const start = text.endsWith("-->") ? text.lastIndexOf("<!--") : -1;
  if (start < 0 || text.length - start > 500) return { text };
  const comment = text.slice(start + "<!--".length, -"-->".length);
  const fields = [...comment.matchAll(COMMENT_FIELD)].map(([, key, value]) => [key, value]);
  const date = timestampOf(comment) ?? latestDate(Object.fromEntries(fields), found);
  return date ? { text: text.slice(0, start).trimEnd(), date } : { text };
}

/** The date that a line of a diary or its heading starts with. */
export function leadingDate(text: string): string | undefined {
  return timestampOf(
    /^[[(*_]{0,3}(\d{4}-\d\d-\d\d)[\])*_]{0,3}(?:$|:| [-–—(]|(?<=\]) )/.exec(text)?.[1],
  );
}
