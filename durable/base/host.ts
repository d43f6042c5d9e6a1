// All that differs between Cloudflare and `serve`. No other file of the Worker asks where it runs.
import { env } from "cloudflare:workers";
import { Disk } from "./disk.ts";
import { Room } from "./room.ts";

/** What `cli/serve/workerd.capnp` binds besides the objects. */
interface ServeBindings {
  /** The folder of the objects' files. */
  LOCAL_DISK: Fetcher;
  /** How many objects the limit on open files has room for. Empty if there is no limit. */
  OPEN_OBJECTS?: string;
  /** Until when the alarms that were overdue at the start take part of that room. */
  ALARMS_UNTIL?: string;
  SUMMARY_EPOCH?: string;
  /** A network of public addresses only. Webhooks use it unless `LOCAL_WEBHOOKS` is set. */
  PUBLIC_NETWORK: Fetcher;
  LOCAL_WEBHOOKS?: string;
}

/** Cloudflare looks after files and connections itself, so it lacks all that is optional. */
interface Host {
  /** How many webhook messages a tenant may have on their way; see `Sender`. */
  messagesAtOnce: { shared: number; all: number };
  /** Webhooks are sent through this, which refuses private addresses. */
  publicNetwork?: Fetcher | undefined;
  /** Voids the lists' summaries in place of `REPLICA_EPOCH`, which `serve` changes at every start. */
  summaryEpoch?: string | undefined;
  room?: Room | undefined;
  disk?: Disk;
}

const cloudflare: Host = {
  // An object may await six replies, and further requests queue while their time runs. One of the
  // six is left for the tenant's own calls.
  messagesAtOnce: { shared: 4, all: 5 },
};

const serve = (bound: ServeBindings): Host => ({
  messagesAtOnce: { shared: 16, all: Number.POSITIVE_INFINITY },
  publicNetwork: bound.LOCAL_WEBHOOKS ? undefined : bound.PUBLIC_NETWORK,
  summaryEpoch: bound.SUMMARY_EPOCH,
  room: bound.OPEN_OBJECTS
    ? new Room(Number(bound.OPEN_OBJECTS), Number(bound.ALARMS_UNTIL))
    : undefined,
  disk: new Disk(bound.LOCAL_DISK),
});

export const host: Host = "LOCAL_DISK" in env ? serve(env as unknown as ServeBindings) : cloudflare;
