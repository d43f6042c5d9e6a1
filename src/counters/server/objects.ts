// How handlers reach a tenant's nodes and their templates.
import type { FusionNode } from "../../../durable/counters/node.ts";
import type { KeyedCall } from "../../base/server/handler.ts";
import { callsTo, type InTenant, tenantOf } from "../../base/server/members.ts";
import type { Definition } from "../core/definition.ts";
import type { Writer } from "../core/plan.ts";

export const onNode = callsTo<FusionNode>("node", (node, name) => node.spellAs(name));

/** Whether the node is new. One that exists keeps its definition. */
export async function createNode(call: InTenant, definition: Definition): Promise<boolean> {
  return tenantOf(call).create("node", definition.node, definition);
}

export async function templateFor(call: InTenant, name: string): Promise<Definition | undefined> {
  const json = await tenantOf(call).templateFor("node", name);
  return json && JSON.parse(json);
}

/** Whether the template is new. */
export async function putTemplate(
  call: InTenant,
  template: Definition,
  createOnly = false,
): Promise<boolean> {
  const [json, expected] = [JSON.stringify(template), createOnly ? null : undefined];
  return (await tenantOf(call).putTemplate("node", template.node, json, expected)) === null;
}

export function writerOf({ caller: { key, hasWebhooks } }: KeyedCall): Writer {
  const { id: keyId, source, basis, role } = key;
  return { source, basis, mayNameOthers: role === "owner", keyId, hasWebhooks };
}
