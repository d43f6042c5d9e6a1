import { Webhook } from "standardwebhooks";
import type { Failure } from "../../../src/base/core/access/delivery.ts";
import type { Message, SigningWebhook } from "../../../src/base/core/access/webhook.ts";
import { host } from "../host.ts";

const ANSWER_SECONDS = 15;

/** Posts one message, and says what went wrong if anything did. */
export async function post(
  { url, secret }: SigningWebhook,
  { id, body }: Message,
): Promise<Failure | undefined> {
  const now = new Date();
  const request = new Request(url, {
    method: "POST",
    body,
    headers: {
      "Content-Type": "application/json",
      "User-Agent": "memory-fusion",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(secret).sign(id, now, body),
    },
    redirect: "manual",
  });
  // The runtime checks the address that it connects to, so a name that resolves inward fails too.
  const network = host.publicNetwork;
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), ANSWER_SECONDS * 1000);
  try {
    const { signal } = timeout;
    const response = await (network?.fetch(request, { signal }) ?? fetch(request, { signal }));
    await response.body?.cancel();
    if (response.ok) return undefined;
    const { status, headers } = response;
    const redirect = status < 400 ? " Redirects are not followed." : "";
    const detail = `The receiver answered ${status}.${redirect}`;
    return { detail, status, retryAfter: headers.get("Retry-After") };
  } catch {
    if (timeout.signal.aborted)
      return { detail: `The receiver did not answer in ${ANSWER_SECONDS} seconds.` };
    const advice = " Only public addresses are allowed, unless serve is given --local-webhooks.";
    return { detail: `The receiver could not be reached.${network ? advice : ""}` };
  } finally {
    clearTimeout(timer);
  }
}
