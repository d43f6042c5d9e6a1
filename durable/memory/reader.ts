import { english } from "../../src/memory/core/english/reader.ts";
import type { LazyReader } from "../../src/memory/core/metabolism/reader.ts";

/** The reader that every space uses. Nothing else in storage knows which language it reads. */
export const READER: LazyReader = english;
