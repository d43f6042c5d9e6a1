import { fold } from "../text/fold.ts";

/** The Durable Object name of a tenant's node or space. Stored data is found by it: never change it. */
export function objectAddress(tenantId: string, name: string): string {
  return `${tenantId}/${fold(name)}`;
}
