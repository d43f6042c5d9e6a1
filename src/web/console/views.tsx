// The console's frame. It offers only the views that the key can use.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isLimited } from "../../core/access/grant.ts";
import { useAnswer } from "../answer.ts";
import { go, hrefOf, type Route } from "../route.ts";
import { Button, Select } from "../ui/fields.tsx";
import { Answered, Tag } from "../ui/states.tsx";
import { optionsOf } from "../words.ts";
import { Changes } from "./changes.tsx";
import { Conflicts } from "./conflicts.tsx";
import { Keys } from "./keys.tsx";
import { Memories } from "./memories.tsx";
import { MemoryDetail } from "./memory.tsx";
import { NodeDetail } from "./node.tsx";
import { Nodes } from "./nodes.tsx";
import { Policy } from "./policy.tsx";
import { type Identity, ownsSpaces, roleAllows, useSession } from "./session.ts";
import { readSpaces, type Space } from "./space.ts";

const TITLES = {
  memories: "Memories",
  conflicts: "Conflicts",
  changes: "Changes",
  policy: "Policy",
  nodes: "Nodes",
  keys: "Keys",
};
type View = keyof typeof TITLES;

function spaceViews(me: Identity): View[] {
  if (!roleAllows(me, "listSpaces") || me.spaces?.length === 0) return [];
  return ownsSpaces(me)
    ? ["memories", "conflicts", "changes", "policy"]
    : ["memories", "conflicts", "policy"];
}

function tenantViews(me: Identity): View[] {
  return roleAllows(me, "listKeys") && !isLimited(me) ? ["nodes", "keys"] : ["nodes"];
}

function InSpace({ view, space, item }: { view: View; space: Space; item?: string }): VNode {
  if (view === "conflicts") return <Conflicts space={space} />;
  if (view === "changes") return <Changes space={space} />;
  if (view === "policy") return <Policy space={space} />;
  return (
    <>
      {item && <MemoryDetail key={item} space={space} id={item} />}
      <Memories space={space} hidden={Boolean(item)} />
    </>
  );
}

function InTenant({ view, route }: { view: View; route: Route }): VNode {
  if (view === "keys") return <Keys />;
  return route.item ? (
    <NodeDetail key={route.item} route={route} name={route.item} />
  ) : (
    <Nodes route={route} />
  );
}

export function Views({ route, onSignOut }: { route: Route; onSignOut: () => void }): VNode {
  const { client, me, revision } = useSession();
  const [ofSpace, ofTenant] = [spaceViews(me), tenantViews(me)];
  const offered = [...ofSpace, ...ofTenant];
  const view = offered.find((each) => each === route.view) ?? (offered[0] as View);
  const item = view === route.view ? route.item : undefined;
  const [pages, setPages] = useState(1);
  const spaces = useAnswer([route.space, revision, pages], async () =>
    ofSpace.length > 0 ? readSpaces(client, me, route.space, pages) : undefined,
  );
  const conflicts = spaces.value?.open.view?.health.pending_conflicts ?? 0;

  const link = (each: View): VNode => (
    <a
      key={each}
      href={hrefOf({ view: each, space: route.space })}
      aria-current={each === view ? "page" : undefined}
    >
      {TITLES[each]} {each === "conflicts" && conflicts > 0 && <Tag tone="warn">{conflicts}</Tag>}
    </a>
  );

  return (
    <div class="views">
      <div class="sidebar">
        {spaces.value && (
          <div>
            <Select
              label="Space"
              options={optionsOf(spaces.value.names)}
              value={spaces.value.open.name}
              onChange={(space) => go({ view, space })}
            />
            {spaces.value.more && (
              <Button look="quiet" onClick={() => setPages(pages + 1)}>
                List more spaces
              </Button>
            )}
          </div>
        )}
        <nav aria-label="Console">
          {ofSpace.map(link)}
          {ofSpace.length > 0 && <hr />}
          {ofTenant.map(link)}
        </nav>
        <div class="identity">
          <p>
            <b>{me.source}</b>
            <small>
              {me.role} in {me.tenant}
            </small>
          </p>
          <Button onClick={onSignOut}>Sign out</Button>
        </div>
      </div>
      <div class="stack">
        {ofSpace.includes(view) ? (
          <Answered answer={spaces}>
            {(read) =>
              read && <InSpace key={read.open.name} view={view} space={read.open} item={item} />
            }
          </Answered>
        ) : (
          <InTenant view={view} route={{ ...route, item }} />
        )}
      </div>
    </div>
  );
}
