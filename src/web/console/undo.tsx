// An undo is always previewed by the service's own dry run, and then reported as it really went.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { UndoReply, UndoRequest } from "../../core/space/requests.ts";
import { useAction, useAnswer } from "../answer.ts";
import { Answers, Dialog, Done } from "../ui/dialog.tsx";
import { Button } from "../ui/fields.tsx";
import { Answered, Problem, Tag, type Tone } from "../ui/states.tsx";
import { figure } from "../words.ts";
import { useSession } from "./session.ts";

export type Undoing = Omit<UndoRequest, "dry_run">;

/** An undo may touch thousands of memories, and nobody reads that many in a dialog. */
const MOST_SHOWN = 100;

function described({ changes, source, origin, since }: Undoing): string {
  if (changes) return `change ${changes.join(", ")}`;
  const when = since && `since ${new Date(since).toLocaleString()}`;
  return ["every change", source && `by ${source}`, origin && `from ${origin}`, when]
    .filter(Boolean)
    .join(" ");
}

interface GroupProps {
  title: string;
  tone: Tone;
  memories: { id: string; reason?: string }[];
  units: UndoReply["units"];
}

function Group({ title, tone, memories, units }: GroupProps): VNode | null {
  if (memories.length === 0) return null;
  return (
    <section class={`effect ${tone}`} aria-label={title}>
      <h3>
        {title} <Tag tone={tone}>{figure(memories.length)}</Tag>
      </h3>
      <ul class="writes">
        {memories.slice(0, MOST_SHOWN).map(({ id, reason }) => (
          <li key={id}>
            <code>{id}</code>
            <span>
              {units[id]} <small>{reason}</small>
            </span>
          </li>
        ))}
      </ul>
      {memories.length > MOST_SHOWN && (
        <small>and {figure(memories.length - MOST_SHOWN)} more</small>
      )}
    </section>
  );
}

function Effects({ reply, done }: { reply: UndoReply; done: boolean }): VNode {
  const { archived, restored, skipped, units } = reply;
  const named = (ids: string[]): { id: string }[] => ids.map((id) => ({ id }));
  return (
    <>
      <Group
        title={done ? "Archived" : "Will be archived"}
        tone="bad"
        memories={named(archived)}
        units={units}
      />
      <Group
        title={done ? "Restored" : "Will be restored"}
        tone="good"
        memories={named(restored)}
        units={units}
      />
      <Group title="Left alone" tone="warn" memories={skipped} units={units} />
      {archived.length + restored.length === 0 && (
        <p>No memory {done ? "changed" : "would change"} its text or status.</p>
      )}
    </>
  );
}

interface UndoProps {
  space: string;
  undoing: Undoing;
  onClose: () => void;
}

export function Undo({ space, undoing, onClose }: UndoProps): VNode {
  const { client, refresh } = useSession();
  const preview = useAnswer(undoing, () => client.undo({ space, ...undoing, dry_run: true }));
  const [result, setResult] = useState<UndoReply>();
  const action = useAction();

  async function undo(): Promise<void> {
    setResult(await client.undo({ space, ...undoing }));
    refresh();
  }

  return (
    <Dialog title={result ? "Undone" : "Preview the undo"} onClose={onClose}>
      {result ? (
        <>
          {result.change && <p>This is change {result.change}, and can itself be undone.</p>}
          <Effects reply={result} done />
          <Done onClose={onClose} />
        </>
      ) : (
        <>
          <p>This takes back {described(undoing)}. Nothing has changed yet.</p>
          <Answered answer={preview}>{(reply) => <Effects reply={reply} done={false} />}</Answered>
          <Problem error={action.error} />
          <Answers onCancel={onClose}>
            <Button look="primary" disabled={!preview.value} onClick={() => action.run(undo)}>
              Undo
            </Button>
          </Answers>
        </>
      )}
    </Dialog>
  );
}
