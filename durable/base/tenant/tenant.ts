import type { KeyRecord } from "../../../src/base/core/access/grant.ts";
import type {
  Message,
  Raised,
  SigningWebhook,
  Webhook,
} from "../../../src/base/core/access/webhook.ts";
import type { Deletion } from "../../../src/base/core/deletion.ts";
import { digestOf } from "../../../src/base/core/digest.ts";
import { fail } from "../../../src/base/core/errors.ts";
import type { Restore } from "../../../src/base/core/site.ts";
import { fold, quoted } from "../../../src/base/core/text/fold.ts";
import type { DurableBindings } from "../bindings.ts";
import type { Directory } from "../directory/directory.ts";
import { host } from "../host.ts";
import { isCreated, migrate } from "../migrate.ts";
import { ReleaseObject, stubOf } from "../release.ts";
import { cursorAt, cursorName, PAGE_CHARACTERS, type Paging } from "../rows.ts";
import { AT_ONCE, Schedule } from "../schedule.ts";
import { Waiters } from "../waiters.ts";
import * as deletions from "./deletions.ts";
import * as keys from "./keys.ts";
import * as members from "./members.ts";
import * as messages from "./messages.ts";
import { MIGRATIONS } from "./migrations.ts";
import { Queue } from "./queue.ts";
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
  /** For each template, a digest that changes whenever it does. */
  digests: Record<string, string>;
  damaged: string[];
  cursor: string | null;
}

/** The tenant's id while it is open. It is removed first when the tenant is erased. */
const OPEN_AS = "open_as";

/**
 * A tenant's keys, and the list of its nodes and spaces. Those are made and erased only through
 * here, and each name in turn, so none can exist unlisted and outlive the tenant.
 */
export class Tenant extends ReleaseObject {
  /** Not `blockConcurrencyWhile`: key checks should not wait for a node to be made. */
  readonly #queue = new Queue();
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
      run: () => this.#queue.add(() => this.#eraseSome()),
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

  /** Work on one name, or without one, on all of them. */
  #inTurn<T>(name: string | undefined, work: (sql: SqlStorage) => Promise<T>): Promise<T> {
    return this.#queue.add(() => work(this.#sql), name && fold(name));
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

  /** As `status`, for a tenant that is made without a key. One that is being erased stays closed. */
  openIfNew(name: string): { hasWebhooks: boolean } {
    if (!isCreated(this.ctx.storage)) this.open();
    return this.status(name);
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

  /** As `addressOf`, but a node that is missing is first made from its template, if it has one. */
  async addressOrMade(name: string): Promise<string | undefined> {
    const listed = this.addressOf("node", name);
    const template = listed ? undefined : this.templateFor("node", name);
    if (template) await this.create("node", name, { name, template });
    return listed ?? this.addressOf("node", name);
  }

  /** As `addressOf`, for a member whose object holds nothing: refuses if that is damage. */
  checkIntact(kind: members.Kind, name: string): Promise<string | undefined> {
    return this.#inTurn(name, async () => {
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
    const page: MemberPage = {
      summaries: [],
      templates: [],
      digests: {},
      damaged: [],
      cursor: null,
    };
    let [count, weight] = [0, 0];
    let cursor: string | null | undefined = paging.cursor;
    while (cursor !== null && count < paging.limit && weight < PAGE_CHARACTERS) {
      const wanted = Math.min(SIDE_BY_SIDE, paging.limit - count);
      const after: string | undefined = cursor;
      cursor = await this.#inTurn(undefined, async (sql) => {
        const next = members.membersAfter(sql, kind, filter, cursorName(after), wanted + 1);
        const some = next.slice(0, wanted);
        for (const { name, template } of some)
          if (template) page.digests[name] = digestOf(template);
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

  /** A template of nodes as JSON, or null, and the generation that it has or would have. */
  nodeTemplate(name: string): { json: string | null; generation: number } {
    const json = members.findMember(this.#sql, "node", name)?.template ?? null;
    return { json, generation: deletions.generationNamed(this.#sql, name) };
  }

  /** Whether it was stored. It is not if what `nodeTemplate` gave has changed since. */
  replaceNodeTemplate(
    name: string,
    json: string,
    read: ReturnType<Tenant["nodeTemplate"]>,
  ): boolean {
    const isSame = read.generation === deletions.generationNamed(this.#sql, name);
    return isSame && this.putTemplate("node", name, json, read.json) === read.json;
  }

  /**
   * Whether the member is new. Only then does its object get the `seed` to start from. With
   * `generation`, a node is made only if that is still the name's.
   */
  create(kind: members.Kind, name: string, seed: unknown, generation?: number): Promise<boolean> {
    return this.#inTurn(name, async (sql) => {
      const own = kind === "node" ? deletions.generationNamed(sql, name) : 0;
      if (own !== (generation ?? own))
        fail("deleted", `The node ${quoted(name)} was deleted meanwhile.`);
      const isNew = await this.#roster.make(kind, name, seed, own);
      this.#readers.wake(`${kind}/${name}`);
      return isNew;
    });
  }

  /** For a restore: lists a member or template before it is loaded, so that an older name stays one. */
  expect(kind: members.Kind, name: string, older: boolean): void {
    members.addMember(this.#sql, kind, name, older);
  }

  noteRestore(restore: Restore): void {
    this.ctx.storage.kv.put("restore", restore);
  }

  lastRestore(): Restore | undefined {
    return this.ctx.storage.kv.get("restore");
  }

  /** The deletion is stored in the same turn as the member leaves the list, so no crash comes between. */
  async #erase(member: members.Member, deletion?: Deletion): Promise<void> {
    const { sql } = this.ctx.storage;
    await this.#roster.erase(member);
    if (member.kind === "node") messages.removeOfNode(sql, member.name);
    if (deletion) deletions.addDeletion(sql, deletion);
    // On a full disk this fails, and a deletion is then what makes room.
    await host.disk?.markForVacuum(this.ctx.id).catch(() => undefined);
  }

  /** Erases it here alone. Whether there was such a node, template or space. */
  remove(kind: members.Kind, name: string): Promise<boolean> {
    return this.#inTurn(name, async (sql) => {
      const member = members.findMember(sql, kind, name);
      if (member) await this.#erase(member);
      return member !== undefined;
    });
  }

  /** Ends a node or template on every replica. A damaged node is erased only here, so that a sync repairs it. */
  end(name: string): Promise<{ local: boolean } | undefined> {
    return this.#inTurn(name, async (sql) => {
      const member = members.findMember(sql, "node", name);
      if (!member) return undefined;
      const local = await this.#roster.isDamaged(member);
      const generation = deletions.generationNamed(sql, name) + 1;
      await this.#erase(member, local ? undefined : { digest: digestOf(name), generation });
      return { local };
    });
  }

  generationOf(name: string): number {
    return deletions.generationNamed(this.#sql, name);
  }

  deletionsAfter(position: number): deletions.DeletionPage {
    return deletions.deletionsAfter(this.#sql, position);
  }

  /**
   * Takes in other replicas' deletions, and gives the names that they have erased here. Unless they
   * are known to be `of` one name, each node's is hashed to find out.
   */
  mergeDeletions(heard: Deletion[], of?: string): Promise<string[]> {
    return this.#inTurn(of, async (sql) => {
      const news = heard.filter(
        ({ digest, generation }) => generation > deletions.generationOf(sql, digest),
      );
      if (news.length === 0) return [];
      const named = of === undefined ? members.nodeNames(sql) : [of];
      const names = new Map(named.map((name) => [digestOf(name), name]));
      const erased: string[] = [];
      for (const deletion of news) {
        const member = members.findMember(sql, "node", names.get(deletion.digest) ?? "");
        if (member) {
          await this.#erase(member, deletion);
          erased.push(member.name);
        } else deletions.addDeletion(sql, deletion);
      }
      return erased;
    });
  }

  /** Whether it holds nothing but keys. */
  isUnused(): boolean {
    const held = [members.someMembers(this.#sql, 1), this.deletionsAfter(0).deletions];
    return held.flat().length + webhooks.countWebhooks(this.#sql) === 0;
  }

  memberAfter(kind: members.Kind, after: string): members.Member | undefined {
    return members.membersAfter(this.#sql, kind, {}, after, 1)[0];
  }

  /** Locks every key out at once, erases what one request can, and leaves the rest to the alarm. */
  erase(): Promise<void> {
    return this.#queue.add(() => this.#eraseSome());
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
