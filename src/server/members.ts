import type { Kind } from "../../durable/tenant/members.ts";
import type { Tenant } from "../../durable/tenant/tenant.ts";
import { objectAddress } from "../core/access/address.ts";
import { type Answer, unwrap } from "../core/errors.ts";
import { Cache } from "./cache.ts";
import type { KeyedCall } from "./handler.ts";

/** Nodes and spaces that this isolate has seen to exist. A stale entry costs one extra call. */
const seen = new Cache<true>();

export function tenantOf({ env, caller }: KeyedCall): DurableObjectStub<Tenant> {
  return env.TENANTS.getByName(caller.tenantId);
}

/**
 * Runs a call on a node or space if it exists. Waking an object makes its files, so the tenant is
 * asked first, though only until the object has once answered.
 */
export async function ifExists<T>(
  call: KeyedCall,
  kind: Kind,
  name: string,
  work: (address: string) => Promise<Answer<T>>,
): Promise<{ value: T } | undefined> {
  const address = objectAddress(call.caller.tenantId, name);
  const key = `${kind}/${address}`;
  if (!seen.has(key) && !unwrap(await tenantOf(call).has(kind, name))) return undefined;
  const outcome = await work(address);
  if (outcome === undefined) {
    seen.delete(key);
    return undefined;
  }
  seen.set(key, true);
  return { value: unwrap(outcome) };
}
