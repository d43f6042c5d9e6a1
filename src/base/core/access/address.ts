// The Durable Object names of a tenant's nodes and spaces. Stored data is found by them: never change them.
import { fold } from "../text/fold.ts";

export function objectAddress(tenantId: string, name: string): string {
  return `${tenantId}:${name}`;
}

/** For one that was made when names matched in any case. It is never the address of a newer one. */
export function olderAddress(tenantId: string, name: string): string {
  return `${tenantId}/${fold(name)}`;
}

/** A tenant's own object is named by its id alone. */
export const isMemberAddress = (name: string): boolean => /[:/]/.test(name);

/** The tenant's id and the name in an address, which in an older one is folded. */
export function splitAddress(address: string): { tenantId: string; name: string } {
  const end = address.search(/[:/]/);
  return { tenantId: address.slice(0, end), name: address.slice(end + 1) };
}
