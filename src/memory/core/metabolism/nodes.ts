// The `{"nodes": […]}` form in which callers keep a graph between stateless calls.
import * as z from "zod";
import { list } from "../../../base/core/input/fields.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { Memory, memoryId, unit } from "./memory.ts";

const node = Memory.partial()
  .extend({ id: z.union([memoryId, z.int()], "must be text or a whole number").optional(), unit })
  .loose();
export type Node = z.output<typeof node>;

export const NodeList = z.looseObject({ nodes: list(node, LIMITS.memories, "memories") });
