import { fail, MemoryFusionError, unlessRefused } from "../base/core/errors.ts";
import { matchesAny } from "../base/core/input/names.ts";
import { LIMITS } from "../base/core/limits.ts";
import type { Client } from "./client.ts";

/** That the replica `receiver` holds all that the other side had learned by `cursor`. */
interface Mark {
  cursor: string;
  receiver: string;
  /** Set once both sides were level: the receiver's own cursor then, and whether the rules differed. */
  level?: { cursor: string; differs: boolean };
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
  /** For each node, how many slots, revocations and seals were news to `b` (`sent`) and to `a`. */
  nodes: { node: string; sent: number; received: number; definition_differs: boolean }[];
  /** Nodes that one side refused. The others are synced all the same. */
  failed: { node: string; error: string; detail: string }[];
}

/** How many nodes are synced side by side. Each takes four round trips. */
const AT_ONCE = 6;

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

interface Pushed {
  changed: number;
  differs: boolean;
  /** The sending replica's id. */
  sender: string;
}

/** Sends what is new in one direction. Gives nothing if the sender has no such node. */
async function push(
  node: string,
  { from, to, forth, back }: Direction,
  cursors: SyncCursors,
  onProgress: SyncOptions["onProgress"],
): Promise<Pushed | undefined> {
  let changed = 0;
  for (;;) {
    const mark = cursors[forth];
    const since = mark?.cursor;
    const state = await unlessRefused("not_found", from.getNodeState({ node, since }));
    if (!state) return undefined;
    // The receiver would take half of another sync for the whole, and might ship on it.
    if (state.catching_up)
      fail("catching_up", "One side is in the middle of another sync. Sync again.");
    const reply = await to.mergeNode({ node, state: { ...state, receiver: mark?.receiver } });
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
    if (state.more) continue;
    return { changed, differs: reply.definition_differs, sender: state.replica };
  }
}

/** A node to sync, with the cursor that each side's list gives it. */
interface Listed {
  node: string;
  a?: string | undefined;
  b?: string | undefined;
}

async function nodesOf(sides: Record<"a" | "b", Client>): Promise<Listed[]> {
  const nodes = new Map<string, Listed>();
  for (const side of ["a", "b"] as const) {
    for await (const page of sides[side].pages("listNodes", { limit: LIMITS.page })) {
      // A damaged node is tried all the same, so that it is reported among the failures.
      const damaged = page.damaged?.map((node) => ({ node, cursor: undefined })) ?? [];
      for (const { node, cursor } of [...page.nodes, ...damaged]) {
        const key = node.normalize();
        nodes.set(key, { node, ...nodes.get(key), [side]: cursor });
      }
    }
  }
  const keys = await Promise.all([sides.a.whoami(), sides.b.whoami()]);
  return [...nodes.values()].filter(({ node }) => keys.every((key) => matchesAny(key.nodes, node)));
}

function isOfOneNode(error: unknown): error is MemoryFusionError {
  if (!(error instanceof MemoryFusionError)) return false;
  return error.code === "damaged" || (error.status < 500 && error.status !== 401);
}

type Outcome = SyncResult["nodes"][number] | SyncResult["failed"][number];

async function syncNode(
  [a, b]: [Client, Client],
  { node, ...listed }: Listed,
  cursors: SyncCursors,
  onProgress: SyncOptions["onProgress"],
): Promise<Outcome> {
  const [ab, ba] = [`a>b ${node}`, `b>a ${node}`];
  const known = cursors[ab];
  if (known?.level && known.cursor === listed.a && known.level.cursor === listed.b) {
    return { node, sent: 0, received: 0, definition_differs: known.level.differs };
  }
  const refusals: MemoryFusionError[] = [];
  // A refusal one way, such as a total past its limit, may be cured by what comes the other way.
  const attempt = (direction: Direction): ReturnType<typeof push> =>
    push(node, direction, cursors, onProgress).catch((error: unknown) => {
      if (!isOfOneNode(error)) throw error;
      refusals.push(error);
      return undefined;
    });
  const outward = { from: a, to: b, forth: ab, back: ba };
  let sent = await attempt(outward);
  const received = await attempt({ from: b, to: a, forth: ba, back: ab });
  // What has just come in may be the rest of the sync that it was waiting for.
  if (refusals.length === 1 && refusals[0]?.code === "catching_up" && received) {
    refusals.pop();
    sent = await attempt(outward);
  }
  if (refusals[0]) return { node, ...refusals[0].toJSON() };
  if (!sent && !received)
    return { node, error: "not_found", detail: "Neither side has this node." };

  const differs = Boolean(sent?.differs || received?.differs);
  // Both marks must be about the same two replicas: one may have been restored in between.
  const [forth, back] = [cursors[ab], cursors[ba]];
  const agree = forth?.receiver === received?.sender && (!sent || sent.sender === back?.receiver);
  if (forth && back && agree) forth.level = { cursor: back.cursor, differs };
  return {
    node,
    sent: sent?.changed ?? 0,
    received: received?.changed ?? 0,
    definition_differs: differs,
  };
}

/**
 * Brings two services' nodes level, both ways, sending only what the other side lacks. A node that
 * has changed on neither side since it was last level costs no request.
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
  const result: SyncResult = { nodes: [], failed: [] };
  const nodes = options.node === undefined ? await nodesOf({ a, b }) : [{ node: options.node }];
  for (let at = 0; at < nodes.length; at += AT_ONCE) {
    const some = nodes
      .slice(at, at + AT_ONCE)
      .map((each) => syncNode([a, b], each, cursors, onProgress));
    // After a failure, none may still be running when the caller saves the cursors or tries again.
    await Promise.allSettled(some);
    for (const outcome of await Promise.all(some)) {
      if ("error" in outcome) result.failed.push(outcome);
      else result.nodes.push(outcome);
    }
  }
  return result;
}
