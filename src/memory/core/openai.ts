/** An endpoint that speaks OpenAI's API, and the model to ask there. */
export interface Endpoint {
  /** The API's base, such as `https://host/v1`, or the whole address of the one route that is used. */
  url: string;
  name: string;
  key?: string | undefined;
}

/** The settings of a chat model that reads free text, and of an embeddings API for search by meaning. */
export type EndpointEnv = Partial<Record<`${Use}_${"URL" | "NAME" | "KEY"}`, string>>;
type Use = "MODEL" | "EMBEDDING";

export function endpointOf(bindings: object, use: Use): Endpoint | undefined {
  const env: EndpointEnv = bindings;
  const url = env[`${use}_URL`];
  return url ? { url, name: env[`${use}_NAME`] ?? "", key: env[`${use}_KEY`] } : undefined;
}

/** What to add to the words for a status that does not depend on the text that was sent. */
export function adviceOn(status: number, use: Use): string {
  if (status === 401 || status === 403) return `; check ${use}_KEY`;
  if (status === 404) return `; check ${use}_URL and ${use}_NAME`;
  return status === 429 ? "; its rate limit or quota is used up" : "";
}

export function requestTo({ url, name, key }: Endpoint, route: string, body: object): Request {
  const address = new URL(url);
  address.pathname = address.pathname.replace(new RegExp(`(?:${route})?/?$`), route);
  return new Request(address, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model: name, ...body }),
    // Following a redirect would hand the key and the text to an address that nobody configured.
    redirect: "manual",
  });
}
