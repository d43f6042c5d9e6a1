import type * as z from "zod";

/** One kind of record that replicas exchange. */
export interface Kind<Item, Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** The fields that hold such records in a state, and in a backup. */
  fields: Shape;
  read(fields: z.output<z.ZodObject<Shape>>): Item[];
  write(record: Item, fields: z.output<z.ZodObject<Shape>>): void;
  /** Records with the same key are versions of one thing. */
  keyOf(record: Item): string;
  /** Commutative, associative and idempotent. It gives `held` itself if the other adds nothing. */
  join(held: Item, other: Item): Item;
}

/** Infers the types of a kind's fields. */
export const kindOf =
  <Item>() =>
  <Shape extends z.ZodRawShape>(kind: Kind<Item, Shape>): Kind<Item, Shape> =>
    kind;
