/** The origin that the caller used, which behind a proxy that ends TLS is not the request's own. */
export function originOf(request: Request): string {
  const url = new URL(request.url);
  if (request.headers.get("X-Forwarded-Proto") === "https") url.protocol = "https:";
  return url.origin;
}
