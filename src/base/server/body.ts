import { LIMITS, tooLarge } from "../core/limits.ts";
import { decodeText } from "../core/text/decode.ts";

const DISCARD_MS = 500;

function refuse(): never {
  return tooLarge("The request body", LIMITS.bodyBytes, "bytes (8 MiB)", "Send it in parts.");
}

async function readCounting(body: ReadableStream<Uint8Array> | null): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) refuse();
    chunks.push(chunk);
  }
  return new Blob(chunks).bytes();
}

/**
 * The body as text, whatever its `Content-Type` says. Reading stops at the limit. Hono's body limit
 * is not used, because it would read a stranger's body before the key is checked.
 */
export async function readBody(request: Request): Promise<string> {
  const declared = request.headers.get("Content-Length");
  if (Number(declared) > LIMITS.bodyBytes) refuse();
  // The runtime holds a body to its declared length, and reads it faster than a loop can.
  const bytes = declared ? await request.bytes() : await readCounting(request.body);
  if (bytes.length > LIMITS.bodyBytes) refuse();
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
