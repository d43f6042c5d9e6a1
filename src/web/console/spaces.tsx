// Every space and template, and the way into one that is not made yet.
import type { VNode } from "preact";
import { matchesAny, nameProblem } from "../../base/core/input/names.ts";
import { counted } from "../../base/core/text/counted.ts";
import type { Health } from "../../memory/core/metabolism/reply.ts";
import { go, hrefOf, type Route } from "../route.ts";
import { TextField, useField } from "../ui/fields.tsx";
import { Empty, Tag } from "../ui/states.tsx";
import { Heading } from "./heading.tsx";
import { Listed, nameSearch, useList } from "./list.tsx";
import { ownsSpaces, useSession } from "./session.ts";
import { isTemplate } from "./space.ts";
import { DeleteByName, Opens, Task } from "./task.tsx";

const KINDS = { "": "Everything", templates: "Templates" };

const routeTo = (space: string): Route => ({
  view: isTemplate(space) ? "policy" : "memories",
  space,
});

function OpenSpace(): VNode {
  const { me } = useSession();
  const name = useField();

  async function open(): Promise<undefined> {
    const space = name.value.trim();
    const problem = /\*./.test(space) ? "may hold * only at its end" : nameProblem(space);
    if (problem) throw new Error(`Name ${problem}.`);
    if (!matchesAny(me.spaces, space)) throw new Error("This key cannot open that space.");
    go(routeTo(space));
  }

  return (
    <Task title="Open a space" verb="Open" onRun={open}>
      <TextField
        required
        label="Name"
        hint="A new space is made by its first write. End the name in * for a template."
        {...name}
      />
    </Task>
  );
}

function Row({ space, health }: { space: string; health?: Health }): VNode {
  const { client, me } = useSession();
  const deletion = (
    <DeleteByName
      object={space}
      consequence={
        isTemplate(space)
          ? "New spaces no longer start from it. Those that did keep their settings."
          : "Its memories, their history and its settings are erased. This cannot be undone."
      }
      onConfirm={() => client.deleteSpace({ space })}
    />
  );
  return (
    <li class="spread">
      <p class="row">
        <b>
          <a href={hrefOf(routeTo(space))}>{space}</a>
        </b>
        {health ? (
          <small>
            {counted(health.total_nodes, "memory", "memories")}
            {health.pending_claims ? `, ${counted(health.pending_claims, "claim")}` : ""}
          </small>
        ) : (
          <Tag>{isTemplate(space) ? "template" : "damaged"}</Tag>
        )}
      </p>
      {ownsSpaces(me) && (
        <Opens label={`Delete ${space}`} task={deletion}>
          Delete
        </Opens>
      )}
    </li>
  );
}

export function Spaces(): VNode {
  const { client } = useSession();
  const { prefix, kind, filters } = nameSearch(KINDS);
  const list = useList([prefix, kind], async (paging) => {
    const {
      spaces,
      templates = [],
      damaged = [],
      cursor,
    } = await client.listSpaces({ prefix, ...paging });
    const named = (names: string[]): { space: string }[] => names.map((space) => ({ space }));
    if (kind) return { items: named(templates), cursor };
    return { items: [...spaces, ...named(templates), ...named(damaged)], cursor };
  });
  return (
    <>
      <Heading
        title="Spaces"
        about="Each is the memory of one agent, user or team. A template gives its policy to new ones."
      >
        <Opens look="primary" task={<OpenSpace />}>
          Open by name
        </Opens>
      </Heading>
      {filters}
      <Listed
        list={list}
        label="Spaces"
        empty={<Empty title="None here">Open one by its name, and write to it.</Empty>}
      >
        {(entry) => <Row key={entry.space} {...entry} />}
      </Listed>
    </>
  );
}
