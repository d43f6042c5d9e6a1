import { outcomeOf } from "../../../src/base/core/errors.ts";
import { readMemoryFile } from "../../../src/memory/core/formats/read.ts";

export const unitsOf = (text, name?) => readMemoryFile(text, name).entries.map(({ unit }) => unit);
export const skippedIn = (text) =>
  readMemoryFile(text).skipped.map(({ where, reason }) => `${where}: ${reason}`);
export const refusalOf = (text) => outcomeOf(() => readMemoryFile(text));
export const jsonLines = (...records) => records.map((each) => JSON.stringify(each)).join("\n");
export const entity = (name, ...observations) => ({
  type: "entity",
  name,
  entityType: "thing",
  observations,
});
