import { isOtherRelease } from "../../../durable/base/release.ts";
import { type ErrorCode, MemoryFusionError, OverloadedError } from "../core/errors.ts";
import { type LogFields, logFailure } from "./log.ts";

const HEADERS: Partial<Record<ErrorCode, Record<string, string>>> = {
  unauthorized: { "WWW-Authenticate": "Bearer" },
  rate_limited: { "Retry-After": "60" },
  unavailable: { "Retry-After": "1" },
};

/** A full disk or too few file descriptors, of which the runtime often gives only a reference. */
const STORAGE_FAULT = /SQLITE_(FULL|IOERR|CANTOPEN|READONLY)|internal error; reference/;

/** What the caller is told about anything thrown: never a stack trace. */
function refusalFor(error: unknown): MemoryFusionError {
  if (error instanceof MemoryFusionError) return error;
  // The platform marks the errors of a Durable Object that is too busy or was restarted.
  const marked = (mark: string): boolean => error instanceof Error && Reflect.get(error, mark);
  if (marked("overloaded")) {
    return new OverloadedError(
      "Storage is overloaded, so the outcome is unknown. Send fewer requests, in larger batches.",
    );
  }
  if (isOtherRelease(error)) {
    return new MemoryFusionError(
      "unavailable",
      "The service is being upgraded. A write with an id is safe to send again.",
    );
  }
  if (marked("retryable") || marked("durableObjectReset") || STORAGE_FAULT.test(String(error))) {
    return new MemoryFusionError(
      "unavailable",
      "Storage did not answer, so the outcome is unknown. A write with an id is safe to send again.",
    );
  }
  return new MemoryFusionError("internal", "The service failed. Its log has the cause.");
}

/** The refusal for anything thrown. The service's own failures, unlike the caller's, are logged. */
export function asRefusal(error: unknown, log: LogFields): MemoryFusionError {
  const refusal = refusalFor(error);
  log.error = refusal.code;
  if (refusal.status >= 500 && refusal.code !== "durable_disabled") logFailure(log, error);
  return refusal;
}

export function errorResponse(
  error: unknown,
  log: LogFields,
  headers: Record<string, string> = {},
): Response {
  const refusal = asRefusal(error, log);
  return Response.json(refusal, {
    status: refusal.status,
    headers: { ...headers, ...HEADERS[refusal.code] },
  });
}
