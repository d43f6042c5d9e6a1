import { type ErrorCode, MemoryFusionError } from "../core/errors.ts";

const HEADERS: Partial<Record<ErrorCode, Record<string, string>>> = {
  unauthorized: { "WWW-Authenticate": "Bearer" },
  rate_limited: { "Retry-After": "60" },
  unavailable: { "Retry-After": "1" },
};

/** The platform marks the errors of a Durable Object that was restarted or is too busy. */
function isTransient(error: unknown): boolean {
  const marks = ["retryable", "overloaded", "durableObjectReset"];
  return error instanceof Error && marks.some((mark) => Reflect.get(error, mark));
}

/** What the caller is told about anything thrown: never a stack trace. */
export function asRefusal(error: unknown): MemoryFusionError {
  if (error instanceof MemoryFusionError) return error;
  console.error(error);
  return isTransient(error)
    ? new MemoryFusionError(
        "unavailable",
        "Storage did not answer, so the outcome is unknown. A write with an id is safe to send again.",
      )
    : new MemoryFusionError("internal", "The service failed. Its log has the cause.");
}

export function errorResponse(error: unknown, headers: Record<string, string> = {}): Response {
  const refusal = asRefusal(error);
  return Response.json(refusal, {
    status: refusal.status,
    headers: { ...headers, ...HEADERS[refusal.code] },
  });
}

export function wrongMethod(method: string, headers: { Allow: string }): Response {
  const detail = `This route takes ${headers.Allow}, not ${method}.`;
  return errorResponse(new MemoryFusionError("method_not_allowed", detail), headers);
}
