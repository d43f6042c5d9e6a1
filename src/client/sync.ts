import { MemoryFusionError } from "../core/errors.ts";
import { matchesAny } from "../core/input/names.ts";
import { LIMITS } from "../core/limits.ts";
import { fold } from "../core/text/fold.ts";
import type { Client } from "./client.ts";

/** That the replica `receiver` holds all that the other side had learned by `cursor`. */
interface Mark {
  cursor: string;
  receiver: string;
}

/** How far a pair has got. Plain JSON, to keep between runs; a lost or stale one only costs time. */
export type SyncCursors = Record<string, Mark>;

export interface SyncOptions {
  /** One node. By default, every node that either side has and both keys may use. */
  node?: string;
  /** Updated in place. By default it is remembered for as long as the two clients live. */
  cursors?: SyncCursors;
  /** Called after each page, with how many of its slots were news. */
  onProgress?: (node: string, changed: number) => void;
}

export interface SyncResult {
  /** For each node, how many slots and revocations were news to `b` (`sent`) and to `a`. */
  nodes: { node: string; sent: number; received: number; definition_differs: boolean }[];
  /** Nodes that one side refused. The others are synced all the same. */
  failed: { node: string; error: string; detail: string }[];
}

const remembered = new WeakMap<Client, WeakMap<Client, SyncCursors>>();

function cursorsOf(a: Client, b: Client): SyncCursors {
  const peers = remembered.get(a) ?? new WeakMap<Client, SyncCursors>();
  const cursors = peers.get(b) ?? {};
  remembered.set(a, peers.set(b, cursors));
  return cursors;
}

interface Direction {
  from: Client;
  to: Client;
  /** The keys of this direction's mark and of the opposite one's. */
  forth: string;
  back: string;
}

/** Sends what is new in one direction. Gives nothing if the sender has no such node. */
async function push(
  node: string,
  { from, to, forth, back }: Direction,
  cursors: SyncCursors,
  onProgress: SyncOptions["onProgress"],
): Promise<{ changed: number; differs: boolean } | undefined> {
  let changed = 0;
  for (;;) {
    const mark = cursors[forth];
    const state = await from.getNodeState({ node, since: mark?.cursor }).catch((error: unknown) => {
      if (error instanceof MemoryFusionError && error.code === "not_found") return undefined;
      throw error;
    });
    if (!state) return undefined;
    const reply = await to.mergeNode({ node, state });
    changed += reply.changed;
    onProgress?.(node, reply.changed);

    // The receiver has a new id, so it may be an older copy that has lost what it was sent.
    if (mark && mark.receiver !== reply.replica) {
      delete cursors[forth];
      continue;
    }
    cursors[forth] = { cursor: state.cursor, receiver: reply.replica };
    // If the sender had all that the receiver knew before, it still has: spare the echo.
    const { from: before, to: after } = reply.learned;
    const echo = cursors[back];
    if (before === null || (echo?.cursor === before && echo.receiver === state.replica)) {
      cursors[back] = { cursor: after, receiver: state.replica };
    }
    if (!state.more) return { changed, differs: reply.definition_differs };
  }
}

async function nodesOf(sides: Client[]): Promise<string[]> {
  const names = new Map<string, string>();
  for (const side of sides) {
    for await (const page of side.pages("listNodes", { limit: LIMITS.page })) {
      for (const { node } of page.nodes) if (!names.has(fold(node))) names.set(fold(node), node);
    }
  }
  const keys = await Promise.all(sides.map((side) => side.whoami()));
  return [...names.values()].filter((name) => keys.every((key) => matchesAny(key.nodes, name)));
}

/** Brings two services' nodes level, both ways, sending only what the other side lacks. */
export async function sync(a: Client, b: Client, options: SyncOptions = {}): Promise<SyncResult> {
  const { cursors = cursorsOf(a, b), onProgress } = options;
  const result: SyncResult = { nodes: [], failed: [] };
  for (const node of options.node === undefined ? await nodesOf([a, b]) : [options.node]) {
    const [ab, ba] = [`a>b ${fold(node)}`, `b>a ${fold(node)}`];
    const refusals: MemoryFusionError[] = [];
    // A refusal one way, such as a total past its limit, may be cured by what comes the other way.
    const attempt = (direction: Direction): ReturnType<typeof push> =>
      push(node, direction, cursors, onProgress).catch((error: unknown) => {
        const ofThisNode =
          error instanceof MemoryFusionError && error.status < 500 && error.status !== 401;
        if (!ofThisNode) throw error;
        refusals.push(error);
        return undefined;
      });
    const sent = await attempt({ from: a, to: b, forth: ab, back: ba });
    const received = await attempt({ from: b, to: a, forth: ba, back: ab });
    if (refusals[0]) {
      result.failed.push({ node, ...refusals[0].toJSON() });
    } else if (!sent && !received) {
      result.failed.push({ node, error: "not_found", detail: "Neither side has this node." });
    } else {
      const differs = Boolean(sent?.differs || received?.differs);
      const counts = { sent: sent?.changed ?? 0, received: received?.changed ?? 0 };
      result.nodes.push({ node, ...counts, definition_differs: differs });
    }
  }
  return result;
}
