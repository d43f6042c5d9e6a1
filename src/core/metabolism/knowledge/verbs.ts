import { ASPECTS, BEGINNINGS, ENDINGS, FINAL_EVENTS, SHIFTS } from "./events.ts";
import {
  ATTRIBUTE_OF,
  MANY_VALUED,
  NEGATIVES,
  ROLE_OF,
  SCHEDULING,
  SINGLE_VALUED,
  TASTES,
} from "./relations.ts";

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
];

/** Whether the tables know a verb, which makes it likelier to be one where it could be a noun. */
export function isKnownVerb(verb: string): boolean {
  return TABLES.some((table) => table.has(verb));
}
