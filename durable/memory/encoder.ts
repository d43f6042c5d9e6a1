// Everything in a space that waits for the embeddings endpoint. No transaction spans a wait, so
// whatever was read before one is checked again after it.
import type { Endpoint } from "../../src/memory/core/openai.ts";
import type { SpaceMemory } from "../../src/memory/core/space/memory.ts";
import { embeddedText } from "../../src/memory/core/space/recall/vectors.ts";
import { withoutSecrets } from "../../src/memory/core/space/secrets/mask.ts";
import { DEFAULT_SETTINGS } from "../../src/memory/core/space/settings.ts";
import { AT_ONCE } from "../base/schedule.ts";
import { embed, type Failure } from "./embeddings.ts";
import { SpaceStore } from "./store.ts";

/** Workers AI takes at most 100 texts in a request. */
const BATCH = 64;
const BATCH_TIMEOUT_MS = 30_000;
const SEARCH_TIMEOUT_MS = 3_000;
const RELATED_TIMEOUT_MS = 300;
const FIRST_RETRY_MS = 2_000;
const LAST_RETRY_MS = 3_600_000;

/** A question's vector, and what its asker should know about the search. */
export interface Meaning {
  vector?: Int8Array | undefined;
  notices?: string[] | undefined;
}

const UNFILLED = "Some memories have no vector yet, so only their words were searched.";

export class Encoder {
  /** Halved when a batch fails, to find a text that is refused or a size that is taken. */
  #batch = BATCH;
  readonly #storage: DurableObjectStorage;
  readonly #endpoint: Endpoint;

  constructor(storage: DurableObjectStorage, endpoint: Endpoint) {
    this.#storage = storage;
    this.#endpoint = endpoint;
  }

  /** It changes nothing that the space's summary shows, so the tenant may keep that. */
  #transact<T>(work: (space: SpaceStore) => T): T | undefined {
    if (this.#storage.kv.get("head") === undefined) return undefined;
    return this.#storage.transactionSync(() => work(new SpaceStore(this.#storage, Date.now())));
  }

  #masked<T>(value: T): Promise<T> {
    return withoutSecrets(this.#transact(({ settings }) => settings) ?? DEFAULT_SETTINGS, value);
  }

  /** The old vectors go only once the new model has answered, so a mistyped name loses none. */
  #answered(space: SpaceStore, [vector]: Int8Array[]): void {
    const isNew = space.memories.vectors.adopt(this.#endpoint.name, vector?.length ?? 0);
    if (!isNew && !space.head.backoff) return;
    space.head.backoff = undefined;
    space.saveHead();
  }

  /** When `fill` next has work. */
  due({ head, memories }: SpaceStore): number | undefined {
    const due = memories.vectors.nextDue(this.#endpoint.name);
    return due === null ? undefined : Math.max(due, head.backoff?.until ?? 0);
  }

  /** Makes one batch of vectors. */
  async fill(): Promise<void> {
    const batch = this.#transact(({ memories, now }) =>
      memories.vectors.due(this.#endpoint.name, now, this.#batch),
    );
    if (!batch) return;
    const texts = (await this.#masked(batch)).map(embeddedText);
    const answer = texts.length > 0 ? await embed(this.#endpoint, texts, BATCH_TIMEOUT_MS) : [];
    if ("cause" in answer) return this.#recover(batch, answer);
    this.#batch = Math.min(BATCH, 2 * this.#batch);
    this.#transact((space) => {
      if (answer.length > 0) this.#answered(space, answer);
      const made = batch.flatMap((sent, at) =>
        unchanged(space, sent).map((memory) => ({ memory, vector: answer[at] })),
      );
      space.memories.vectors.put(made);
      space.memories.vectors.advance();
      space.saveHead();
    });
  }

  /** Servers refuse a text with many statuses, 500 among them, so a harmless one tells who is at fault. */
  async #recover(batch: SpaceMemory[], failure: Failure): Promise<void> {
    console.warn(`The embeddings endpoint failed: ${failure.cause}.`);
    const probe = failure.mayBeInput
      ? await embed(this.#endpoint, ["hello"], BATCH_TIMEOUT_MS)
      : failure;
    this.#batch = Math.ceil(batch.length / 2);
    this.#transact((space) => {
      if ("cause" in probe) {
        const wait = Math.min(2 * (space.head.backoff?.wait ?? FIRST_RETRY_MS / 2), LAST_RETRY_MS);
        space.head.backoff = { wait, until: space.now + wait };
        return space.saveHead();
      }
      this.#answered(space, probe);
      if (batch.length > 1) return;
      for (const { id } of unchanged(space, batch[0] as SpaceMemory))
        space.memories.vectors.postpone(id, space.now);
    });
  }

  /** For the reply to a write that has been saved, which does without them sooner than be slow. */
  async ifQuick(facts: readonly SpaceMemory[]): Promise<Int8Array[] | undefined> {
    if (facts.length === 0 || !this.#transact(({ head }) => head.vectors && !head.backoff))
      return undefined;
    const answer = await embed(this.#endpoint, facts.map(embeddedText), RELATED_TIMEOUT_MS);
    if ("cause" in answer) return undefined;
    this.#transact((space) => this.#answered(space, answer));
    return answer;
  }

  async meaningOf(question: string | undefined): Promise<Meaning> {
    if (!question?.trim() || !this.#transact(({ head }) => head.indexed)) return {};
    const answer = await embed(this.#endpoint, [await this.#masked(question)], SEARCH_TIMEOUT_MS);
    if ("cause" in answer) {
      const notice = `Only words were searched, because the embeddings endpoint failed: ${answer.cause}.`;
      return { notices: [notice] };
    }
    const due = this.#transact((space) => {
      this.#answered(space, answer);
      return space.memories.vectors.nextDue(this.#endpoint.name);
    });
    return { vector: answer[0], notices: due === AT_ONCE ? [UNFILLED] : undefined };
  }
}

/** The memory as it is now, unless it was erased or corrected while its text was at the endpoint. */
function unchanged({ memories }: SpaceStore, sent: SpaceMemory): SpaceMemory[] {
  const memory = memories.get(sent.id);
  return memory && embeddedText(memory) === embeddedText(sent) ? [memory] : [];
}
