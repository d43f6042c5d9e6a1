import { isObject } from "../../../base/core/text/json.ts";
import type { Store } from "../metabolism/memory.ts";
import { latestDate } from "./dates.ts";
import type { Fields, Findings } from "./findings.ts";

/** Forks leave out `type`, so a record is also known by its fields. */
function kindOf(record: Fields): "entity" | "relation" | "marker" | undefined {
  if (record.type === "entity" || ("name" in record && "observations" in record)) return "entity";
  if (record.type === "relation" || relationTypeOf(record) !== undefined) return "relation";
  if ("name" in record && "entityType" in record) return "entity";
  return typeof record.type === "string" && record.type.startsWith("_") ? "marker" : undefined;
}

const relationTypeOf = (record: Fields): unknown => record.relationType ?? record.relation_type;
const isWord = (value: unknown): value is string => typeof value === "string" && /\S/.test(value);

/** The reference server's suggested prompt calls the user `default_user`. */
function storeOf(subject: string): Store | undefined {
  return /^(?:default[_ -])?user$/i.test(subject) ? "profile" : undefined;
}

export function isMcpRecord(value: unknown): value is Fields {
  return isObject(value) && kindOf(value) !== undefined;
}

function readEntity(entity: Fields, where: string, found: Findings): void {
  const observations = [entity.observations ?? []].flat();
  if (!isWord(entity.name)) found.skip(where, "an entity without a name");
  else if (observations.length === 0) found.skip(where, "an entity without observations");
  else {
    const subject = entity.name.trim();
    const store = storeOf(subject);
    const entityDate = latestDate(entity, found);
    observations.forEach((observation: unknown, at) => {
      const place = `${where}${where.startsWith("line") ? ", " : "."}observations[${at}]`;
      // Forks that date each observation make it an object.
      const fields = isObject(observation) ? observation : { text: observation };
      const text = fields.content ?? fields.text ?? fields.observation;
      const observed_at = latestDate(fields, found) ?? entityDate;
      if (isWord(text)) found.add(place, `${subject}: ${text.trim()}`, { store, observed_at });
      else found.skip(place, "an observation without text");
    });
  }
}

/** Adds an edge of a graph as a sentence, such as "Orbit depends on Halo". */
export function readRelation(relation: Fields, where: string, found: Findings): void {
  const from = relation.from ?? relation.source;
  const verb = relationTypeOf(relation) ?? relation.relationship;
  const to = relation.to ?? relation.target ?? relation.destination;
  if (!isWord(from) || !isWord(verb) || !isWord(to)) {
    found.skip(where, "a relation that lacks one of its ends or its type");
    return;
  }
  const sentence = `${from.trim()} ${verb.replaceAll("_", " ").trim()} ${to.trim()}`;
  found.add(where, sentence, { store: storeOf(from), observed_at: latestDate(relation, found) });
}

export function readMcpRecord(record: unknown, where: string, found: Findings): void {
  if (!isMcpRecord(record)) found.skip(where, "neither an entity nor a relation");
  else if (kindOf(record) === "entity") readEntity(record, where, found);
  else if (kindOf(record) === "relation") readRelation(record, where, found);
  else if (Object.keys(record).some((key) => !["type", "source", "version"].includes(key))) {
    found.skip(where, "a marker line, not a memory");
  }
}
