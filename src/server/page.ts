// The page comes from the Worker's own bundle, because plain workerd has no assets service.
import { Hono } from "hono";
import { etag } from "hono/etag";
import style from "../../dist/page/built/main.css.txt";
import script from "../../dist/page/built/main.js.txt";
import icon from "../../dist/page/icon.svg.txt";
import html from "../../dist/page/index.html.txt";
import { wrongMethod } from "./failure.ts";

const FILES = [
  { path: "/", type: "text/html", text: html },
  { path: "/page/main.js", type: "text/javascript", text: script },
  { path: "/page/main.css", type: "text/css", text: style },
  { path: "/page/icon.svg", type: "image/svg+xml", text: icon },
];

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

export const page = new Hono();

for (const { path, type, text } of FILES) {
  const headers = { ...HEADERS, "Content-Type": `${type}; charset=utf-8` };
  page.get(path, etag(), () => new Response(text, { headers }));
  page.all(path, ({ req }) => wrongMethod(req.method, { Allow: "GET" }));
}
