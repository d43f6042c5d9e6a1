import type { VNode } from "preact";
import type { KeyRecord } from "../../base/core/access/grant.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { fold } from "../../base/core/text/fold.ts";
import { param } from "../route.ts";
import { TextField } from "../ui/fields.tsx";
import { Empty, Tag } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { CONTEXTS } from "../words.ts";
import { Heading } from "./heading.tsx";
import { Listed, useList } from "./list.tsx";
import { NewKey } from "./new-key.tsx";
import { useSession } from "./session.ts";
import { Confirm, Opens } from "./task.tsx";

function reachOf(key: KeyRecord): string {
  const limits = (["spaces", "stores", "nodes", "basis"] as const).flatMap((limit) =>
    key[limit] ? `${limit}: ${key[limit].join(", ") || "none"}` : [],
  );
  const context = [CONTEXTS[key.context], key.session].filter(Boolean).join(" ");
  return [context, ...(limits.length > 0 ? limits : ["no limits"])].join(" · ");
}

function Row({ record }: { record: KeyRecord }): VNode {
  const { client, me } = useSession();
  const { id, source, role, created_at } = record;
  return (
    <li class="spread">
      <div>
        <p class="row">
          <b>{source}</b>
          <Tag tone={role === "owner" ? "accent" : "plain"}>{role}</Tag>
        </p>
        <small>
          {reachOf(record)} · <code>{id}</code> · <Time at={created_at} />
        </small>
      </div>
      {id === me.id ? (
        <small>Signed in with this key</small>
      ) : (
        <Confirm
          verb="Revoke"
          object={`the key of ${source}`}
          consequence={`Key ${id} stops working everywhere within 10 seconds. Its memories stay, and can be undone under Changes. Its reports still count: to stop that, open each node and revoke ${source} under “By source”.`}
          onConfirm={() => client.revokeKey({ id })}
        />
      )}
    </li>
  );
}

export function Keys(): VNode {
  const { client } = useSession();
  const search = param("q");
  const words = fold(search.value.trim());
  const matches = (key: KeyRecord): boolean =>
    fold([key.source, key.role, key.id, reachOf(key)].join(" ")).includes(words);
  const list = useList(words, async (paging) => {
    const limit = words ? LIMITS.page : paging.limit;
    const { keys, cursor } = await client.listKeys({ ...paging, limit });
    return { items: keys.filter(matches), cursor };
  });
  return (
    <>
      <Heading title="Keys" about="Give each agent its own, so that the log says who did what.">
        <Opens look="primary" task={<NewKey />}>
          New key
        </Opens>
      </Heading>
      <TextField
        bare
        type="search"
        label="Search"
        placeholder="A source, role, id or limit"
        {...search}
      />
      <Listed
        list={list}
        label="Keys"
        empty={<Empty title="No key matches">Try other words.</Empty>}
      >
        {(record) => <Row key={record.id} record={record} />}
      </Listed>
    </>
  );
}
