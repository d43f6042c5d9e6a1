import type { FusionNode } from "../counters/node.ts";
import type { Space } from "../memory/space.ts";
import type { Directory } from "./directory/directory.ts";
import type { Tenant } from "./tenant/tenant.ts";

export interface DurableBindings {
  DIRECTORY: DurableObjectNamespace<Directory>;
  TENANTS: DurableObjectNamespace<Tenant>;
  NODES: DurableObjectNamespace<FusionNode>;
  SPACES: DurableObjectNamespace<Space>;
  /** Mixed into every replica id. It must change whenever storage may have gone back in time. */
  REPLICA_EPOCH?: string;
  /** An OpenAI-compatible embeddings API, its model and its key, for search by meaning. */
  EMBEDDING_URL?: string;
  EMBEDDING_NAME?: string;
  EMBEDDING_KEY?: string;
  /** Under `serve`, a network of public addresses only. Webhooks use it unless `LOCAL_WEBHOOKS` is set. */
  PUBLIC_NETWORK?: Fetcher;
  LOCAL_WEBHOOKS?: string;
  /** Under `serve`, how many objects the limit on open files has room for. */
  OPEN_OBJECTS?: string;
  /** Under `serve`, until when overdue alarms take part of that room. */
  ALARMS_UNTIL?: string;
  /** Under `serve`, where `REPLICA_EPOCH` changes at every start: what voids the lists' summaries. */
  SUMMARY_EPOCH?: string;
  /** Under `serve`, the folder of the objects' files. */
  LOCAL_DISK?: Fetcher;
}
