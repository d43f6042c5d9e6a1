import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { VERSION } from "../src/base/core/version.ts";
import { ROOT } from "./support/serve.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const sources = ["src", "durable"].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(top, name)),
);

const layerOf = (path) =>
  path.startsWith("durable") ? "durable" : path.split("/")[1].replace(/\.ts$/, "");
const ruleOf = (path) => /^src\/core\/(fusion|shield|metabolism)\//.exec(path)?.[1];

const MAY_IMPORT = {
  core: [],
  api: ["core"],
  durable: ["core"],
  client: ["api", "core"],
  library: ["core"],
  server: ["api", "core"],
  cli: ["client", "api", "core"],
  web: ["client", "api", "core"],
  worker: ["server", "durable"],
  index: ["worker"],
};
const ONLY_IN = { hono: "server", "node:": "cli", "cloudflare:": "durable" };

/** Only these files choose the reader's language. All others take a `Reader` as an argument. */
const SHARED_WITH_SERVER = ["damage", "open-objects", "release", "turns"].map(
  (name) => `durable/${name}.ts`,
);
const MAKES_READER = ["src/library.ts", "src/server/handlers/rules.ts", "durable/space/reader.ts"];
const isEnglish = (path) => path.startsWith("src/core/english/");
const mayImportEnglish = (path, target) =>
  isEnglish(path) || (MAKES_READER.includes(path) && target === "src/core/english/reader.ts");

function breaches(path, text) {
  const layer = layerOf(path);
  const found = /\bsql\.exec\b/.test(text) && layer !== "durable" ? ["SQL"] : [];
  const imports = /^(?:import|export)( type)?\b[^;"]*?(?:from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm;
  for (const [, onlyTypes, listed, specifier = listed] of text.matchAll(imports)) {
    const home = Object.entries(ONLY_IN).find(([prefix]) => specifier.startsWith(prefix))?.[1];
    if (home && home !== layer) found.push(specifier);
    if (!/^\..*\.tsx?$/.test(specifier)) continue;
    const target = relative(ROOT, join(ROOT, dirname(path), specifier));
    const typesOfDurable =
      (onlyTypes || SHARED_WITH_SERVER.includes(target)) &&
      layer === "server" &&
      layerOf(target) === "durable";
    const allowed = [layer, ...MAY_IMPORT[layer]].includes(layerOf(target)) || typesOfDurable;
    const crossesRules = ruleOf(path) && ruleOf(target) && ruleOf(path) !== ruleOf(target);
    const needsEnglish = isEnglish(target) && !mayImportEnglish(path, target);
    if (!allowed || crossesRules || needsEnglish) found.push(specifier);
  }
  return found;
}

test("imports run one way", () => {
  expect(
    sources.flatMap((path) => breaches(path, read(path)).map((what) => `${path}: ${what}`)),
  ).toEqual([]);
});

test.each([
  ["src/core/a.ts", 'import { Hono } from "hono";'],
  ["src/client/a.ts", 'const fs = await import("node:fs");'],
  ["src/core/fusion/a.ts", 'import {\n  b,\n} from "../shield/b.ts";'],
  ["src/server/a.ts", 'import { Tenant } from "../../durable/tenant/tenant.ts";'],
  ["durable/a.ts", 'export { b } from "../src/api/b.ts";'],
  ["src/core/metabolism/a.ts", 'import { english } from "../english/reader.ts";'],
  ["src/core/space/a.ts", 'import type { Word } from "../english/grammar/word.ts";'],
  ["durable/space/reader.ts", 'import { analyse } from "../../src/core/english/analysis.ts";'],
  ["src/server/a.ts", 'sql.exec("SELECT 1");'],
])("the rule catches %s with %j", (path, text) => expect(breaches(path, text)).toHaveLength(1));

test("serve and Cloudflare run the same configuration", () => {
  const [wrangler, workerd] = [read("wrangler.toml"), read("src/cli/serve/workerd.capnp")];
  const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));
  expect(all(workerd, /compatibilityDate = "(.*)"/g)).toEqual(
    all(wrangler, /compatibility_date = "(.*)"/g),
  );
  expect(all(workerd, /"(\w+)", durableObjectNamespace = "(\w+)"/g)).toEqual(
    all(wrangler, /"(\w+)"\nclass_name = "(\w+)"/g),
  );
  expect(VERSION).toBe(JSON.parse(read("package.json")).version);
});
