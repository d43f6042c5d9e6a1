import type { KeyRecord } from "../../base/core/access/grant.ts";
import { fail } from "../../base/core/errors.ts";
import * as field from "../../base/core/input/fields.ts";
import { parseInput } from "../../base/core/input/parse.ts";
import type { KeyedCall } from "../../base/server/handler.ts";
import { headerText } from "../../base/server/keys.ts";
import type { Writer } from "../../counters/core/plan.ts";
import { type Context, ContextKind } from "../core/shield/policy.ts";
import type { Actor } from "../core/space/actor.ts";

/** The context is the key's, or what the host says in headers. It is never the model's to say. */
export function contextOf(key: KeyRecord, request: Request): Context {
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

export function actorOf({ caller: { key }, request }: KeyedCall): Actor {
  const { source, stores, basis } = key;
  return { source, stores, basis, context: contextOf(key, request), bound: key.role !== "owner" };
}

export function writerOf({ caller: { key, hasWebhooks } }: KeyedCall): Writer {
  const { id: keyId, source, basis, role } = key;
  return { source, basis, mayNameOthers: role === "owner", keyId, hasWebhooks };
}
