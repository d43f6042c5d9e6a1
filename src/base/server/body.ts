import { LIMITS, tooLarge } from "../core/limits.ts";
import { decodeText } from "../core/text/decode.ts";

const DISCARD_MS = 500;

/** A stream's bytes, unless there are more than `most`. */
export async function readAtMost(
  stream: ReadableStream<Uint8Array> | null,
  most: number,
): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream ?? []) {
    size += chunk.length;
    if (size > most) return undefined;
    chunks.push(chunk);
  }
  return new Blob(chunks).bytes();
}

function refuse(): never {
  return tooLarge("The request body", LIMITS.bodyBytes, "bytes (8 MiB)", "Send it in parts.");
}

/**
 * The body as text, whatever its `Content-Type` says. Reading stops at the limit. Hono's body limit
 * is not used, because it would read a stranger's body before the key is checked.
 */
export async function readBody(request: Request): Promise<string> {
  const declared = request.headers.get("Content-Length");
  if (Number(declared) > LIMITS.bodyBytes) refuse();
  // The runtime holds a body to its declared length, and reads it faster than a loop can.
  const bytes = declared ? await request.bytes() : await readAtMost(request.body, LIMITS.bodyBytes);
  if (!bytes || bytes.length > LIMITS.bodyBytes) refuse();
  return decodeText(bytes, "The request body");
}

/**
 * Lets a refused request finish sending, for a moment. Closing on it in mid-flow would show its
 * sender a broken connection instead of the refusal.
 */
export async function discardBody(request: Request): Promise<void> {
  if (request.bodyUsed || !request.body) return;
  const drained = request.body.pipeTo(new WritableStream(), {
    signal: AbortSignal.timeout(DISCARD_MS),
  });
  await Promise.race([drained.catch(() => undefined), scheduler.wait(DISCARD_MS)]);
}
