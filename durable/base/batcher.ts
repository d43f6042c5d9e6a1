import { waitUntil } from "cloudflare:workers";

/** Gathers the calls that are made in one turn of the event loop, so that they can run together. */
export class Batcher<Call, Result> {
  readonly #open = new Map<string, { calls: Call[]; results: Promise<Result[]> }>();
  readonly #most: number;

  /** Past `most` calls for one key, the rest form a batch of their own. */
  constructor(most = Number.POSITIVE_INFINITY) {
    this.#most = most;
  }

  /** The first `run` that is given for a key gets all of the batch's calls, and gives a result for each. */
  async add(key: string, call: Call, run: (calls: Call[]) => Promise<Result[]>): Promise<Result> {
    let batch = this.#open.get(key);
    if (!batch || batch.calls.length === this.#most) {
      const calls: Call[] = [];
      const results = scheduler.wait(0).then(() => {
        if (this.#open.get(key)?.calls === calls) this.#open.delete(key);
        return run(calls);
      });
      // The others depend on this caller's timer and call, so those must outlive a lost connection.
      waitUntil(results.catch(() => undefined));
      batch = { calls, results };
      this.#open.set(key, batch);
    }
    const place = batch.calls.push(call) - 1;
    return (await batch.results)[place] as Result;
  }
}
