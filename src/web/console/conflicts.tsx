import type { VNode } from "preact";
import type { Memory } from "../../core/metabolism/memory.ts";
import type { Conflict, Keep } from "../../core/space/requests.ts";
import { useAction } from "../answer.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Button } from "../ui/fields.tsx";
import { MemoryCard } from "../ui/memory.tsx";
import { Empty, Problem } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { Heading } from "./heading.tsx";
import { Listed, useList } from "./list.tsx";
import { useSession } from "./session.ts";
import { mayWrite, type Space } from "./space.ts";

function Pair({ space, conflict }: { space: Space; conflict: Conflict }): VNode {
  const { client, me, refresh } = useSession();
  const action = useAction();
  const settle = (keep: Keep): Promise<void> =>
    client.resolveConflict({ space: space.name, id: conflict.id, keep }).then(refresh);
  const mayRetire = ({ store }: Memory): boolean => mayWrite(me, space, store, "correct");

  const side = (keep: "old" | "new", other: Memory): VNode => {
    const memory = conflict[keep];
    return (
      <MemoryCard memory={memory}>
        <footer class="spread">
          <small>
            {keep === "old" ? "Older" : "Newer"}, from {memory.sources.join(", ") || "an import"}
            {memory.observed_at && (
              <>
                {" · "}
                <Time at={memory.observed_at} />
              </>
            )}
          </small>
          {mayRetire(other) && (
            <Confirm
              undoable
              verb="Keep"
              object={`only ${memory.id}`}
              consequence={`This archives ${other.id}, “${other.unit}”. The owner can undo it under Changes.`}
              onConfirm={() => settle(keep)}
            />
          )}
        </footer>
      </MemoryCard>
    );
  };

  return (
    <li class="conflict">
      {side("old", conflict.new)}
      {mayRetire(conflict.old) && mayRetire(conflict.new) ? (
        <Button look="quiet" onClick={() => action.run(() => settle("both"))}>
          Both are true
        </Button>
      ) : (
        <small>or</small>
      )}
      {side("new", conflict.old)}
      <Problem error={action.error} />
    </li>
  );
}

export function Conflicts({ space }: { space: Space }): VNode {
  const { client } = useSession();
  const list = useList(space.name, async (paging) => {
    const { conflicts, cursor } = await client.listConflicts({ space: space.name, ...paging });
    return { items: conflicts, cursor };
  });
  const empty = (
    <Empty title="No conflicts">
      <p>There is nothing to settle. Look again when this tab shows a number.</p>
    </Empty>
  );
  return (
    <>
      <Heading
        title="Conflicts"
        about="When the rules are unsure, or the shield forbids a correction, both memories stay until someone decides."
      />
      <Listed list={list} label="Conflicts" class="stack" empty={empty}>
        {(conflict) => <Pair key={conflict.id} space={space} conflict={conflict} />}
      </Listed>
    </>
  );
}
