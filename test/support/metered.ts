import { readFileSync } from "node:fs";
import { alteredBuild, serve } from "./serve.ts";

/**
 * A server with `GET /meter`, which gives the rows written since it was last asked, and the most
 * bytes ever bound to one statement. Past `heapMb` of long-lived objects, workerd dies.
 */
export function serveMetered(heapMb = 1024) {
  const edit = (config) =>
    config
      .replace("modules = [", 'modules = [(name = "meter.js", esModule = embed "meter.js"), ')
      .replace("sockets = [", `v8Flags = ["--max-old-space-size=${heapMb}"], sockets = [`);
  const meter = readFileSync(new URL("meter.js", import.meta.url), "utf8");
  return serve({ command: alteredBuild(edit, { "meter.js": meter }) });
}
