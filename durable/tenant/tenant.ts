import { DurableObject } from "cloudflare:workers";
import { objectAddress } from "../../src/core/access/address.ts";
import type { KeyRecord } from "../../src/core/access/grant.ts";
import { fail, MemoryFusionError, type Outcome, outcomeOf } from "../../src/core/errors.ts";
import type { Definition } from "../../src/core/fusion/definition.ts";
import type { DurableBindings } from "../bindings.ts";
import { isCreated, migrate } from "../migrate.ts";
import type { Paging } from "../rows.ts";
import * as keys from "./keys.ts";
import * as members from "./members.ts";
import { MIGRATIONS } from "./migrations.ts";

/** The tenant's id while it is open. It is removed first when the tenant is erased. */
const OPEN_AS = "open_as";

/**
 * A tenant's keys, and the list of its nodes and spaces. Those are made and erased only through
 * here, one at a time, so none can exist unlisted and outlive the tenant.
 */
export class Tenant extends DurableObject<DurableBindings> {
  #turn: Promise<unknown> = Promise.resolve();

  constructor(ctx: DurableObjectState, env: DurableBindings) {
    super(ctx, env);
    if (isCreated(ctx.storage)) migrate(ctx.storage, MIGRATIONS);
  }

  #id(): string {
    return (
      this.ctx.storage.kv.get<string>(OPEN_AS) ??
      fail("unauthorized", "This key's tenant was deleted.")
    );
  }

  #open<T>(work: (sql: SqlStorage) => T): Outcome<T> {
    return outcomeOf(() => {
      this.#id();
      return work(this.ctx.storage.sql);
    });
  }

  /** Not `blockConcurrencyWhile`: key checks should not wait for a node to be made. */
  #inTurn<T>(work: (sql: SqlStorage) => Promise<T>): Promise<Outcome<T>> {
    const result = this.#turn.then(async () => {
      try {
        return { value: await work(this.ctx.storage.sql) };
      } catch (error) {
        if (error instanceof MemoryFusionError) return error.toJSON();
        throw error;
      }
    });
    this.#turn = result.catch(() => undefined);
    return result;
  }

  /** Also opens the tenant, so the admin can mend one whose making was cut short. */
  addOwnerKey(id: string, hash: string, record: KeyRecord): void {
    migrate(this.ctx.storage, MIGRATIONS);
    this.ctx.storage.kv.put(OPEN_AS, id);
    keys.addKey(this.ctx.storage.sql, hash, record);
  }

  addKey(hash: string, record: KeyRecord): Outcome<void> {
    return this.#open((sql) => keys.addKey(sql, hash, record));
  }

  findKey(hash: string): Outcome<KeyRecord | undefined> {
    return this.#open((sql) => keys.findKey(sql, hash));
  }

  listKeys(paging: Paging): Outcome<{ keys: KeyRecord[]; cursor: string | null }> {
    return this.#open((sql) => keys.listKeys(sql, paging));
  }

  removeKey(id: string): Outcome<boolean> {
    return this.#open((sql) => keys.removeKey(sql, id));
  }

  has(kind: members.Kind, name: string): Outcome<boolean> {
    return this.#open((sql) => members.hasMember(sql, kind, name));
  }

  list(
    kind: members.Kind,
    patterns: string[] | undefined,
    paging: Paging,
  ): Outcome<{ names: string[]; cursor: string | null }> {
    return this.#open((sql) => members.listMembers(sql, kind, patterns, paging));
  }

  templateFor(name: string): Outcome<Definition | undefined> {
    return this.#open((sql) => members.templateFor(sql, name));
  }

  /** Whether the template is new. */
  putTemplate(template: Definition): Outcome<boolean> {
    return this.#open((sql) => {
      const existed = members.hasMember(sql, "node", template.node);
      members.putMember(sql, "node", template.node, template);
      return !existed;
    });
  }

  /** Whether the node is new. One that exists keeps its definition. */
  createNode(definition: Definition): Promise<Outcome<boolean>> {
    return this.#inTurn(async (sql) => {
      const address = objectAddress(this.#id(), definition.node);
      members.putMember(sql, "node", definition.node);
      return this.env.NODES.getByName(address).create(definition);
    });
  }

  prepareSpace(name: string): Promise<Outcome<void>> {
    return this.#inTurn(async (sql) => {
      const address = objectAddress(this.#id(), name);
      members.putMember(sql, "space", name);
      await this.env.SPACES.getByName(address).prepare(name);
    });
  }

  /** Whether there was such a node, template or space. */
  remove(kind: members.Kind, name: string): Promise<Outcome<boolean>> {
    return this.#inTurn(async (sql) => {
      const id = this.#id();
      if (!members.hasMember(sql, kind, name)) return false;
      await this.#eraseMember(id, kind, name);
      return true;
    });
  }

  async #eraseMember(id: string, kind: members.Kind, name: string): Promise<void> {
    const objects = kind === "node" ? this.env.NODES : this.env.SPACES;
    if (!name.endsWith("*")) await objects.getByName(objectAddress(id, name)).erase();
    members.removeMember(this.ctx.storage.sql, kind, name);
  }

  /** Locks every key out at once, then erases. If it is cut short, calling it again carries on. */
  erase(id: string): Promise<Outcome<void>> {
    return this.#inTurn(async (sql) => {
      if (!isCreated(this.ctx.storage)) return;
      this.ctx.storage.kv.delete(OPEN_AS);
      for (
        let some = members.someMembers(sql, 16);
        some.length > 0;
        some = members.someMembers(sql, 16)
      ) {
        await Promise.all(some.map(({ kind, name }) => this.#eraseMember(id, kind, name)));
      }
      await this.ctx.storage.deleteAll();
    });
  }
}
