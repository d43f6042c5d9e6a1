import * as z from "zod";
import { hasCode } from "../errors.ts";
import { fold } from "../text/fold.ts";
import { isObject, parseJson } from "../text/json.ts";
import { numbersByName } from "./fields.ts";

/** The value that a string holds as JSON, or else the value as it came. */
export function unquote(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const word = value.length < 16 ? fold(value) : value;
  try {
    return parseJson(word === "true" || word === "false" ? word : value, "JSON inside a string");
  } catch (error) {
    if (hasCode(error, "bad_request")) return value;
    throw error;
  }
}

type Loosener = (value: unknown) => unknown;

const asItIs: Loosener = (value) => value;

function forObject({ shape }: z.ZodObject): Loosener {
  const fields = Object.entries<z.ZodType>(shape).map(([key, field]) => ({
    key,
    loosen: loosenerOf(field),
    takesNull: field.safeParse(null).success,
  }));
  return (value) => {
    const sent = unquote(value);
    if (!isObject(sent)) return sent;
    const loose = { ...sent };
    for (const { key, loosen, takesNull } of fields) {
      const inner = sent[key];
      if (inner === null && !takesNull) delete loose[key];
      else if (inner !== undefined) loose[key] = loosen(inner);
    }
    return loose;
  };
}

/**
 * A list is cut after the first entry that is past the limit or not valid. That entry is enough to
 * be refused for, and zod would make an issue for each of a million more.
 */
function forList(schema: z.ZodArray): Loosener {
  const { element } = schema;
  const loosen = loosenerOf(element);
  const most = Number(schema.meta()?.maxItems ?? Number.POSITIVE_INFINITY) + 1;
  return (value) => {
    const sent = unquote(value);
    if (!Array.isArray(sent)) return sent;
    const entries = sent.slice(0, most);
    if (element instanceof z.ZodUnknown) return entries;
    for (const [index, entry] of entries.entries()) {
      entries[index] = loosen(entry);
      if (!z.validate(element, entries[index])) return entries.slice(0, index + 1);
    }
    return entries;
  };
}

function forUnion(schema: z.ZodUnion): Loosener {
  return (value) => {
    if (z.safeParse(schema, value).success) return value;
    for (const option of schema.options) {
      const loose = loosenerOf(option)(value);
      if (z.safeParse(option, loose).success) return loose;
    }
    return unquote(value);
  };
}

function forNumbers(value: unknown): unknown {
  const sent = unquote(value);
  if (!isObject(sent)) return sent;
  return Object.fromEntries(Object.entries(sent).map(([key, each]) => [key, unquote(each)]));
}

function loosenerFor(schema: z.core.$ZodType): Loosener {
  if (
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodDefault ||
    schema instanceof z.ZodPrefault ||
    schema instanceof z.ZodNullable
  ) {
    return loosenerOf(schema.def.innerType);
  }
  if (schema instanceof z.ZodPipe) return loosenerOf(schema.def.in);
  if (schema instanceof z.ZodString || schema instanceof z.ZodUnknown) return asItIs;
  if (schema instanceof z.ZodEnum) {
    const words = new Map(schema.options.map((word) => [fold(String(word)), word]));
    return (value) => (typeof value === "string" ? (words.get(fold(value)) ?? value) : value);
  }
  if (schema instanceof z.ZodUnion) return forUnion(schema);
  if (schema instanceof z.ZodObject) return forObject(schema);
  if (schema instanceof z.ZodArray) return forList(schema);
  return schema === numbersByName ? forNumbers : unquote;
}

const made = new WeakMap<z.core.$ZodType, Loosener>();

/**
 * Rewrites input as people and models send it into what the schema describes: JSON inside a
 * string, `null` for absent, and fixed words in any case. Text fields are left alone.
 */
export function loosenerOf(schema: z.core.$ZodType): Loosener {
  const loosen = made.get(schema) ?? loosenerFor(schema);
  made.set(schema, loosen);
  return loosen;
}
