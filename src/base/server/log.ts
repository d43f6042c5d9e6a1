// What an operator sees. A line holds names and numbers only: never a URL, a header or a body,
// since keys and the text of memories travel in those.
import type { ErrorCode } from "../core/errors.ts";
import type { Env } from "./env.ts";

/** What is known of a request so far. Each step that learns something fills it in. */
export interface LogFields {
  method?: string;
  operation?: string;
  /** The MCP tool, when one was called. */
  tool?: string;
  tenant?: string;
  node?: string;
  space?: string;
  error?: ErrorCode;
}

/** Notes the tenant, node or space that a checked input names. */
export function logNames(fields: LogFields, input: Record<string, unknown>): void {
  for (const field of ["tenant", "node", "space"] as const) {
    const name = input[field];
    if (typeof name === "string") fields[field] = name;
  }
}

function line(fields: object): string {
  return JSON.stringify({ time: new Date().toISOString(), ...fields });
}

export function logRequest(env: Env, fields: LogFields, status: number, began: number): void {
  if (env.REQUEST_LOG === "json") console.log(line({ ...fields, status, ms: Date.now() - began }));
}

/** A failure is always logged, whether or not requests are. */
export function logFailure(fields: LogFields, error: unknown): void {
  const root = (error instanceof Error && error.cause) || error;
  const cause = (root instanceof Error && root.stack) || String(root);
  console.error(line({ ...fields, cause }));
}
