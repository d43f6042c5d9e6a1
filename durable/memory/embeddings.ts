// A client of any endpoint that speaks OpenAI's embeddings API.

import * as z from "zod";
import { adviceOn, type Endpoint, requestTo } from "../../src/memory/core/openai.ts";
import { quantize } from "../../src/memory/core/space/recall/vectors.ts";

export interface Failure {
  /** Safe to log and show: it quotes no text, key or answer. */
  cause: string;
  /** Whether other texts, or fewer, might have succeeded. */
  mayBeInput: boolean;
}

/** This keeps a block of signs, and a batch's answer, far below the limits on a row and on memory. */
const MOST_DIMENSIONS = 8_192;

const answer = z.object({
  data: z.array(
    z.object({
      index: z.int().default(0),
      embedding: z.array(z.number()).min(1).max(MOST_DIMENSIONS),
    }),
  ),
});

/** One vector for each text, all of one length. */
export async function embed(
  endpoint: Endpoint,
  texts: readonly string[],
  timeoutMs: number,
): Promise<Int8Array[] | Failure> {
  // A pending timer would keep the object awake and billed, so this one is cleared.
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  let cause = "it could not be reached; check EMBEDDING_URL";
  try {
    const request = requestTo(endpoint, "/embeddings", { input: texts });
    const response = await fetch(request, { signal: abort.signal });
    if (!response.ok) {
      await response.body?.cancel();
      const advice = adviceOn(response.status, "EMBEDDING");
      return { cause: `it answered with status ${response.status}${advice}`, mayBeInput: !advice };
    }
    cause = "its answer was not one vector for each text";
    const data = answer.parse(await response.json()).data.sort((a, b) => a.index - b.index);
    const lengths = new Set(data.map(({ embedding }) => embedding.length));
    if (data.length === texts.length && lengths.size === 1)
      return data.map(({ embedding }) => quantize(embedding));
  } catch {
    if (abort.signal.aborted) cause = `it took more than ${timeoutMs / 1_000} seconds`;
  } finally {
    clearTimeout(timer);
  }
  return { cause, mayBeInput: true };
}
