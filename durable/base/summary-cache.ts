import { splitAddress } from "../../src/base/core/access/address.ts";
import type { DurableBindings } from "./bindings.ts";
import { stubOf } from "./release.ts";
import type { Kind } from "./tenant/members.ts";
import type { Tenant } from "./tenant/tenant.ts";

/** A summary for a list, and until when the tenant may keep it, unless it is invalidated. */
export interface CachedSummary<Summary> {
  summary: Summary;
  until: number;
}

/**
 * A node's or space's entry in its tenant's list. The tenant keeps the summary, so that a list need
 * not wake the object. The object invalidates it before it commits a change, so that no crash can
 * leave a stale one.
 */
export class SummaryCache {
  /** An object that has just woken cannot know, and so assumes that the tenant has its summary. */
  #mayBeCached = true;
  #invalidation: Promise<void> | undefined;
  readonly #kind: Kind;
  readonly #ctx: DurableObjectState;
  readonly #env: DurableBindings;

  constructor(kind: Kind, ctx: DurableObjectState, env: DurableBindings) {
    this.#kind = kind;
    this.#ctx = ctx;
    this.#env = env;
  }

  get tenant(): DurableObjectStub<Tenant> {
    return stubOf(this.#env.TENANTS, splitAddress(this.#ctx.id.name as string).tenantId);
  }

  /** A summary that crosses an invalidation on its way could reach the tenant after it. */
  offer<Summary>(summary: Summary, until = Number.MAX_SAFE_INTEGER): CachedSummary<Summary> {
    if (this.#invalidation || until <= Date.now()) return { summary, until: 0 };
    this.#mayBeCached = true;
    return { summary, until };
  }

  /** For an object that has just been made, and so was never listed. */
  start(): void {
    this.#mayBeCached = false;
  }

  /** Runs a transaction once the tenant has no summary that it would make stale. */
  async write<T>(transaction: () => T, changesSummary = (): boolean => true): Promise<T> {
    while (this.#mayBeCached && changesSummary()) {
      this.#invalidation ??= this.#invalidate().finally(() => {
        this.#invalidation = undefined;
      });
      await this.#invalidation;
    }
    return transaction();
  }

  async #invalidate(): Promise<void> {
    await this.tenant.invalidate(this.#kind, splitAddress(this.#ctx.id.name as string).name);
    this.#mayBeCached = false;
  }
}
