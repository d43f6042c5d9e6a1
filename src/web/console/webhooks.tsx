import type { VNode } from "preact";
import { stateOf } from "../../base/core/access/delivery.ts";
import type { Webhook } from "../../base/core/access/webhook.ts";
import { counted } from "../../base/core/text/counted.ts";
import { TextField, useTyped } from "../ui/fields.tsx";
import { Secret } from "../ui/snippet.tsx";
import { Empty, Tag } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { limitIn, prefixHint } from "../words.ts";
import { Heading } from "./heading.tsx";
import { Listed, useList } from "./list.tsx";
import { useSession } from "./session.ts";
import { Confirm, Opens, type Result, Task } from "./task.tsx";

function NewWebhook(): VNode {
  const { client } = useSession();
  const { typed, bound } = useTyped({ url: "", nodes: "" });

  async function make(): Promise<Result> {
    const { secret } = await client.createWebhook({ url: typed.url, nodes: limitIn(typed.nodes) });
    return { title: "The webhook's secret", body: <Secret title="Signing secret" text={secret} /> };
  }

  return (
    <Task
      title="New webhook"
      verb="Make the webhook"
      ifLost="If it is now in the list, delete it before you make another: its secret cannot be shown."
      onRun={make}
    >
      <TextField
        required
        label="Address"
        placeholder="https://example.com/hook"
        {...bound("url")}
      />
      <TextField
        label="Nodes"
        placeholder="All; or release-*"
        hint={prefixHint(typed.nodes)}
        {...bound("nodes")}
      />
    </Task>
  );
}

const TONES = { active: "good", recovered: "good", failing: "warn", off: "bad" } as const;

function Row({ webhook }: { webhook: Webhook }): VNode {
  const { client } = useSession();
  const { id, url, nodes, status, waiting, dropped, recovered_at, last_failure } = webhook;
  const state = stateOf(webhook);
  return (
    <li class="spread">
      <div class="change">
        <b>{url}</b>
        <small>
          {nodes?.join(", ") ?? "All nodes"} · <code>{id}</code>
        </small>
        <p>
          <Tag tone={TONES[state]}>{state}</Tag> {recovered_at && <Time at={recovered_at} />}
          {waiting > 0 && ` ${counted(waiting, "message")} waiting.`}
          {dropped > 0 && ` ${counted(dropped, "message")} dropped.`}
        </p>
        {last_failure && (
          <p>
            <Tag tone={status === "active" ? "plain" : "bad"}>last failure</Tag>{" "}
            {last_failure.detail}{" "}
            <small>
              {last_failure.node} · <Time at={last_failure.at} />
            </small>
          </p>
        )}
      </div>
      <div class="row">
        {status !== "active" && (
          <Confirm
            undoable
            verb={status === "off" ? "Enable" : "Retry"}
            object={`the webhook ${url}`}
            consequence="The messages that it has yet to get are sent at once."
            onConfirm={() => client.enableWebhook({ id })}
          />
        )}
        <Confirm
          verb="Delete"
          object={`the webhook ${url}`}
          consequence="The messages that it has yet to get are dropped."
          onConfirm={() => client.deleteWebhook({ id })}
        />
      </div>
    </li>
  );
}

export function Webhooks(): VNode {
  const { client } = useSession();
  const list = useList("webhooks", async () => ({
    items: (await client.listWebhooks()).webhooks,
    cursor: null,
  }));
  const empty = <Empty title="No webhooks yet">Make one for an address of yours.</Empty>;
  return (
    <>
      <Heading
        title="Webhooks"
        about="Each is told when a node ships, waits again or meets its quota. A failed message is sent again."
      >
        <Opens look="primary" task={<NewWebhook />}>
          New webhook
        </Opens>
      </Heading>
      <Listed list={list} label="Webhooks" empty={empty}>
        {(webhook) => <Row key={webhook.id} webhook={webhook} />}
      </Listed>
    </>
  );
}
