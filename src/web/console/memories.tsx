import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { STORES } from "../../core/metabolism/memory.ts";
import type { SpaceMemory } from "../../core/space/memory.ts";
import type { IngestReply } from "../../core/space/requests.ts";
import { counted } from "../../core/text/counted.ts";
import { TYPING_PAUSE_MS, useAction } from "../answer.ts";
import { hrefOf } from "../route.ts";
import { Answers, Dialog, Done } from "../ui/dialog.tsx";
import { Digest } from "../ui/digest.tsx";
import { Button, Form, Select, TextField } from "../ui/fields.tsx";
import { Confidence, StatusTag } from "../ui/memory.tsx";
import { curl, Snippet } from "../ui/snippet.tsx";
import { Empty, Problem, Tag } from "../ui/states.tsx";
import { optionsOf, plain } from "../words.ts";
import { Heading } from "./heading.tsx";
import { Listed, useList } from "./list.tsx";
import { useSession } from "./session.ts";
import { mayWrite, type Space } from "./space.ts";

const STATUS_FILTERS = {
  ACTIVE: "Active",
  SUPERSEDED: "Superseded",
  ARCHIVED: "Archived",
  all: "Any status",
};
const STORE_FILTERS = { all: "Both stores", profile: "Profile", notes: "Notes" };

function Remember({ space, onClose }: { space: Space; onClose: () => void }): VNode {
  const { client, refresh } = useSession();
  const basis = space.view?.basis ?? [];
  const [text, setText] = useState("");
  const [dimension, setDimension] = useState(basis[0]);
  const [reply, setReply] = useState<IngestReply>();
  const action = useAction();

  async function remember(): Promise<void> {
    // A space with a basis ignores text that names no dimension.
    const said = dimension ? { reports: [{ basis: dimension, text }] } : { new_information: text };
    setReply(await client.ingest({ space: space.name, ...said }));
    refresh();
  }

  return (
    <Dialog title="Remember something" onClose={onClose}>
      {reply ? (
        <>
          <Digest reply={reply} />
          <Done onClose={onClose} />
        </>
      ) : (
        <Form onSubmit={() => action.run(remember)}>
          <TextField
            required
            rows={3}
            label="What is new?"
            hint="It is read into short facts, and what they contradict is retired."
            value={text}
            onChange={setText}
          />
          {dimension && (
            <Select
              label="What it is about"
              options={optionsOf(basis)}
              value={dimension}
              onChange={setDimension}
            />
          )}
          <Problem error={action.error} />
          <Answers onCancel={onClose}>
            <Button look="primary">Remember</Button>
          </Answers>
        </Form>
      )}
    </Dialog>
  );
}

function Row({ space, memory }: { space: string; memory: SpaceMemory }): VNode {
  const { id, unit, status, store, type, sources, conflicts_with, confidence } = memory;
  return (
    <li>
      <a class="entry" href={hrefOf({ view: "memories", space, item: id })}>
        <code>{id}</code>
        <div class={plain(status)}>
          {memory.heading && <small>{memory.heading}</small>}
          <p class="unit">{unit}</p>
          <small>
            {[store, type, sources.length > 0 && `from ${sources.join(", ")}`]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </div>
        <div class="row">
          {conflicts_with.length > 0 && <Tag tone="warn">in conflict</Tag>}
          {status !== "ACTIVE" && <StatusTag status={status} />}
          <Confidence value={confidence} />
        </div>
      </a>
    </li>
  );
}

function NoMemories({ space, writer }: { space: string; writer: boolean }): VNode {
  const example = curl("ingest", { space, new_information: "I live in Porto." });
  return (
    <Empty title="No active memories">
      {writer ? (
        <>
          <p>
            Choose Remember to add one, or connect an agent: every new key comes with the line for
            its MCP client.
          </p>
          <Snippet title="Or, with your key in $KEY" text={example} />
        </>
      ) : (
        <p>They appear here once an agent writes to this space. Refresh to look again.</p>
      )}
    </Empty>
  );
}

/** It stays behind an open memory, `hidden`, so that going back finds the same search. */
export function Memories({ space, hidden }: { space: Space; hidden: boolean }): VNode | null {
  const { client, me } = useSession();
  const [words, setWords] = useState("");
  const [store, setStore] = useState<keyof typeof STORE_FILTERS>("all");
  const [status, setStatus] = useState<keyof typeof STATUS_FILTERS>("ACTIVE");
  const [remembering, setRemembering] = useState(false);

  const query = {
    space: space.name,
    q: words.trim() || undefined,
    store: store === "all" ? undefined : store,
    status,
  };
  const list = useList(
    query,
    async (paging) => {
      const { memories, cursor } = await client.listMemories({ ...query, ...paging });
      return { items: memories, cursor };
    },
    query.q ? TYPING_PAUSE_MS : 0,
  );
  if (hidden) return null;

  const writer = STORES.some((each) => mayWrite(me, space, each, "add"));
  const health = space.view?.health;
  const empty =
    query.q || query.store || status !== "ACTIVE" ? (
      <Empty title="No memory matches">
        <p>Try other words, or look in both stores at any status.</p>
      </Empty>
    ) : (
      <NoMemories space={space.name} writer={writer} />
    );

  return (
    <>
      <Heading
        title="Memories"
        about={
          health &&
          `${counted(health.total_nodes, "memory", "memories")} not archived, ${health.high_confidence_nodes} with high confidence.`
        }
      >
        {writer && (
          <Button look="primary" onClick={() => setRemembering(true)}>
            Remember
          </Button>
        )}
      </Heading>
      <div class="filters search">
        <TextField
          bare
          type="search"
          label="Search"
          placeholder="Ask a question, or type a few words"
          value={words}
          onChange={setWords}
        />
        <Select bare label="Store" options={STORE_FILTERS} value={store} onChange={setStore} />
        <Select bare label="Status" options={STATUS_FILTERS} value={status} onChange={setStatus} />
      </div>
      <Listed list={list} label="Memories" empty={empty}>
        {(memory) => <Row key={memory.id} space={space.name} memory={memory} />}
      </Listed>
      {remembering && <Remember space={space} onClose={() => setRemembering(false)} />}
    </>
  );
}
