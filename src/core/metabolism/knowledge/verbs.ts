import { ASPECTS, BEGINNINGS, ENDINGS, FINAL_EVENTS, SHIFTS } from "./events.ts";
import { SUPPOSING } from "./function-words.ts";
import {
  ATTRIBUTE_OF,
  MANY_VALUED,
  NEGATIVES,
  ROLE_OF,
  SCHEDULING,
  SINGLE_VALUED,
  TASTES,
} from "./relations.ts";
import { wordSet } from "./table.ts";

const TABLES = [
  SINGLE_VALUED,
  MANY_VALUED,
  TASTES,
  NEGATIVES,
  SCHEDULING,
  ATTRIBUTE_OF,
  ROLE_OF,
  ASPECTS,
  SHIFTS,
  ENDINGS,
  BEGINNINGS,
  FINAL_EVENTS,
  SUPPOSING,
];

/** Whether the tables know a verb, which makes it likelier to be one where it could be a noun. */
export function isKnownVerb(verb: string): boolean {
  return TABLES.some((table) => table.has(verb));
}

/** The dictionary takes these for nouns, but after "and" and before a value they are verbs. */
export const USUALLY_VERBS = wordSet("live work need like use cost report study");
