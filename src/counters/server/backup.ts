import { digestOf } from "../../base/core/digest.ts";
import { isSameSite } from "../../base/core/site.ts";
import { fold } from "../../base/core/text/fold.ts";
import type { Members } from "../../base/server/feature.ts";
import { type InTenant, tenantOf } from "../../base/server/members.ts";
import { NODE_RECORDS, type NodePart } from "../core/backup.ts";
import type { Seed } from "../core/ledger.ts";
import { restoredAs } from "../core/revision.ts";
import { fromSaved, type Saved } from "../core/template.ts";
import { changeTemplate, createNode, onNode, siteFor } from "./objects.ts";

/** Makes way for a node or template, and gives what it starts from. This service takes over where the original was its home. */
async function expect(
  call: InTenant,
  saved: Saved,
  {
    exact,
    generation = 0,
    at_home = true,
  }: Pick<NodePart, "generation" | "at_home"> & { exact?: boolean | undefined },
): Promise<Seed> {
  const [tenant, site] = [tenantOf(call), siteFor(call)];
  const { node } = saved;
  if (generation > 0) await tenant.mergeDeletions([{ digest: digestOf(node), generation }], node);
  if (!exact) await tenant.expect("node", node, true);
  const seed = fromSaved(saved, site);
  return at_home ? { ...seed, revision: restoredAs(seed.revision, site, Date.now()) } : seed;
}

export const nodes: Members<(typeof NODE_RECORDS)[number]> = {
  kind: "node",
  records: NODE_RECORDS,

  async templateRecord(name, json, call) {
    const { revision, sealed_until, ...definition }: Saved = JSON.parse(json);
    const at_home = !revision || isSameSite(revision.home, siteFor(call));
    const generation = await tenantOf(call).generationOf(name);
    return { type: "template", definition, generation, revision, at_home, sealed_until };
  },

  async read(call, name, inner) {
    const read = await onNode(call, name, (node) => node.dump(inner), {
      otherwise: () => undefined,
    });
    if (!read) return undefined;
    return { records: [{ type: "node", name, ...(read.part as NodePart) }], inner: read.cursor };
  },

  laneOf: (record) => (record.type === "node" ? fold(record.name) : undefined),

  async load(call, record) {
    const { revision } = record;
    if (record.type === "template") {
      const { definition, sealed_until } = record;
      const template = await expect(call, { ...definition, revision, sealed_until }, record);
      return changeTemplate(call, definition.node, () => template);
    }
    const { name, part, definition } = record;
    // An older node's rules may spell its name otherwise than its tenant does.
    if (part === 0 && definition)
      await createNode(call, await expect(call, { ...definition, node: name, revision }, record));
    return onNode(call, name, (node) => node.load(record));
  },
};
