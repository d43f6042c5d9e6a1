import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/serve.ts";

test("only the host adapter names the bindings that serve adds", () => {
  const read = (path) => readFileSync(join(ROOT, path), "utf8");
  const declared = /interface ServeBindings \{.*?\n\}/s.exec(read("durable/base/host.ts"))[0];
  const names = new RegExp(declared.match(/(?<=^ {2})[A-Z_]+/gm).join("|"));
  const ofWorker = ["src", "durable"]
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((at) => join(top, at)))
    .filter((path) => path.endsWith(".ts") && !path.startsWith(join("src", "cli")));
  expect(ofWorker.filter((path) => names.test(read(path)))).toEqual([
    join("durable", "base", "host.ts"),
  ]);
});
