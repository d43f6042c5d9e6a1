import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { KeyRecord } from "../../core/access/grant.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Button } from "../ui/fields.tsx";
import { Tag } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { CONTEXTS } from "../words.ts";
import { Heading } from "./heading.tsx";
import { Listed, useList } from "./list.tsx";
import { NewKey } from "./new-key.tsx";
import { useSession } from "./session.ts";

function reachOf(key: KeyRecord): string {
  const limits = (["spaces", "stores", "nodes", "basis"] as const).flatMap((limit) =>
    key[limit] ? `${limit}: ${key[limit].join(", ") || "none"}` : [],
  );
  const context = [CONTEXTS[key.context], key.session].filter(Boolean).join(" ");
  return [context, ...(limits.length > 0 ? limits : ["no limits"])].join(" · ");
}

function Row({ record }: { record: KeyRecord }): VNode {
  const { client, me, refresh } = useSession();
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
          consequence={`Key ${id} stops working everywhere within 10 seconds. What it wrote stays, and can be undone under Changes.`}
          onConfirm={() => client.revokeKey({ id }).then(refresh)}
        />
      )}
    </li>
  );
}

export function Keys(): VNode {
  const { client } = useSession();
  const [making, setMaking] = useState(false);
  const list = useList("keys", async (paging) => {
    const { keys, cursor } = await client.listKeys(paging);
    return { items: keys, cursor };
  });
  return (
    <>
      <Heading title="Keys" about="Give each agent its own, so that the log says who did what.">
        <Button look="primary" onClick={() => setMaking(true)}>
          New key
        </Button>
      </Heading>
      {/* Never empty: it has the key that is reading it. */}
      <Listed list={list} label="Keys" empty={null}>
        {(record) => <Row key={record.id} record={record} />}
      </Listed>
      {making && <NewKey onClose={() => setMaking(false)} />}
    </>
  );
}
