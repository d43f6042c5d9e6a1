import { LIMITS } from "../../base/core/limits.ts";
import { nodesCsv } from "../../counters/core/csv.ts";
import type { NodeSummary } from "../../counters/core/decision.ts";
import { isCounter } from "../../counters/core/definition.ts";
import { connect } from "../connect.ts";
import type { Common } from "../options.ts";
import { print, show, table, warn } from "../terminal.ts";

export async function list(options: Common & { prefix?: string; csv?: boolean }): Promise<void> {
  const [nodes, templates, damaged]: [NodeSummary[], string[], string[]] = [[], [], []];
  const query = { prefix: options.prefix, limit: LIMITS.page };
  for await (const page of (await connect(options)).pages("listNodes", query)) {
    nodes.push(...page.nodes);
    templates.push(...page.templates);
    damaged.push(...(page.damaged ?? []));
  }
  if (options.csv) {
    print(nodesCsv(nodes));
    for (const { node } of nodes.filter((each) => each.catching_up)) {
      warn(`${node} is in the middle of a sync, so its totals may be short.`);
      process.exitCode = 1;
    }
  } else {
    const rows = nodes.map((each) => [
      each.node,
      ...(isCounter(each)
        ? ["counter", `${each.score}`]
        : [each.decision, `${each.score} of ${each.threshold}`]),
      [each.sealed && "sealed", each.catching_up && "catching up"].filter(Boolean).join(", "),
    ]);
    show({ nodes, templates, ...(damaged.length > 0 && { damaged }) }, options.json, () =>
      table(
        [...rows, ...templates.map((template) => [template, "template"])],
        options.prefix
          ? "No node's name starts with that."
          : "No nodes yet. `memory-fusion node declare` makes one.",
      ),
    );
  }
  for (const node of damaged) warn(`${node} is left out, because its stored data is damaged.`);
  if (damaged.length > 0) process.exitCode = 2;
}
