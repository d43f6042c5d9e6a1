// What a declaration makes of the rules that were there before it: its template's, and the node's own.
import { fail } from "../../base/core/errors.ts";
import type { Site } from "../../base/core/site.ts";
import { excerpt, fold, quoted } from "../../base/core/text/fold.ts";
import {
  type Definition,
  defaultThreshold,
  define,
  demandOf,
  type LimitRule,
  type Rule,
  type Rules,
  rulesIn,
  SETTINGS,
  sameDefinition,
  spellings,
  THE_REST,
} from "./definition.ts";
import { type Charter, movedTo, withRules } from "./revision.ts";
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

const isFor = (one: LimitRule) => (other: LimitRule) =>
  one.per === other.per && fold(one.basis) === fold(other.basis);

/** A node under a template has the template's rules, but for those that are stated. */
export function defineUnder(
  template: Definition | undefined,
  node: string,
  rules: Rules,
): Definition {
  const stated = define(node, rules);
  if (!template) return stated;
  const basis = spellings(stated.basis);
  const inherited = (rules.limits?.length === 0 ? [] : (template.limits ?? [])).filter(
    (limit) => basis.has(fold(limit.basis)) && !stated.limits?.some(isFor(limit)),
  );
  const limits = [...inherited, ...(stated.limits ?? [])];
  const isOneEach = template.threshold === template.basis.length;
  const usual = isOneEach ? basis.size : template.threshold;
  const threshold = rules.threshold ?? (limits.length > 0 ? Math.min(usual, 0) : usual);
  const both = [
    ...RULE_NAMES.map((name) => [name, layered(stated[name], template[name], basis)]),
    ...SETTINGS.map((name) => [name, rules[name] ?? template[name]]),
  ];
  return define(node, { basis: stated.basis, threshold, limits, ...Object.fromEntries(both) });
}

/** The rules that a PATCH names. `null` removes one. */
export type Changes = { [Name in keyof Rules]?: Rules[Name] | null };

/** As in a JSON merge patch, a map by dimension is changed entry by entry, and a list is replaced. */
function patched(own: Definition, changes: Changes): Definition {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const replaced = given.filter(([name, value]) => value === null || name === "limits");
  const kept = { ...own, ...Object.fromEntries(replaced.map(([name]) => [name, undefined])) };
  const stated = Object.fromEntries(given.filter(([, value]) => value !== null));
  const next = defineUnder({ ...kept, threshold: own.threshold }, own.node, {
    basis: own.basis,
    ...stated,
  });
  return changes.threshold === null ? { ...next, threshold: defaultThreshold(next) } : next;
}

/** The middleware states its plan with every request, so the last that left a node's rules alone is kept, as JSON. */
const plansMet = new WeakMap<Definition, string>();

/** A plan is in charge of the limits on its dimensions, and leaves the node's other rules alone. */
function withPlan(own: Definition, plan: Rules): Definition {
  const json = JSON.stringify(plan);
  if (plansMet.get(own) === json) return own;
  const planned = spellings(plan.limits ? plan.basis : []);
  const others = (own.limits ?? []).filter(({ basis }) => !planned.has(fold(basis)));
  const limits = [...others, ...(plan.limits ?? [])];
  const next = patched(own, { ...plan, basis: [...own.basis, ...plan.basis], limits });
  if (!sameDefinition(own, next)) return next;
  plansMet.set(own, json);
  return own;
}

/** Refuses a definition that drops a rule, or falls back on the template's. To state another value for one is not to drop it. */
function refuseDroppedRules(own: Definition, next: Definition, stated: Partial<Rules>): void {
  const basis = spellings(next.basis);
  const given = define(next.node, { ...stated, basis: next.basis });
  const dropped: (keyof Rules)[] = RULE_NAMES.filter((name) =>
    own.basis.some((dimension) => {
      const kept = basis.get(fold(dimension));
      const demand = demandOf(own[name], dimension);
      if (kept === undefined || demand === undefined) return false;
      return demandOf(given[name], kept) === undefined && demandOf(next[name], kept) !== demand;
    }),
  );
  const isDropped = (limit: LimitRule): boolean =>
    basis.has(fold(limit.basis)) &&
    !given.limits?.some(isFor(limit)) &&
    next.limits?.find(isFor(limit))?.max !== limit.max;
  if (own.limits?.some(isDropped)) dropped.push("limits");
  for (const name of SETTINGS) {
    const isKept =
      own[name] === undefined || JSON.stringify(own[name]) === JSON.stringify(next[name]);
    if (stated[name] === undefined && !isKept) dropped.push(name);
  }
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

/** A change of rules: to a whole definition, by a PATCH, or to the plan that the middleware states. */
export type Amendment = ({ definition: Definition } | { changes: Changes } | { plan: Rules }) & {
  /** What was stated, if no other rule may be dropped. */
  keep?: Partial<Rules> | undefined;
  ifVersion?: number | undefined;
  /** This replica takes over as the home. */
  home?: boolean | undefined;
};

export function refuseOtherVersion(name: string, version: number, expected = version): void {
  if (expected === version) return;
  const has = `The rules of ${quoted(name)} have version ${version}, and if_version is ${expected}`;
  fail("version_conflict", `${has}. Read it again.`);
}

/** It gives `own` itself if nothing changes. */
export function amend(own: Charter, amendment: Amendment, site: Site, now: number): Charter {
  const { definition: before, revision } = own;
  refuseOtherVersion(before.node, revision.version, amendment.ifVersion);
  let definition = before;
  if ("definition" in amendment) definition = amendment.definition;
  else if ("plan" in amendment) definition = withPlan(before, amendment.plan);
  else if (Object.keys(rulesIn(amendment.changes as Rules)).length > 0)
    definition = patched(before, amendment.changes);
  if (amendment.keep) refuseDroppedRules(before, definition, amendment.keep);
  const next = withRules(own, definition);
  // The home too takes over, since it may not have heard of a move away from it.
  return amendment.home ? { ...next, revision: movedTo(next.revision, site, now) } : next;
}
