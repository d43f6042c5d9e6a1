// The console's frame. It offers only the views that the key can use.
import type { VNode } from "preact";
import { isLimited } from "../../base/core/access/grant.ts";
import { matchesAny, nameProblem } from "../../base/core/input/names.ts";
import { go, here, hrefOf } from "../route.ts";
import { Button, Select, TextField, useField } from "../ui/fields.tsx";
import { Answered, Tag } from "../ui/states.tsx";
import { optionsOf } from "../words.ts";
import { Changes } from "./changes.tsx";
import { Conflicts } from "./conflicts.tsx";
import { Context } from "./context.tsx";
import { Heading } from "./heading.tsx";
import { Keys } from "./keys.tsx";
import { Memories } from "./memories.tsx";
import { MemoryDetail } from "./memory.tsx";
import { NodeDetail } from "./node.tsx";
import { Nodes } from "./nodes.tsx";
import { Policy } from "./policy.tsx";
import { type Identity, isAdmin, ownsSpaces, roleAllows, useLive, useSession } from "./session.ts";
import { readSpaces, type Space } from "./space.ts";
import { Opens, Task } from "./task.tsx";
import { Tenants } from "./tenants.tsx";
import { Webhooks } from "./webhooks.tsx";

const TITLES = {
  memories: "Memories",
  context: "Context",
  conflicts: "Conflicts",
  changes: "Changes",
  policy: "Policy",
  nodes: "Nodes",
  webhooks: "Webhooks",
  keys: "Keys",
  tenants: "Tenants",
};
type View = keyof typeof TITLES;

/** Listing spaces wakes them, so they are read again less often than the rest. */
const SPACES_EVERY_MS = 15_000;

function spaceViews(me: Identity): View[] {
  if (!me.tenant || !roleAllows(me, "listSpaces") || me.spaces?.length === 0) return [];
  const views: View[] = ["memories", "context", "conflicts", "changes", "policy"];
  return views.filter((view) => view !== "changes" || ownsSpaces(me));
}

function tenantViews(me: Identity): View[] {
  if (!me.tenant || me.nodes?.length === 0) return [];
  return roleAllows(me, "listKeys") && !isLimited(me) ? ["nodes", "webhooks", "keys"] : ["nodes"];
}

function InSpace({ view, space }: { view: View; space: Space }): VNode {
  const { item } = here();
  if (view === "context") return <Context space={space} />;
  if (view === "conflicts") return <Conflicts space={space} />;
  if (view === "changes") return <Changes space={space} />;
  if (view === "policy") return <Policy space={space} />;
  return item ? <MemoryDetail key={item} space={space} id={item} /> : <Memories space={space} />;
}

function InTenant({ view }: { view: View }): VNode {
  const { item } = here();
  if (view === "keys") return <Keys />;
  if (view === "webhooks") return <Webhooks />;
  if (view === "tenants") return <Tenants />;
  return item ? <NodeDetail key={item} name={item} /> : <Nodes />;
}

function OpenSpace({ view }: { view: View }): VNode {
  const { me } = useSession();
  const name = useField();

  async function open(): Promise<undefined> {
    const space = name.value.trim();
    const problem = space.includes("*") ? "must not hold *" : nameProblem(space);
    if (problem) throw new Error(`Name ${problem}.`);
    if (!matchesAny(me.spaces, space)) throw new Error("This key cannot open that space.");
    go({ view, space });
  }

  return (
    <Task title="Open a space" verb="Open" onRun={open}>
      <TextField required label="Name" hint="A new space is made by its first write." {...name} />
    </Task>
  );
}

export function Views({ onSignOut }: { onSignOut: () => void }): VNode {
  const { client, me } = useSession();
  const route = here();
  const [ofSpace, ofTenant] = [spaceViews(me), tenantViews(me)];
  const offered: View[] = [...ofSpace, ...ofTenant, ...(isAdmin(me) ? ["tenants" as const] : [])];
  const view = (
    Object.hasOwn(TITLES, route.view ?? "") ? route.view : (offered[0] ?? "nodes")
  ) as View;
  const spaces = useLive(
    [route.space],
    async () => (ofSpace.length > 0 ? readSpaces(client, me, route.space) : undefined),
    { revision: view, everyMs: SPACES_EVERY_MS },
  );
  const open = spaces.value?.open;
  const conflicts = open?.view?.health.pending_conflicts ?? 0;

  const link = (each: View): VNode => (
    <a
      key={each}
      href={hrefOf({ view: each, ...(each === "tenants" && { tenant: "", space: "" }) })}
      aria-current={each === view ? "page" : undefined}
    >
      {TITLES[each]} {each === "conflicts" && conflicts > 0 && <Tag tone="warn">{conflicts}</Tag>}
    </a>
  );

  return (
    <div class="views">
      <div class="sidebar">
        {spaces.value && open && (
          <div>
            <Select
              label="Space"
              options={{
                ...optionsOf(spaces.value.names),
                [open.name]: open.made ? open.name : `${open.name} (new)`,
              }}
              value={open.name}
              onChange={(space) => go({ view, space })}
            />
            <Opens look="quiet" task={<OpenSpace view={view} />}>
              Open by name
            </Opens>
          </div>
        )}
        <nav aria-label="Console">
          {ofSpace.map(link)}
          {ofSpace.length > 0 && <hr />}
          {offered.slice(ofSpace.length).map(link)}
        </nav>
        <div class="identity">
          <p>
            <b>{me.source}</b>
            <small>{me.tenant ? `${me.role} in ${me.tenant}` : "of the service"}</small>
          </p>
          <Button onClick={onSignOut}>Sign out</Button>
        </div>
      </div>
      <div class="stack">
        {!offered.includes(view) ? (
          <Heading
            title={TITLES[view]}
            about={
              me.tenant
                ? "This key cannot open it. Sign out, and sign in with one that can."
                : "Choose a tenant first, under Tenants."
            }
          />
        ) : ofSpace.includes(view) ? (
          <Answered answer={spaces}>
            {(read) => read && <InSpace key={read.open.name} view={view} space={read.open} />}
          </Answered>
        ) : (
          <InTenant view={view} />
        )}
      </div>
    </div>
  );
}
