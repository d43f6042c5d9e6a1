// Finds what two services hold, and syncs each of those nodes and templates.
import { hasCode } from "../base/core/errors.ts";
import { finishAll } from "../base/core/finish.ts";
import { matchesAny } from "../base/core/input/names.ts";
import { LIMITS } from "../base/core/limits.ts";
import type { Client } from "./client.ts";
import { sendDeletions } from "./deletions.ts";
import { markKey, otherThan, type Side, type SyncCursors } from "./marks.ts";
import { type Failed, type Listed, type Round, type Synced, syncNode } from "./sync-node.ts";

export type { SyncCursors };

export interface SyncOptions {
  /** One node. By default, every node that either side has and both keys may use. */
  node?: string;
  /** Updated in place. By default it is remembered for as long as the two clients live. */
  cursors?: SyncCursors;
  /** Called after each page, with how many of its slots were news, and how far the sync has got. */
  onProgress?: (node: string, changed: number, nodes: { done: number; all: number }) => void;
}

export interface SyncResult {
  nodes: Synced[];
  templates: Synced[];
  /** The nodes and templates that were erased on one side, because the other had deleted them. */
  deleted: { node: string; side: Side }[];
  /** Nodes that one side refused. The others are synced all the same. */
  failed: Failed[];
}

/** How many nodes are synced side by side. More would share a slow link so thinly that a receiver gave up on the next page. */
const AT_ONCE = 6;

const remembered = new WeakMap<Client, WeakMap<Client, SyncCursors>>();

function cursorsOf(a: Client, b: Client): SyncCursors {
  const peers = remembered.get(a) ?? new WeakMap<Client, SyncCursors>();
  const cursors = peers.get(b) ?? {};
  remembered.set(a, peers.set(b, cursors));
  return cursors;
}

/** The templates come first, so that a node that is made meanwhile finds its own. */
async function nodesOf(sides: Record<Side, Client>): Promise<Listed[]> {
  const [templates, nodes] = [new Map<string, Listed>(), new Map<string, Listed>()];
  for (const side of ["a", "b"] as const) {
    const add = (list: Map<string, Listed>, node: string, cursor?: string): unknown =>
      list.set(node.normalize(), { node, ...list.get(node.normalize()), [side]: cursor });
    for await (const page of sides[side].pages("listNodes", { limit: LIMITS.page })) {
      for (const [name, cursor] of Object.entries(page.template_cursors ?? {}))
        add(templates, name, cursor);
      for (const { node, cursor } of page.nodes) add(nodes, node, cursor);
      // A damaged node is tried all the same, so that it is reported among the failures.
      for (const node of page.damaged ?? []) add(nodes, node);
    }
  }
  const keys = await Promise.all([sides.a.whoami(), sides.b.whoami()]);
  const all = [...(keys.some((key) => key.basis) ? [] : templates.values()), ...nodes.values()];
  return all.filter(({ node }) => keys.every((key) => matchesAny(key.nodes, node)));
}

/** Exchanges the deletions, lists what is left, and forgets the cursors of all else. */
async function prepare({ clients, cursors, deleted }: Round): Promise<Listed[]> {
  for (const side of ["b", "a"] as const) {
    const [from, to] = [clients[otherThan(side)], clients[side]];
    const onErased = (node: string): unknown => deleted.push({ node, side });
    // A key that is limited may not, and its deletions go one by one when their states are refused.
    await sendDeletions(from, to, cursors, markKey(side), onErased).catch((error: unknown) => {
      if (!hasCode(error, "forbidden", "not_found")) throw error;
    });
  }
  const listed = await nodesOf(clients);
  const names = ["", ...listed.map(({ node }) => node)];
  const kept = new Set(names.flatMap((node) => [markKey("a", node), markKey("b", node)]));
  for (const key of Object.keys(cursors)) if (!kept.has(key)) delete cursors[key];
  return listed;
}

/**
 * Brings two services' nodes, templates and deletions level, both ways, sending only what the other
 * side lacks. A node that has changed on neither side since it was last level costs no request.
 *
 * @example
 * import { createClient, sync } from "memory-fusion/client";
 *
 * const here = createClient({ url: "http://127.0.0.1:8787", key: "OWNER_KEY" });
 * const there = createClient({ url: "http://127.0.0.1:8788", key: "OTHER_KEY" });
 * await here.fuseNode({ node: "site", basis: ["visits"], reports: [{ basis: "visits", delta: 4 }] });
 * await sync(here, there, { node: "site" });
 * console.log((await there.getNode({ node: "site" })).score); // 4
 */
export async function sync(a: Client, b: Client, options: SyncOptions = {}): Promise<SyncResult> {
  const { cursors = cursorsOf(a, b), onProgress } = options;
  const result: SyncResult = { nodes: [], templates: [], deleted: [], failed: [] };
  const progress = { done: 0, all: 1 };
  const onPage = (node: string, changed: number): void => onProgress?.(node, changed, progress);
  const round = { clients: { a, b }, cursors, deleted: result.deleted, onPage };
  const nodes = options.node === undefined ? await prepare(round) : [{ node: options.node }];
  progress.all = nodes.length;
  const outcomes: (Synced | Failed | undefined)[] = [];
  const templates = nodes.filter(({ node }) => node.endsWith("*")).length;
  for (const [from, to] of [
    [0, templates],
    [templates, nodes.length],
  ] as const) {
    let next = from;
    const lanes = Array.from({ length: AT_ONCE }, async () => {
      try {
        for (let at = next++; at < to; at = next++) {
          outcomes[at] = await syncNode(round, nodes[at] as Listed);
          progress.done++;
        }
      } finally {
        next = to;
      }
    });
    await finishAll(lanes);
  }
  for (const outcome of outcomes) {
    if (outcome && "error" in outcome) result.failed.push(outcome);
    else if (outcome) result[outcome.node.endsWith("*") ? "templates" : "nodes"].push(outcome);
  }
  return result;
}
