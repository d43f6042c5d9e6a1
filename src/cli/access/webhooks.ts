import { stateOf } from "../../base/core/access/delivery.ts";
import type { Webhook } from "../../base/core/access/webhook.ts";
import { counted } from "../../base/core/text/counted.ts";
import { connect } from "../connect.ts";
import type { Common } from "../options.ts";
import { show, table, warn } from "../terminal.ts";

export async function create(
  address: string,
  options: Common & { nodes?: string[] },
): Promise<void> {
  const made = await (await connect(options)).createWebhook({ url: address, nodes: options.nodes });
  // Only the secret goes to standard output, so that a script can capture it.
  if (!options.json) warn(`Made the webhook ${made.id}. Its secret is shown only this once.`);
  show(made, options.json, ({ secret }) => secret);
}

function historyOf({ id, status, waiting, dropped, recovered_at, last_failure }: Webhook): string {
  const { at, node, detail } = last_failure ?? {};
  const sentences = [
    waiting > 0 && `${counted(waiting, "message")} waiting.`,
    dropped > 0 && `${counted(dropped, "message")} dropped.`,
    recovered_at && `It recovered at ${recovered_at}.`,
    last_failure && `It last failed at ${at} for ${node}: ${detail}`,
    status === "off" && `Turn it on with \`webhooks enable ${id}\`.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export async function list(options: Common): Promise<void> {
  const reply = await (await connect(options)).listWebhooks();
  const rows = reply.webhooks.map((webhook) => [
    webhook.id,
    webhook.url,
    webhook.nodes?.join(", ") ?? "all nodes",
    stateOf(webhook),
    historyOf(webhook),
  ]);
  show(reply, options.json, () => table(rows, "No webhooks yet."));
}

export async function enable(id: string, options: Common): Promise<void> {
  const webhook = await (await connect(options)).enableWebhook({ id });
  show(
    webhook,
    options.json,
    ({ waiting }) => `${id} is on, with ${counted(waiting, "message")} to send.`,
  );
}

export async function remove(id: string, options: Common): Promise<void> {
  show(await (await connect(options)).deleteWebhook({ id }), options.json, () => `Deleted ${id}.`);
}
