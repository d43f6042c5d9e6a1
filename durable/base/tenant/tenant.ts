import pLimit from "p-limit";
import type { KeyRecord } from "../../../src/base/core/access/grant.ts";
import type {
  Message,
  Raised,
  SigningWebhook,
  Webhook,
} from "../../../src/base/core/access/webhook.ts";
import { fail } from "../../../src/base/core/errors.ts";
import { quoted } from "../../../src/base/core/text/fold.ts";
import type { DurableBindings } from "../bindings.ts";
import type { Directory } from "../directory/directory.ts";
import { isCreated, migrate } from "../migrate.ts";
import { ReleaseObject, stubOf } from "../release.ts";
import { cursorAt, cursorName, PAGE_CHARACTERS, type Paging } from "../rows.ts";
import { AT_ONCE, Schedule } from "../schedule.ts";
import { Waiters } from "../waiters.ts";
import * as keys from "./keys.ts";
import * as members from "./members.ts";
import * as messages from "./messages.ts";
import { MIGRATIONS } from "./migrations.ts";
import { Roster } from "./roster.ts";
import { Sender } from "./sender.ts";
import * as webhooks from "./webhooks.ts";

/** How many members are listed or erased side by side. */
const SIDE_BY_SIDE = 16;

/** How many are erased in one request or alarm. On Cloudflare each may make 1,000 calls. */
const ERASED_AT_A_TIME = 30 * SIDE_BY_SIDE;

/** When an erasure goes on that a request began and could not finish. */
const ERASE_RETRY_MS = 30_000;

/** A page of a tenant's nodes or spaces. */
export interface MemberPage {
  /** As JSON, since the types of what crosses RPC must be plain. Each is a `CachedSummary`. */
  summaries: string[];
  templates: string[];
  damaged: string[];
  cursor: string | null;
}

/** The tenant's id while it is open. It is removed first when the tenant is erased. */
const OPEN_AS = "open_as";

/**
 * A tenant's keys, and the list of its nodes and spaces. Those are made and erased only through
 * here, one at a time, so none can exist unlisted and outlive the tenant.
 */
export class Tenant extends ReleaseObject {
  /** Not `blockConcurrencyWhile`: key checks should not wait for a node to be made. */
  readonly #inQueue = pLimit(1);
  readonly #roster = new Roster(this.ctx.storage.sql, this.env, this.ctx.id.name as string);
  readonly #readers = new Waiters();
  readonly #sender = new Sender(
    this.ctx,
    () => this.#isOpen,
    () => this.#schedule.update(),
  );
  /** A tenant that its alarm wakes and finds closed was cut short while it was being erased. */
  #erasureDue: number | undefined = AT_ONCE;
  readonly #schedule: Schedule = new Schedule(this.ctx, {
    webhooks: this.#sender,
    erasure: {
      due: () => (this.#isOpen ? undefined : this.#erasureDue),
      run: () => this.#inQueue(() => this.#eraseSome()),
    },
  });

  constructor(ctx: DurableObjectState, env: DurableBindings) {
    super(ctx, env);
    if (isCreated(ctx.storage)) migrate(ctx.storage, MIGRATIONS);
  }

  get #directory(): DurableObjectStub<Directory> {
    return stubOf(this.env.DIRECTORY, "directory");
  }

  get #isOpen(): boolean {
    return this.ctx.storage.kv.get(OPEN_AS) !== undefined;
  }

  get #sql(): SqlStorage {
    return this.#isOpen
      ? this.ctx.storage.sql
      : fail("unauthorized", "This key's tenant was deleted.");
  }

  #inTurn<T>(work: (sql: SqlStorage) => Promise<T>): Promise<T> {
    return this.#inQueue(() => work(this.#sql));
  }

  /** It does no harm to an open tenant, so the admin can mend one whose making was cut short. */
  open(): void {
    migrate(this.ctx.storage, MIGRATIONS);
    this.ctx.storage.kv.put(OPEN_AS, this.ctx.id.name);
  }

  addKey(hash: string, record: KeyRecord): void {
    keys.addKey(this.#sql, hash, record);
  }

  /** Whether the tenant can be used, and what each call for it needs to know. */
  status(name: string): { hasWebhooks: boolean } {
    // Only a tenant that the directory lists is asked, so there should be data.
    if (!isCreated(this.ctx.storage))
      fail("damaged", `The stored data of the tenant ${quoted(name)} is missing.`);
    return { hasWebhooks: webhooks.countWebhooks(this.#sql) > 0 };
  }

  findKey(name: string, hash: string): { key: KeyRecord | undefined; hasWebhooks: boolean } {
    return { ...this.status(name), key: keys.findKey(this.#sql, hash) };
  }

  listKeys(paging: Paging): { keys: keys.HashedKey[]; cursor: string | null } {
    return keys.listKeys(this.#sql, paging);
  }

  /** Whether there was such a key. The directory hears first, so that a failure can be mended by a retry. */
  async removeKey(id: string): Promise<boolean> {
    const hash = keys.hashOfKey(this.#sql, id);
    if (!hash) return false;
    await this.#directory.noteRevoked(hash);
    keys.removeKey(this.#sql, id);
    return true;
  }

  addWebhook(webhook: SigningWebhook): void {
    webhooks.addWebhook(this.#sql, webhook);
  }

  listWebhooks(): Webhook[] {
    return webhooks.allWebhooks(this.#sql).map(webhooks.withoutSecret);
  }

  /** For a backup, with their secrets. */
  dumpWebhooks(): SigningWebhook[] {
    return webhooks.allWebhooks(this.#sql);
  }

  enableWebhook(id: string): Webhook | undefined {
    if (this.#isOpen) this.#sender.enable(id);
    const webhook = webhooks.findWebhook(this.#sql, id);
    return webhook && webhooks.withoutSecret(webhook);
  }

  removeWebhook(id: string): boolean {
    return webhooks.removeWebhook(this.#sql, id);
  }

  acceptMessages(raised: Raised[]): void {
    if (this.#isOpen) this.#sender.accept(raised);
  }

  dumpMessages(cursor: string | undefined): ReturnType<typeof messages.page> {
    return messages.page(this.#sql, cursor);
  }

  loadMessage(webhook: string, message: Message): void {
    if (this.#isOpen) this.#sender.load(webhook, message);
  }

  has(kind: members.Kind, name: string): boolean {
    return members.findMember(this.#sql, kind, name) !== undefined;
  }

  /** Where a member's object is. */
  addressOf(kind: members.Kind, name: string): string | undefined {
    const member = members.findMember(this.#sql, kind, name);
    return member && this.#roster.addressOf(member);
  }

  /** As `addressOf`, for a member whose object holds nothing: refuses if that is damage. */
  checkIntact(kind: members.Kind, name: string): Promise<string | undefined> {
    return this.#inTurn(async () => {
      const member = await this.#roster.findMade(kind, name);
      return member && this.#roster.addressOf(member);
    });
  }

  /** Answers as soon as there is such a member, and otherwise after `waitMs`. */
  async waitFor(kind: members.Kind, name: string, waitMs: number): Promise<void> {
    if (!members.findMember(this.#sql, kind, name)?.made)
      await this.#readers.wait(`${kind}/${name}`, waitMs);
  }

  invalidate(kind: members.Kind, name: string): void {
    if (this.#isOpen) this.#roster.invalidate(kind, name);
  }

  /** Wakes only the members whose summaries it lacks. Others get their turns in between. */
  async list(kind: members.Kind, filter: members.Filter, paging: Paging): Promise<MemberPage> {
    const page: MemberPage = { summaries: [], templates: [], damaged: [], cursor: null };
    let [count, weight] = [0, 0];
    let cursor: string | null | undefined = paging.cursor;
    while (cursor !== null && count < paging.limit && weight < PAGE_CHARACTERS) {
      const wanted = Math.min(SIDE_BY_SIDE, paging.limit - count);
      const after: string | undefined = cursor;
      cursor = await this.#inTurn(async (sql) => {
        const next = members.membersAfter(sql, kind, filter, cursorName(after), wanted + 1);
        const some = next.slice(0, wanted);
        for (const entry of await Promise.all(some.map((member) => this.#roster.entryOf(member)))) {
          if (entry) page[entry[0]].push(entry[1]);
          weight += entry?.[1].length ?? 0;
        }
        return next.length > wanted ? cursorAt(some.at(-1)?.name ?? "") : null;
      });
      count += wanted;
    }
    return { ...page, cursor: cursor ?? null };
  }

  /** The template that a member of this name would start from, as JSON. */
  templateFor(kind: members.Kind, name: string): string | undefined {
    return members.templateFor(this.#sql, kind, name);
  }

  /**
   * Stores a template, and gives the one that was there, or null. With `expected`, it is stored
   * only if that is the one that was there.
   */
  putTemplate(
    kind: members.Kind,
    name: string,
    json: string,
    expected?: string | null,
  ): string | null {
    const found = members.findMember(this.#sql, kind, name)?.template ?? null;
    if (expected === undefined || expected === found)
      members.putTemplate(this.#sql, kind, name, json);
    return found;
  }

  /** Whether the member is new. Only then does its object get the `seed` to start from. */
  create(kind: members.Kind, name: string, seed: unknown): Promise<boolean> {
    return this.#inTurn(async () => {
      const isNew = await this.#roster.make(kind, name, seed);
      this.#readers.wake(`${kind}/${name}`);
      return isNew;
    });
  }

  /** For a restore: lists a member or template before it is loaded, so that an older name stays one. */
  expect(kind: members.Kind, name: string, older: boolean): void {
    members.addMember(this.#sql, kind, name, older);
  }

  /** Whether there was such a node, template or space. */
  remove(kind: members.Kind, name: string): Promise<boolean> {
    return this.#inTurn(async (sql) => {
      const member = members.findMember(sql, kind, name);
      if (member) await this.#roster.erase(member);
      if (member?.kind === "node") messages.removeOfNode(sql, member.name);
      return member !== undefined;
    });
  }

  /** Whether it holds nothing but keys. */
  isUnused(): boolean {
    return members.someMembers(this.#sql, 1).length + webhooks.countWebhooks(this.#sql) === 0;
  }

  memberAfter(kind: members.Kind, after: string): members.Member | undefined {
    return members.membersAfter(this.#sql, kind, {}, after, 1)[0];
  }

  /** Locks every key out at once, erases what one request can, and leaves the rest to the alarm. */
  erase(): Promise<void> {
    return this.#inQueue(() => this.#eraseSome());
  }

  override alarm(): Promise<void> {
    return this.#schedule.ring();
  }

  #eraseAgainAt(time: number): void {
    this.#erasureDue = time;
    this.#schedule.update();
  }

  async #eraseSome(): Promise<void> {
    const { storage, id } = this.ctx;
    const next = (): members.Member[] =>
      isCreated(storage) ? members.someMembers(storage.sql, SIDE_BY_SIDE) : [];
    storage.kv.delete(OPEN_AS);
    this.#eraseAgainAt(Date.now() + ERASE_RETRY_MS);
    this.#readers.wakeAll();
    for (let erased = 0; erased < ERASED_AT_A_TIME; erased += SIDE_BY_SIDE) {
      await Promise.all(next().map((member) => this.#roster.erase(member)));
    }
    // Only now, so that the caller of an erasure that failed can ask for it again.
    await this.#directory.release(id.name as string);
    if (next().length > 0) return this.#eraseAgainAt(AT_ONCE);
    this.#erasureDue = undefined;
    await this.#schedule.clear();
    await storage.deleteAll();
  }
}
