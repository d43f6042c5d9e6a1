// One memory: what it says, what it is tied to, and every version that it has had.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Memory } from "../../core/metabolism/memory.ts";
import type { HistoryEntry } from "../../core/space/log.ts";
import { useAction, useAnswer } from "../answer.ts";
import { go, hrefOf } from "../route.ts";
import { Answers, Confirm, Dialog } from "../ui/dialog.tsx";
import { Button, Form, TextField } from "../ui/fields.tsx";
import { MemoryCard, StatusTag } from "../ui/memory.tsx";
import { Answered, Problem } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { KINDS, plain } from "../words.ts";
import { Heading } from "./heading.tsx";
import { ownsSpaces, useSession } from "./session.ts";
import { mayWrite, type Space } from "./space.ts";

function Correct({
  space,
  memory,
  onClose,
}: {
  space: string;
  memory: Memory;
  onClose: () => void;
}): VNode {
  const { client, refresh } = useSession();
  const [unit, setUnit] = useState(memory.unit);
  const action = useAction();

  async function correct(): Promise<void> {
    await client.correctMemory({ space, id: memory.id, unit, if_version: memory.version });
    refresh();
    onClose();
  }

  return (
    <Dialog title={`Correct ${memory.id}`} onClose={onClose}>
      <Form onSubmit={() => action.run(correct)}>
        <TextField
          required
          rows={3}
          label="What is true now?"
          hint="The old text stays in its history."
          value={unit}
          onChange={setUnit}
        />
        <Problem error={action.error} />
        <Answers onCancel={onClose}>
          <Button look="primary">Save</Button>
        </Answers>
      </Form>
    </Dialog>
  );
}

function Actions({ space, memory }: { space: Space; memory: Memory }): VNode {
  const { client, me, refresh } = useSession();
  const [correcting, setCorrecting] = useState(false);
  const { id, store, status } = memory;
  const target = { space: space.name, id };

  async function erase(): Promise<void> {
    await client.deleteMemory({ ...target, erase: true });
    await go({ view: "memories", space: space.name });
    refresh();
  }

  return (
    <div class="row">
      {status === "ACTIVE" && mayWrite(me, space, store, "correct") && (
        <Button onClick={() => setCorrecting(true)}>Correct</Button>
      )}
      {status !== "ARCHIVED" && mayWrite(me, space, store, "delete") && (
        <Confirm
          undoable
          verb="Archive"
          object={id}
          consequence="Agents stop recalling it, and what was derived from it. The owner can undo this under Changes."
          onConfirm={() => client.deleteMemory(target).then(refresh)}
        />
      )}
      {ownsSpaces(me) && (
        <Confirm
          verb="Erase"
          object={id}
          consequence="Its text is removed everywhere: history, log, search and derived facts. No undo brings it back."
          onConfirm={erase}
        />
      )}
      {correcting && (
        <Correct space={space.name} memory={memory} onClose={() => setCorrecting(false)} />
      )}
    </div>
  );
}

function Ties({ space, memory }: { space: string; memory: Memory }): VNode {
  const { derived_from, conflicts_with, links, replaced_by } = memory;
  const ties = {
    "Replaced by": replaced_by ? [replaced_by] : [],
    "Follows from": derived_from,
    "In conflict with": conflicts_with,
    "Came after": links.filter((id) => !derived_from.includes(id) && !conflicts_with.includes(id)),
  };
  return (
    <dl class="facts">
      {Object.entries(ties)
        .filter(([, ids]) => ids.length > 0)
        .map(([tie, ids]) => (
          <div key={tie}>
            <dt>{tie}</dt>
            <dd class="row">
              {ids.map((item) => (
                <a key={item} href={hrefOf({ view: "memories", space, item })}>
                  {item}
                </a>
              ))}
            </dd>
          </div>
        ))}
      <div>
        <dt>Stated by</dt>
        <dd>{memory.sources.join(", ") || "unknown"}</dd>
      </div>
      {memory.observed_at && (
        <div>
          <dt>Last seen true</dt>
          <dd>
            <Time at={memory.observed_at} />
          </dd>
        </div>
      )}
    </dl>
  );
}

function Version({ entry }: { entry: HistoryEntry }): VNode {
  const { unit, status, kind, source, origin, at, change } = entry;
  return (
    <li class={plain(status)}>
      <div class="row">
        <StatusTag status={status} />
        <small>
          <Time at={at} /> · <code>{change}</code> · {source} {KINDS[kind]}
          {origin && ` · ${origin}`}
        </small>
      </div>
      <p class="unit">{unit}</p>
      {status !== "ACTIVE" && <small>{entry.archived_reason ?? entry.note}</small>}
    </li>
  );
}

export function MemoryDetail({ space, id }: { space: Space; id: string }): VNode {
  const { client, revision } = useSession();
  const answer = useAnswer(revision, () => client.getMemory({ space: space.name, id }));
  return (
    <>
      <Heading
        title={`Memory ${id}`}
        back={{ label: "Memories", route: { view: "memories", space: space.name } }}
      />
      <Answered answer={answer}>
        {(memory) => (
          <>
            <MemoryCard memory={memory} />
            <div class="spread">
              <Ties space={space.name} memory={memory} />
              <Actions space={space} memory={memory} />
            </div>
            <h2>History</h2>
            <ol class="timeline" aria-label="History">
              {memory.history.toReversed().map((entry) => (
                <Version key={entry.change} entry={entry} />
              ))}
            </ol>
          </>
        )}
      </Answered>
    </>
  );
}
