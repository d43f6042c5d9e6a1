import { LIMITS } from "../limits.ts";
import { fold, longerThan } from "../text/fold.ts";

/** Control characters, and halves of surrogate pairs, which SQLite and URLs cannot carry. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

export const NAME_TOO_LONG = `is past the limit of ${LIMITS.name} characters`;

/** Why a trimmed text cannot name a tenant, node, space, dimension or source, if it cannot. */
export function nameProblem(name: string): string | undefined {
  if (name === "") return "must not be empty";
  if (longerThan(name, LIMITS.name) || longerThan(fold(name), LIMITS.name)) return NAME_TOO_LONG;
  if (UNPRINTABLE.test(name)) return "must not hold control characters or broken Unicode";
  return undefined;
}

/** Tenants, nodes and spaces are told apart by case, but not by Unicode form or spaces around. */
const exact = (name: string): string => name.trim().normalize();

export function sameName(one: string, other: string): boolean {
  return one === other || exact(one) === exact(other);
}

/** Whether a name is one of the patterns, each a name or a prefix and `*`. No list means all. */
export function matchesAny(patterns: readonly string[] | undefined, name: string): boolean {
  if (!patterns) return true;
  const wanted = exact(name);
  return patterns
    .map(exact)
    .some((each) => (each.endsWith("*") ? wanted.startsWith(each.slice(0, -1)) : wanted === each));
}
