/** An endpoint that speaks OpenAI's API, and the model to ask there. */
export interface Endpoint {
  /** The API's base, such as `https://host/v1`, or the whole address of the one route that is used. */
  url: string;
  name: string;
  key?: string | undefined;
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
