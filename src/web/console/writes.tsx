// What one change did, or tried to do, to each memory.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangeRecord, LoggedWrite } from "../../core/space/log.ts";
import { hrefOf } from "../route.ts";
import { Button } from "../ui/fields.tsx";
import { Tag, type Tone } from "../ui/states.tsx";
import { figure } from "../words.ts";

const FIRST_SHOWN = 5;

const TONES = {
  add: "good",
  restore: "good",
  correct: "accent",
  retire: "warn",
  delete: "warn",
} satisfies Record<string, Tone>;

/** The log speaks as the shield does, where retiring a memory for another is a `correct` of it. */
function deedOf({ kind }: ChangeRecord, { action }: LoggedWrite): keyof typeof TONES {
  if (kind === "undo" && action === "add") return "restore";
  return action === "correct" && ["ingest", "delete", "expire"].includes(kind) ? "retire" : action;
}

export function Writes({ space, change }: { space: string; change: ChangeRecord }): VNode {
  const [all, setAll] = useState(false);
  const shown = all ? change.writes : change.writes.slice(0, FIRST_SHOWN);
  const rest = change.total_writes - shown.length;
  return (
    <ul class="writes">
      {shown.map((write, at) => {
        const { store, id, unit, allowed } = write;
        const deed = deedOf(change, write);
        const gone = TONES[deed] === "warn" && change.outcome !== "refused";
        return (
          <li key={at}>
            <Tag tone={allowed ? TONES[deed] : "bad"}>{deed}</Tag>
            <span>
              {gone ? <s>{unit}</s> : unit}{" "}
              <small class="where">
                {id && change.kind !== "erase" ? (
                  <a href={hrefOf({ view: "memories", space, item: id })}>{id}</a>
                ) : (
                  id
                )}{" "}
                in {store}
              </small>
            </span>
          </li>
        );
      })}
      {rest > 0 && (
        <li>
          <small>and {figure(rest)} more</small>
          {shown.length < change.writes.length && (
            <Button look="quiet" onClick={() => setAll(true)}>
              Show
            </Button>
          )}
        </li>
      )}
    </ul>
  );
}
