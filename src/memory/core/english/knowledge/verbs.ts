import { ASPECTS, BEGINNINGS, ENDINGS, FINAL_EVENTS, SHIFTS } from "./events.ts";
import { SUPPOSING } from "./function-words.ts";
import {
  ATTRIBUTE_OF,
  MANY_VALUED,
  NEGATIVES,
  ROLE_OF,
  SCHEDULING,
  SINGLE_VALUED,
  SUPPOSING_A_CLAUSE,
  TASTES,
} from "./relations.ts";
import { wordSet } from "./table.ts";

/** Everyday verbs that the dictionary would sooner take for nouns. */
const ALSO_NOUNS = wordSet(`
  strip skip fix leak jam cross cache parse filter sort index queue batch encrypt compress scan
  print mount route redirect load reject validate trigger emit render audit clean water feed walk
  shoot stream text ring display list rank score rate tutor farm brew fish hunt climb hike knit
  face overlook seat sleep heat cool measure total average yield rent lease book bill refund
  insure guard patrol staff edit film design sign stamp label pack post mail process`);

const TABLES = [
  ALSO_NOUNS,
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
  SUPPOSING_A_CLAUSE,
];

/** Whether the tables know a verb, which makes it likelier to be one where it could be a noun. */
export function isKnownVerb(verb: string): boolean {
  return TABLES.some((table) => table.has(verb));
}

/** The dictionary takes these for nouns, but after "and" and before a value they are verbs. */
export const USUALLY_VERBS = wordSet("live work need like use cost report study");
