import type { VNode } from "preact";
import { LIMITS } from "../../base/core/limits.ts";
import { nodesCsv } from "../../counters/core/csv.ts";
import { type NodeSummary, netTotals } from "../../counters/core/decision.ts";
import { isCounter } from "../../counters/core/definition.ts";
import { here, hrefOf } from "../route.ts";
import { Empty, Tag } from "../ui/states.tsx";
import { figure } from "../words.ts";
import { Download } from "./download.tsx";
import { Heading } from "./heading.tsx";
import { Listed, nameSearch, type Pager, readPages, useList } from "./list.tsx";
import { RulesForm } from "./rules-form.tsx";
import { rulesNodes, useSession } from "./session.ts";
import { Opens } from "./task.tsx";

/** A template has no decision, and that of a damaged node cannot be read. */
interface Entry {
  name: string;
  summary?: NodeSummary;
}

const KINDS = { "": "Everything", gate: "Gates", counter: "Counters", template: "Templates" };

function kindOf({ name, summary }: Entry): string {
  if (!summary) return name.endsWith("*") ? "template" : "damaged";
  return isCounter(summary) && (summary.remaining || !summary.decides) ? "counter" : "gate";
}

function Summary({ summary }: { summary: NodeSummary }): VNode {
  const { decision, decides, remaining = {}, catching_up, sealed } = summary;
  const rooms = Object.entries(remaining).sort(([, a], [, b]) => a - b);
  const [dimension, room] = rooms[0] ?? [];
  // A counter's dimensions have their own units, so their sum means nothing.
  const totals = netTotals(summary.pn_counter).map(([name, net]) => `${name} ${figure(net)}`);
  return (
    <span class="row">
      {(room !== undefined || (isCounter(summary) && !decides)) && (
        <small>
          {totals.slice(0, 3).join(" · ")}
          {totals.length > 3 && " …"}
        </small>
      )}
      {room !== undefined && (
        <Tag tone={room > 0 ? "plain" : "bad"}>
          {figure(room)} left
          {totals.length > 1 && ` on ${dimension}`}
        </Tag>
      )}
      {catching_up && <Tag>catching up</Tag>}
      {sealed && <Tag tone="accent">sealed</Tag>}
      {(decides || !isCounter(summary)) && (
        <Tag tone={decision === "ship" ? "good" : "warn"}>{decision}</Tag>
      )}
    </span>
  );
}

export function Nodes(): VNode {
  const { client, me } = useSession();
  const { prefix, kind, filters } = nameSearch(KINDS);
  const page: Pager<Entry> = async (paging) => {
    const { nodes, templates, damaged, cursor } = await client.listNodes({ prefix, ...paging });
    const items = [
      ...nodes.map((summary) => ({ name: summary.node, summary })),
      ...[...templates, ...(damaged ?? [])].map((name) => ({ name })),
    ];
    return {
      items: items.filter((entry) => !kind || [kind, "damaged"].includes(kindOf(entry))),
      cursor,
    };
  };
  const list = useList([prefix, kind], page);

  async function csv(): Promise<string[]> {
    const { items } = await readPages((at) => page({ ...at, limit: LIMITS.page }), Infinity);
    const nodes = items.filter(({ name }) => !name.endsWith("*"));
    const short = nodes.find(({ summary }) => !summary || summary.catching_up);
    if (short)
      throw new Error(`${short.name} is damaged or catching up, so the totals would be short.`);
    return [nodesCsv(nodes.flatMap(({ summary }) => summary ?? []))];
  }

  const owner = rulesNodes(me) && me.nodes?.length !== 0;
  const empty =
    prefix || kind ? (
      <Empty title="No node matches">Type the start of its name, or show everything.</Empty>
    ) : (
      <Empty title="No nodes yet">
        {owner
          ? "Declare one for a task, such as a release, and have your agents or CI report to it."
          : "Ask the owner to declare one that this key may use."}
      </Empty>
    );

  return (
    <>
      <Heading
        title="Nodes"
        about="A gate gathers evidence until a task may ship. A counter counts usage: open one to bill a period."
      >
        <Download file={`${prefix ?? ""}nodes.csv`} read={csv}>
          All-time CSV
        </Download>
        {owner && (
          <Opens look="primary" task={<RulesForm />}>
            Declare a node
          </Opens>
        )}
      </Heading>
      {filters}
      <Listed list={list} label="Nodes" empty={empty}>
        {({ name, summary }) => (
          <li key={name}>
            <a class="spread" href={hrefOf({ ...here(), view: "nodes", item: name })}>
              <span class="row">
                <b>{name}</b> <small>{kindOf({ name, summary })}</small>
              </span>
              {summary && <Summary summary={summary} />}
            </a>
          </li>
        )}
      </Listed>
    </>
  );
}
