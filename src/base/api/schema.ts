import * as z from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A schema as JSON Schema 2020-12: what is sent (`input`) or what comes back (`output`). */
export function jsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ jsonSchema: node }) {
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      // A later release may add fields to any reply.
      if (io === "output" && node.additionalProperties === false) delete node.additionalProperties;
    },
  });
  return described;
}

/** An object's schema without some of its fields. */
export function without(schema: JsonSchema, fields: readonly string[]): JsonSchema {
  const kept = Object.entries(schema.properties ?? {}).filter(([name]) => !fields.includes(name));
  const required = schema.required?.filter((name) => !fields.includes(name));
  return {
    ...schema,
    properties: Object.fromEntries(kept),
    required: required?.length ? required : undefined,
  };
}
