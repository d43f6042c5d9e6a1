import { fail } from "../core/errors.ts";
import type { Call } from "./handler.ts";

/** The `Idempotency-Key` header. The IETF draft writes it in quotes, and most clients without. */
export function idempotencyKeyOf({ request, fromModel }: Call): string | undefined {
  // An MCP client sends the same headers with every call.
  const sent = fromModel ? null : request.headers.get("Idempotency-Key");
  if (!sent) return undefined;
  const key = /^"(.*)"$/.exec(sent)?.[1]?.replace(/\\(["\\])/g, "$1") ?? sent;
  return key || fail("bad_request", "The Idempotency-Key is empty.");
}
