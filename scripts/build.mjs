// Builds everything that the package ships into `dist/`.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
// First, because the Worker carries it.
await import("./build-page.mjs");

const shared = { bundle: true, format: "esm", target: "es2023", logLevel: "warning" };

await Promise.all([
  // Split, so that workerd starts without parsing the language files, the shell parser or MCP.
  build({
    ...shared,
    entryPoints: { worker: "src/index.ts" },
    outdir: "dist/worker",
    splitting: true,
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:workers"],
  }),
  // Split, so that the shell parser and the language files load only when their rule is called.
  build({
    ...shared,
    entryPoints: { library: "src/library.ts", client: "src/client/index.ts" },
    outdir: "dist/lib",
    platform: "neutral",
    splitting: true,
    packages: "external",
  }),
  // Bundled and split, so that the hook, which runs before every tool call, loads only its own code.
  build({
    ...shared,
    entryPoints: ["src/cli/main.ts"],
    outdir: "dist/cli",
    platform: "node",
    splitting: true,
    external: ["workerd"],
    // Bundled CommonJS packages still call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  }),
]);

// The first module is the entry.
const modules = [...new Set(["worker.js", ...readdirSync("dist/worker")])]
  .map((name) => `(name = "${name}", esModule = embed "worker/${name}")`)
  .join(", ");
const config = readFileSync("src/cli/serve/workerd.capnp", "utf8");
writeFileSync("dist/workerd.capnp", config.replace("modules = []", `modules = [${modules}]`));
