// Builds the page into `dist/page/`, from where the Worker's bundle takes it. Every name ends in
// `.txt`, which esbuild, wrangler and vitest all import as text without being told to.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

await build({
  absWorkingDir: root,
  entryPoints: ["src/web/main.tsx", "src/web/styles/main.css"],
  entryNames: "[name]",
  outdir: "dist/page",
  outExtension: { ".js": ".js.txt", ".css": ".css.txt" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
});
for (const name of ["index.html", "icon.svg"]) {
  copyFileSync(join(root, "src/web", name), join(root, "dist/page", `${name}.txt`));
}
