import * as z from "zod";
import { MemoryFusionError } from "../errors.ts";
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
    if (error instanceof MemoryFusionError && error.code === "bad_request") return value;
    throw error;
  }
}

function loosenObject(schema: z.ZodObject, value: Record<string, unknown>): object {
  const entries = Object.entries(value).flatMap(([key, inner]) => {
    if (!Object.hasOwn(schema.shape, key)) return [[key, inner]];
    const field: z.ZodType = schema.shape[key];
    return inner === null && !field.safeParse(null).success ? [] : [[key, loosen(field, inner)]];
  });
  return Object.fromEntries(entries);
}

/**
 * Rewrites input as people and models send it into what the schema describes: JSON inside a
 * string, `null` for absent, and fixed words in any case. Text fields are left alone.
 */
export function loosen(schema: z.core.$ZodType, value: unknown): unknown {
  if (
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodDefault ||
    schema instanceof z.ZodPrefault ||
    schema instanceof z.ZodNullable
  ) {
    return loosen(schema.def.innerType, value);
  }
  if (schema instanceof z.ZodPipe) return loosen(schema.def.in, value);
  if (schema instanceof z.ZodString || schema instanceof z.ZodUnknown) return value;
  if (schema instanceof z.ZodEnum) {
    if (typeof value !== "string") return value;
    return schema.options.find((word) => fold(String(word)) === fold(value)) ?? value;
  }
  if (schema instanceof z.ZodUnion) {
    if (z.safeParse(schema, value).success) return value;
    for (const option of schema.options) {
      const loose = loosen(option, value);
      if (z.safeParse(option, loose).success) return loose;
    }
  }
  const held = unquote(value);
  if (schema instanceof z.ZodObject && isObject(held)) return loosenObject(schema, held);
  if (schema === numbersByName && isObject(held)) {
    return Object.fromEntries(Object.entries(held).map(([key, each]) => [key, unquote(each)]));
  }
  if (schema instanceof z.ZodArray && Array.isArray(held)) {
    // One entry past the limit is enough to be refused for, and spares checking millions.
    const entries = held.slice(0, Number(schema.meta()?.maxItems ?? held.length) + 1);
    return schema.element instanceof z.ZodUnknown
      ? entries
      : entries.map((entry) => loosen(schema.element, entry));
  }
  return held;
}
