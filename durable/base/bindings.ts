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
}
