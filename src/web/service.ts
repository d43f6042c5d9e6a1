import { type Client, createClient } from "../client/index.ts";

/** The service that served this page. */
export function connect(key?: string): Client {
  return createClient({ url: location.origin, key, retries: 1 });
}

export const anyone = connect();
