import type { Directory } from "../../durable/directory/directory.ts";
import type { Grant, KeyRecord } from "../core/access/grant.ts";
import { fail, unwrap } from "../core/errors.ts";
import { randomHex, toHex } from "../core/random.ts";
import { Cache } from "./cache.ts";
import type { DurableEnv } from "./env.ts";

/** A key names its tenant, so checking it needs no object that all tenants share. */
const KEY = /^mf_([0-9a-f]{24})_[0-9a-f]{48}$/;

/** How long another isolate may go on honouring a revoked key. The promise to users is 10 s. */
const TRUST_MS = 5_000;

export interface Caller {
  tenantId: string;
  tenant: string;
  key: KeyRecord;
}

const checked = new Cache<{ caller: Caller; until: number }>();
/** Ids are never reused, so these never go stale in a way that matters. */
const tenantNames = new Cache<string>();

const digest = (text: string): Promise<ArrayBuffer> =>
  crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));

export const hashOf = async (key: string): Promise<string> =>
  toHex(new Uint8Array(await digest(key)));

export function bearer(request: Request): string | undefined {
  return /^\s*Bearer\s+(.*\S)/i.exec(request.headers.get("Authorization") ?? "")?.[1];
}

export function directory(env: DurableEnv): DurableObjectStub<Directory> {
  return env.DIRECTORY.getByName("directory");
}

export async function mintKey(
  tenantId: string,
  grant: Grant,
): Promise<{ key: string; hash: string; record: KeyRecord }> {
  const key = `mf_${tenantId}_${randomHex(24)}`;
  const record = { id: `k_${randomHex(6)}`, ...grant, created_at: new Date().toISOString() };
  return { key, hash: await hashOf(key), record };
}

export async function isAdminToken(env: DurableEnv, token: string): Promise<boolean> {
  const [sent, expected] = await Promise.all([digest(token), digest(env.ADMIN_TOKEN.trim())]);
  return crypto.subtle.timingSafeEqual(sent, expected);
}

async function lookUp(env: DurableEnv, key: string): Promise<Caller | undefined> {
  const tenantId = KEY.exec(key)?.[1];
  if (!tenantId) return undefined;
  // Waking an object makes its files, so a made-up id must not get as far as one.
  const tenant = tenantNames.get(tenantId) ?? (await directory(env).nameOf(tenantId));
  if (tenant === undefined) return undefined;
  tenantNames.set(tenantId, tenant);
  const record = unwrap(await env.TENANTS.getByName(tenantId).findKey(await hashOf(key)));
  return record && { tenantId, tenant, key: record };
}

export async function authenticate(env: DurableEnv, key: string): Promise<Caller> {
  const known = checked.get(key);
  const now = Date.now();
  if (known && known.until > now) return known.caller;
  const caller = await lookUp(env, key);
  if (caller) {
    checked.set(key, { caller, until: now + TRUST_MS });
    return caller;
  }
  const detail = (await isAdminToken(env, key))
    ? "The admin token only manages tenants. Use a tenant's key here."
    : "This key is not known here, or was revoked. Ask the tenant's owner for one.";
  return fail("unauthorized", detail);
}

/** Makes a revocation take effect at once in this isolate, which under `serve` is the only one. */
export function forgetKeysOf(tenantId: string): void {
  tenantNames.delete(tenantId);
  for (const [key, { caller }] of checked) if (caller.tenantId === tenantId) checked.delete(key);
}
