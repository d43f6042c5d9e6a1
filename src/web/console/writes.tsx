// What one change did, or tried to do, to each memory.
import type { VNode } from "preact";
import type { ChangeRecord, LoggedWrite } from "../../memory/core/space/log.ts";
import { hrefOf } from "../route.ts";
import { Capped } from "../ui/capped.tsx";
import { Tag, type Tone } from "../ui/states.tsx";
import { figure, reasonOf } from "../words.ts";

const TONES = {
  add: "good",
  restore: "good",
  keep: "good",
  correct: "accent",
  settle: "accent",
  retire: "warn",
  archive: "warn",
  erase: "warn",
  delete: "warn",
} satisfies Record<string, Tone>;

/** The log speaks as the shield does, where retiring a memory for another is a `correct` of it. */
function deedOf(
  { kind, kept, outcome }: ChangeRecord,
  { action, id = "" }: LoggedWrite,
): keyof typeof TONES {
  if (kind === "settle" && !kept) return "settle";
  if (kind === "settle") return kept?.includes(id) ? "keep" : "retire";
  if (["undo", "restore"].includes(kind) && action === "add") return "restore";
  if (action === "delete" && outcome !== "refused") return kind === "erase" ? kind : "archive";
  return action === "correct" && ["ingest", "delete", "expire"].includes(kind) ? "retire" : action;
}

export function Writes({ change }: { change: ChangeRecord }): VNode {
  const { writes, total_writes, kept = [] } = change;
  const link = (item: string): VNode => <a href={hrefOf({ view: "memories", item })}>{item}</a>;
  return (
    <>
      <Capped items={writes} first={5}>
        {(write, at) => {
          const { store, id, unit, allowed, ignored } = write;
          const deed = deedOf(change, write);
          const gone = TONES[deed] === "warn" && change.outcome !== "refused";
          return (
            <li key={at}>
              <Tag tone={allowed ? TONES[deed] : "bad"}>{deed}</Tag>
              <span>
                {gone ? <s>{unit}</s> : unit}{" "}
                <small class="where">
                  {id && change.kind !== "erase" ? link(id) : id}{" "}
                  {ignored ? `ignored: ${reasonOf(ignored)}` : `in ${store}`}
                </small>
              </span>
            </li>
          );
        }}
      </Capped>
      {kept.length === 1 && (
        <ul class="writes">
          <li>
            <Tag tone="good">keep</Tag> {kept.map(link)}
          </li>
        </ul>
      )}
      {total_writes > writes.length && (
        <small>The log does not list the other {figure(total_writes - writes.length)}.</small>
      )}
    </>
  );
}
