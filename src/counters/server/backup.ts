import type { Members } from "../../base/server/feature.ts";
import { tenantOf } from "../../base/server/members.ts";
import { NODE_RECORDS, type NodePart } from "../core/backup.ts";
import { createNode, onNode, putTemplate } from "./objects.ts";

export const nodes: Members<(typeof NODE_RECORDS)[number]> = {
  kind: "node",
  records: NODE_RECORDS,

  templateRecord: (_, json) => ({ type: "template", definition: JSON.parse(json) }),

  async read(call, name, inner) {
    const read = await onNode(call, name, (node) => node.dump(inner), {
      otherwise: () => undefined,
    });
    if (!read) return undefined;
    return { records: [{ type: "node", name, ...(read.part as NodePart) }], inner: read.cursor };
  },

  async load(call, record) {
    if (record.type === "template") {
      await tenantOf(call).expect("node", record.definition.node, !record.exact);
      return putTemplate(call, record.definition);
    }
    const { name, part } = record;
    // An older node's rules may spell its name otherwise than its tenant does.
    const definition = record.definition && { ...record.definition, node: name };
    if (part === 0 && definition) {
      await tenantOf(call).expect("node", name, !record.exact);
      await createNode(call, definition);
    }
    return onNode(call, name, (node) => node.load({ ...record, definition }));
  },
};
