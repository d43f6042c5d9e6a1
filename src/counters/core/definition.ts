import * as z from "zod";
import { fail } from "../../base/core/errors.ts";
import * as field from "../../base/core/input/fields.ts";
import { LIMITS, tooLarge } from "../../base/core/limits.ts";
import { fold, quoted } from "../../base/core/text/fold.ts";
import { RULE_NAMES, RULES, type RuleName } from "./rules.ts";

const rule = z.union([z.int(), field.numbersByName], {
  error: "must be a whole number, or a map from dimension to whole number",
});

/** What a node asks for before it ships, as a caller states it. */
export const Rules = z.strictObject({
  basis: field
    .list(field.name, LIMITS.dimensions, "dimensions")
    .min(1)
    .describe("The dimensions of the task. Reports on any other are ignored."),
  threshold: z
    .int()
    .optional()
    .describe(
      "The score to reach; 0 makes a counter. Default: the size of the basis, or 0 with a quota.",
    ),
  ...(Object.fromEntries(
    RULE_NAMES.map((name) => [name, rule.optional().describe(`${RULES[name].meaning}.`)]),
  ) as Record<RuleName, z.ZodOptional<typeof rule>>),
});
export type Rules = z.output<typeof Rules>;

export const Definition = z.object({ node: z.string(), ...Rules.shape, threshold: z.int() });
export type Definition = z.output<typeof Definition>;

export type Rule = Rules[RuleName];

/** In a rule's map, the dimensions that it does not name. */
export const THE_REST = "*";

/** A counter measures something. Any other node is a gate, which decides whether a task is done. */
export function isCounter({ threshold }: Pick<Definition, "threshold">): boolean {
  return threshold <= 0;
}

/** Each dimension's declared spelling by its folded form. The first spelling wins. */
export function spellings(basis: readonly string[]): Map<string, string> {
  const declared = new Map<string, string>();
  for (const dimension of basis) {
    if (!declared.has(fold(dimension))) declared.set(fold(dimension), dimension);
  }
  return declared;
}

/** What a rule asks of a dimension, given in its declared spelling. */
export function demandOf(rule: Rule, dimension: string): number | undefined {
  if (typeof rule !== "object") return rule;
  return Object.hasOwn(rule, dimension) ? rule[dimension] : rule[THE_REST];
}

function respell(name: string, rule: Record<string, number>, basis: Map<string, string>): Rule {
  const demands = new Map<string, number>();
  for (const [given, demand] of Object.entries(rule)) {
    const dimension = given.trim() === THE_REST ? THE_REST : basis.get(fold(given));
    if (dimension === undefined) {
      fail("bad_request", `${name} names ${quoted(given)}, which is not in the basis.`);
    }
    if (demands.has(dimension)) fail("bad_request", `${name} names ${quoted(given)} twice.`);
    demands.set(dimension, demand);
  }
  return Object.fromEntries(demands);
}

export function defaultThreshold({ basis, max_per_basis }: Rules): number {
  return max_per_basis === undefined ? spellings(basis).size : 0;
}

export function define(node: string, rules: Rules): Definition {
  const basis = spellings(rules.basis);
  const threshold = rules.threshold ?? defaultThreshold(rules);
  const definition: Definition = { node, basis: [...basis.values()], threshold };
  for (const name of RULE_NAMES) {
    const given = rules[name];
    if (given === undefined) continue;
    definition[name] = typeof given === "number" ? given : respell(name, given, basis);
    const demands = typeof given === "number" ? [given] : Object.values(given);
    if (!RULES[name].mayBeNegative && demands.some((demand) => demand < 0))
      fail("bad_request", `${name} must not be negative.`);
  }
  // Five lists of the longest names can be more than the one row that holds them.
  const isLarge =
    basis.size > 500 && new Blob([JSON.stringify(definition)]).size > LIMITS.rulesBytes;
  return isLarge ? tooLarge("The rules", LIMITS.rulesBytes, "bytes") : definition;
}

/** The rules among the fields of a request or a definition. */
export function rulesIn<T extends Partial<Rules>>(fields: T): Pick<T, keyof Rules & keyof T> {
  const rules = Object.entries(fields).filter(([name]) => Object.hasOwn(Rules.shape, name));
  return Object.fromEntries(rules) as Pick<T, keyof Rules & keyof T>;
}

/** A rule as the demand on each dimension, so that `2` equals a map of twos. */
function spelledOut(rule: Rule, basis: readonly string[]): string {
  const given = Object.entries(typeof rule === "number" ? { [THE_REST]: rule } : (rule ?? {}));
  const demands = new Map(given.map(([dimension, demand]) => [fold(dimension), demand]));
  const rest = demands.get(THE_REST);
  demands.delete(THE_REST);
  for (const dimension of rest === undefined ? [] : basis.map(fold)) {
    if (!demands.has(dimension)) demands.set(dimension, rest as number);
  }
  return [...demands]
    .map((pair) => pair.join("\n"))
    .sort()
    .join("\n");
}

/** The first of the stated rules that the definition does not share, if any. */
export function firstDifference(own: Definition, stated: Partial<Rules>): keyof Rules | undefined {
  const { basis } = own;
  if (stated.basis && spelledOut(0, [...spellings(stated.basis).keys()]) !== spelledOut(0, basis)) {
    return "basis";
  }
  if (stated.threshold !== undefined && stated.threshold !== own.threshold) return "threshold";
  return RULE_NAMES.find(
    (name) =>
      stated[name] !== undefined &&
      spelledOut(stated[name], basis) !== spelledOut(own[name], basis),
  );
}

export function sameDefinition(a: Definition, b: Definition): boolean {
  return !firstDifference(a, b) && !firstDifference(b, a);
}

/** A report may restate the node's rules, but never set its own bar. */
export function refuseOtherRules(own: Definition, stated: Partial<Rules>): void {
  const rule = firstDifference(own, stated);
  if (!rule) return;
  fail(
    "definition_mismatch",
    `${rule} differs from that of node ${quoted(own.node)}. Leave it out, or have the owner change the node with PUT.`,
  );
}
