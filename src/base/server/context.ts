import { ContextKind, type KeyRecord } from "../core/access/grant.ts";
import { fail } from "../core/errors.ts";
import * as field from "../core/input/fields.ts";
import { parseInput } from "../core/input/parse.ts";
import { headerText } from "./keys.ts";

/** The context is the key's, or what the host says in headers. It is never the model's to say. */
export function contextOf(
  key: KeyRecord,
  request: Request,
): { kind: ContextKind; session?: string } {
  const [kindSent, sessionSent] = [
    request.headers.get("X-Memory-Context"),
    headerText(request, "X-Memory-Session"),
  ];
  const kind = kindSent ? parseInput(ContextKind, kindSent, "X-Memory-Context") : key.context;
  const session = sessionSent ? parseInput(field.id, sessionSent, "X-Memory-Session") : undefined;
  if (key.context === "direct") {
    // The key's own session may be a trusted one, and must not pass to another chat.
    return { kind, session: session ?? (kind === "direct" ? key.session : undefined) };
  }
  if (kind !== key.context || (session !== undefined && session !== key.session)) {
    fail(
      "forbidden",
      `A ${key.context} key cannot change its context or claim a session. Drop the X-Memory headers.`,
    );
  }
  return { kind, session: key.session };
}
