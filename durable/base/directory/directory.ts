import { randomHex } from "../../../src/base/core/random.ts";
import { fold } from "../../../src/base/core/text/fold.ts";
import type { DurableBindings } from "../bindings.ts";
import { migrate } from "../migrate.ts";
import { type Named, rowNamed } from "../older-names.ts";
import { ReleaseObject } from "../release.ts";
import { cursorAt, cursorName, type Paging, takePage } from "../rows.ts";
import { MIGRATIONS } from "./migrations.ts";

export type TenantEntry = Named & {
  id: string;
  /** The id of the backup that it was restored from, and 1 while that has yet to finish. */
  backup: string | null;
  restoring: number;
};

/** The one object that knows which tenants exist. A Worker asks it once for each, not each request. */
export class Directory extends ReleaseObject {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: DurableBindings) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  find(name: string): TenantEntry | undefined {
    const select = "SELECT * FROM tenants WHERE folded = ? AND (name = ? OR older)";
    const rows = this.#sql.exec<TenantEntry>(select, fold(name), name);
    return rowNamed(rows.toArray(), "tenant", name);
  }

  /** Gives a free name a random id, so that a tenant made again under it starts empty. */
  claim(name: string, backup: string | null = null, older = false): TenantEntry | undefined {
    if (this.find(name)) return undefined;
    const insert = "INSERT INTO tenants VALUES (?1, ?2, ?3, ?4, ?5, ?5 IS NOT NULL) RETURNING *";
    const row = [fold(name), name, Number(older), randomHex(12), backup];
    return this.#sql.exec<TenantEntry>(insert, ...row).one();
  }

  list(paging: Paging): { tenants: { tenant: string }[]; cursor: string | null } {
    const select = "SELECT name FROM tenants WHERE (folded, name) > (?, ?) ORDER BY folded, name";
    const last = cursorName(paging.cursor);
    const after = this.#sql.exec<{ name: string }>(select, fold(last), last);
    const { rows, cursor } = takePage(after, paging.limit, (row) => cursorAt(row.name));
    return { tenants: rows.map(({ name }) => ({ tenant: name })), cursor };
  }

  /** The tenant that has this id, or had it before it was restored. */
  findById(id: string): TenantEntry | undefined {
    const select =
      "SELECT * FROM tenants WHERE id IN (?1, (SELECT id FROM former_ids WHERE former = ?1))";
    return this.#sql.exec<TenantEntry>(select, id).toArray()[0];
  }

  /** Every id that a tenant's keys may hold. */
  idsOf(id: string): string[] {
    const select = "SELECT former FROM former_ids WHERE id = ?";
    return [
      id,
      ...this.#sql
        .exec<{ former: string }>(select, id)
        .toArray()
        .map((row) => row.former),
    ];
  }

  beginRestore(id: string, backup: string, older: boolean): void {
    const update =
      "UPDATE tenants SET backup = ?, older = max(older, ?), restoring = 1 WHERE id = ?";
    this.#sql.exec(update, backup, Number(older), id);
  }

  /** The old keys work from here on, and so never reach a tenant that is half restored. */
  finishRestore(id: string, formerIds: string[]): void {
    for (const former of formerIds) {
      if (!this.findById(former))
        this.#sql.exec("INSERT INTO former_ids VALUES (?, ?)", former, id);
    }
    this.#sql.exec("UPDATE tenants SET restoring = 0 WHERE id = ?", id);
  }

  noteRevoked(hash: string): void {
    this.#sql.exec("INSERT OR IGNORE INTO revoked_keys VALUES (?)", hash);
  }

  wasRevoked(hash: string): boolean {
    return this.#sql.exec("SELECT 1 FROM revoked_keys WHERE hash = ?", hash).toArray().length > 0;
  }

  release(id: string): void {
    this.#sql.exec("DELETE FROM former_ids WHERE id = ?", id);
    this.#sql.exec("DELETE FROM tenants WHERE id = ?", id);
  }
}
