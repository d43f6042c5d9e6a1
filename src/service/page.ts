// The page comes from the Worker's own bundle, because plain workerd has no assets service.
import { Hono } from "hono";
import { etag } from "hono/etag";
import style from "../../dist/page/built/main.css.txt";
import script from "../../dist/page/built/main.js.txt";
import icon from "../../dist/page/icon.svg.txt";
import html from "../../dist/page/index.html.txt";

/** The page holds an owner's key and shows text that strangers may have planted in a memory. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const HEADERS = {
  "Content-Security-Policy": CONTENT_SECURITY_POLICY,
  "Cross-Origin-Opener-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  // Kept, but checked by its ETag on each visit, so that no page outlives the API it was built for.
  "Cache-Control": "no-cache",
};

export function pageRoutes(basePath: string): Hono {
  const page = new Hono();
  // Relative addresses would break at `/mf`, which unlike `/mf/` is not a folder to a browser.
  const addressed = html.replace(/(?<= (?:href|src)=")(?=\/)/g, basePath);
  for (const [path, type, text] of [
    ["/", "text/html", addressed],
    ["/page/main.js", "text/javascript", script],
    ["/page/main.css", "text/css", style],
    ["/page/icon.svg", "image/svg+xml", icon],
  ] as const) {
    const headers = { ...HEADERS, "Content-Type": `${type}; charset=utf-8` };
    page.get(path, etag(), () => new Response(text, { headers }));
  }
  return page;
}
