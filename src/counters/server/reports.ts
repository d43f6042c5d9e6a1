// Reports on their way to a durable node.

import type { Checked } from "../../base/api/operation.ts";
import { fail } from "../../base/core/errors.ts";
import { quoted } from "../../base/core/text/fold.ts";
import type { Handler, KeyedCall } from "../../base/server/handler.ts";
import { idempotencyKeyOf } from "../../base/server/idempotency.ts";
import { hashOf } from "../../base/server/keys.ts";
import { missing } from "../../base/server/members.ts";
import type { Operations } from "../api.ts";
import { defineUnder } from "../core/declaration.ts";
import {
  type Definition,
  firstDifference,
  type Rules,
  refuseOtherRules,
  rulesIn,
} from "../core/definition.ts";
import { fuseReply } from "../core/fuse.ts";
import type { Sender } from "../core/gate.ts";
import { refusalOf } from "../core/refusal.ts";
import { absent, gistOf, lacksId, misnamedId } from "../core/report.ts";
import { createNode, onNode, templateFor, writerOf } from "./objects.ts";

/** Reports' ids are made from it, so it must be the same on every replica and in every release. */
async function requestOf(
  input: Checked<Operations["fuseNode"]>,
  call: KeyedCall,
): Promise<Sender["request"]> {
  const key = idempotencyKeyOf(call);
  if (key) {
    const [id, digest] = await Promise.all([hashOf(key), hashOf(gistOf(input.reports))]);
    return { id: `key-${id.slice(0, 32)}`, digest: 1 + Number.parseInt(digest.slice(0, 12), 16) };
  }
  const stray = absent(input.id) ? misnamedId(input) : "id";
  if (!stray || !input.reports.some(lacksId)) return undefined;
  const advice = "Give each report its id, or send this as the header Idempotency-Key.";
  return fail("bad_request", `${quoted(stray)} is not read beside reports. ${advice}`);
}

/** The rules of a node that its first report makes. It refuses whatever rules the new node would. */
async function firstRules(
  call: KeyedCall,
  node: string,
  stated: Partial<Rules>,
): Promise<Definition> {
  const { role, basis: limited } = call.caller.key;
  const { basis } = stated;
  const template = await templateFor(call, node);
  const declares =
    basis && role === "owner" && !limited && (!template || firstDifference(template, stated));
  const definition = declares
    ? defineUnder(template, node, { ...stated, basis })
    : { ...(template ?? missing("node", node)), node };
  refuseOtherRules(definition, stated);
  return definition;
}

export const fuseNode: Handler<Operations["fuseNode"]> = async (input, call) => {
  const { node, reports, in_parts: split } = input;
  const stated = rulesIn(input);
  const by = { ...writerOf(call), request: await requestOf(input, call) };
  const { status, receipts } = await onNode(
    call,
    node,
    (stub) => stub.fuse({ type: "fuse", stated, reports, by, split }),
    { create: async () => createNode(call, await firstRules(call, node, stated)) },
  );
  const refusal = refusalOf(status, receipts);
  if (refusal) throw refusal;
  return fuseReply(status, receipts);
};
