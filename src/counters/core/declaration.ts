// What a declaration makes of the rules that were there before it: its template's, and the node's own.
import { fail } from "../../base/core/errors.ts";
import { excerpt, fold, quoted } from "../../base/core/text/fold.ts";
import {
  type Definition,
  defaultThreshold,
  define,
  demandOf,
  type Rule,
  type Rules,
  spellings,
  THE_REST,
} from "./definition.ts";
import { RULE_NAMES } from "./rules.ts";

/** The stated rule, with the template's for each dimension of the basis that it leaves out. */
function layered(stated: Rule, under: Rule, basis: Map<string, string>): Rule {
  if (under === undefined || typeof stated === "number" || stated?.[THE_REST] !== undefined) {
    return stated;
  }
  if (typeof under === "number") return stated ? { [THE_REST]: under, ...stated } : under;
  const kept = Object.entries(under).flatMap(([name, demand]) => {
    const dimension = name === THE_REST ? name : basis.get(fold(name));
    return dimension === undefined ? [] : [[dimension, demand] as const];
  });
  return kept.length > 0 ? { ...Object.fromEntries(kept), ...stated } : stated;
}

/** A node under a template has the template's rules, but for those that are stated. */
export function defineUnder(
  template: Definition | undefined,
  node: string,
  rules: Rules,
): Definition {
  const stated = define(node, rules);
  if (!template) return stated;
  const basis = spellings(stated.basis);
  const isOneEach = template.threshold === template.basis.length;
  const threshold = rules.threshold ?? (isOneEach ? basis.size : template.threshold);
  const both = RULE_NAMES.map((name) => [name, layered(stated[name], template[name], basis)]);
  return define(node, { basis: stated.basis, threshold, ...Object.fromEntries(both) });
}

/** Refuses a definition that drops a rule, or falls back on the template's. To state another value for one is not to drop it. */
export function refuseDroppedRules(own: Definition, next: Definition, stated: Rules): void {
  const [basis, given] = [spellings(next.basis), define(next.node, stated)];
  const dropped: (keyof Rules)[] = RULE_NAMES.filter((name) =>
    own.basis.some((dimension) => {
      const kept = basis.get(fold(dimension));
      const demand = demandOf(own[name], dimension);
      if (kept === undefined || demand === undefined) return false;
      return demandOf(given[name], kept) === undefined && demandOf(next[name], kept) !== demand;
    }),
  );
  const isChosen = own.threshold !== defaultThreshold(own);
  const isKept = next.threshold === own.threshold || (!isChosen && next.threshold > 0);
  if (stated.threshold === undefined && !isKept) dropped.unshift("threshold");
  if (dropped.length === 0) return;
  const rules = dropped.map((name) => `${name} ${excerpt(JSON.stringify(own[name]), 200)}`);
  fail(
    "definition_mismatch",
    `This would remove rules of ${quoted(own.node)}: ${rules.join(", ")}. State them again to keep them.`,
  );
}
