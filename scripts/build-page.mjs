// Builds the page into `dist/page/`, from where the Worker's bundle takes it. Every name ends in
// `.txt`, which esbuild, wrangler and vitest all import as text without being told to.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bundle, root, write } from "./output.mjs";

/** The page shares the API's schemas, but never shows what they say of their routes and fields. */
const withoutDescriptions = {
  name: "without-descriptions",
  setup: (build) =>
    build.onLoad({ filter: /src[\\/](base|counters|memory|demo)[\\/].*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /\.describe\(\s*"[^"\\]*",?\s*\)|^ +(summary|description|meaning|examples):\s+"[^"\\]*",$/gm,
        "",
      ),
      loader: "ts",
    })),
};

await bundle("page/built", {
  entryPoints: ["src/web/main.tsx", "src/web/styles/main.css"],
  entryNames: "[name]",
  outExtension: { ".js": ".js.txt", ".css": ".css.txt" },
  minify: true,
  plugins: [withoutDescriptions],
});
for (const name of ["index.html", "icon.svg"]) {
  write(join(root, "dist/page", `${name}.txt`), readFileSync(join(root, "src/web", name)));
}
