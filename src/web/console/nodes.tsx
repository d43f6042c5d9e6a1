import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Output } from "../../client/index.ts";
import { useAction } from "../answer.ts";
import { go, hrefOf, type Route } from "../route.ts";
import { Answers, Dialog } from "../ui/dialog.tsx";
import { Button, Form, TextField, useTyped } from "../ui/fields.tsx";
import { Meter } from "../ui/meter.tsx";
import { Empty, Problem, Tag } from "../ui/states.tsx";
import { figure, listed, numberIn } from "../words.ts";
import { Heading } from "./heading.tsx";
import { Listed, useList } from "./list.tsx";
import { roleAllows, useSession } from "./session.ts";

/** A node, or a template, which has no decision. */
interface Entry {
  name: string;
  summary?: Output<"listNodes">["nodes"][number];
}

function Declare({ route, onClose }: { route: Route; onClose: () => void }): VNode {
  const { client } = useSession();
  const [typed, bound] = useTyped({
    node: "",
    basis: "",
    threshold: "",
    least: "",
    sources: "",
  });
  const action = useAction();

  async function declare(): Promise<void> {
    const { node } = await client.declareNode({
      node: typed.node,
      basis: listed(typed.basis),
      threshold: numberIn(typed.threshold),
      min_per_basis: numberIn(typed.least),
      min_sources: numberIn(typed.sources),
    });
    await go({ ...route, view: "nodes", item: node });
  }

  return (
    <Dialog title="Declare a node" onClose={onClose}>
      <Form onSubmit={() => action.run(declare)}>
        <TextField
          required
          label="Name"
          placeholder="release-42"
          hint="End it in * for a template. A node of this name gets these rules, and keeps its evidence."
          {...bound("node")}
        />
        <TextField
          required
          label="Basis"
          placeholder="tests, review, security"
          hint="Its dimensions, with commas between them."
          {...bound("basis")}
        />
        <div class="pairs triple">
          <TextField
            type="number"
            label="Threshold"
            placeholder={String(listed(typed.basis).length || "")}
            {...bound("threshold")}
          />
          <TextField type="number" label="Least on each" placeholder="any" {...bound("least")} />
          <TextField
            type="number"
            label="Sources on each"
            placeholder="any"
            {...bound("sources")}
          />
        </div>
        <Problem error={action.error} />
        <Answers onCancel={onClose}>
          <Button look="primary">Declare</Button>
        </Answers>
      </Form>
    </Dialog>
  );
}

function Row({ route, entry: { name, summary } }: { route: Route; entry: Entry }): VNode {
  return (
    <li>
      <a class="spread" href={hrefOf({ ...route, view: "nodes", item: name })}>
        <b>{name}</b>
        {summary ? (
          <span class="row">
            <Meter
              label="Score"
              share={
                summary.score >= summary.threshold
                  ? 1
                  : Math.max(0, summary.score) / Math.max(1, summary.threshold)
              }
              text={`score ${figure(summary.score)} of ${figure(summary.threshold)}`}
            />
            {summary.catching_up && <Tag>catching up</Tag>}
            <Tag tone={summary.decision === "ship" ? "good" : "warn"}>{summary.decision}</Tag>
          </span>
        ) : (
          <Tag>template</Tag>
        )}
      </a>
    </li>
  );
}

export function Nodes({ route }: { route: Route }): VNode {
  const { client, me } = useSession();
  const [declaring, setDeclaring] = useState(false);
  const list = useList<Entry>("nodes", async (paging) => {
    const { nodes, templates, cursor } = await client.listNodes(paging);
    const items = [
      ...nodes.map((summary) => ({ name: summary.node, summary })),
      ...templates.map((name) => ({ name })),
    ];
    return { items, cursor };
  });
  const owner = roleAllows(me, "declareNode") && me.nodes?.length !== 0;
  const empty = (
    <Empty title="No nodes yet">
      <p>
        {owner
          ? "Declare one for a task, such as a release, and have your agents or CI report to it."
          : "Ask the owner to declare one that this key may use."}
      </p>
    </Empty>
  );

  return (
    <>
      <Heading title="Nodes" about="Each is a task that gathers evidence until it may ship.">
        {owner && (
          <Button look="primary" onClick={() => setDeclaring(true)}>
            Declare a node
          </Button>
        )}
      </Heading>
      <Listed list={list} label="Nodes" empty={empty}>
        {(entry) => <Row key={entry.name} route={route} entry={entry} />}
      </Listed>
      {declaring && <Declare route={route} onClose={() => setDeclaring(false)} />}
    </>
  );
}
