import { copyFileSync, cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test } from "vitest";
import { cleanUp, exec, ROOT, scratch, serve } from "../support/serve.ts";

afterEach(cleanUp);

async function run(cwd, command, ...args) {
  const { status, stdout, stderr } = await exec(command, args, { cwd });
  expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

async function tarball() {
  const folder = scratch();
  const name = (await run(ROOT, "npm", "pack", "--silent", "--pack-destination", folder))
    .trim()
    .split("\n")
    .at(-1);
  return join(folder, name);
}

/** The work tree as a repository of its own, so that what is not yet committed is tested too. */
async function gitUrl() {
  const folder = scratch();
  const files = (
    await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
  ).split("\0");
  for (const file of files)
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  await run(folder, "git", "init", "-q");
  await run(folder, "git", "add", "-A");
  await run(
    folder,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "-qm",
    "Test",
  );
  return `git+${pathToFileURL(folder)}`;
}

/** Notes each module as Node resolves it. */
const WATCHED = `
  import { registerHooks } from "node:module";
  const seen = new Set();
  registerHooks({ resolve: (specifier, context, next) => (seen.add(specifier), next(specifier, context)) });
  const heavy = () => [...seen].filter((name) => /^(unbash|wink-nlp|chrono-node)/.test(name)).length;
  const library = await import("memory-fusion");
  await import("memory-fusion/client");
  library.fuse({ basis: ["a"] });
  const before = heavy();
  await library.judge({ call: { tool: "Bash", input: { command: "ls" } } });
  console.log(JSON.stringify([before, heavy() > 0]));`;

test.each([
  ["the packed tarball", tarball],
  ["a git URL", gitUrl],
])("%s installs, serves across a restart, and gives a typed library", async (_, source) => {
  const project = scratch();
  writeFileSync(join(project, "package.json"), '{"type": "module", "private": true}');
  await run(project, "npm", "install", "--no-audit", "--prefer-offline", await source());
  expect(existsSync(join(project, "node_modules/wrangler"))).toBe(false);

  const command = join(project, "node_modules/.bin/memory-fusion");
  const first = await serve({ command });
  await first.client.fuseNode({ node: "n", basis: ["a"], reports: [{ basis: "a", delta: 3 }] });
  await run(project, command, "remember", "The shed is green", "--data", first.data);
  await first.kill("SIGTERM");
  const second = await serve({ command, data: first.data });
  expect((await second.anyone("GET /")).body).toContain("<title>");

  copyFileSync(join(ROOT, "test/package/consumer.ts"), join(project, "consumer.ts"));
  await run(
    project,
    join(ROOT, "node_modules/.bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "consumer.ts",
  );
  const call = `console.log(JSON.stringify(await (await import("./consumer.js")).main("${second.url}", "${second.owner_key}")))`;
  const results = await run(project, process.execPath, "--input-type=module", "-e", call);
  expect(JSON.parse(results)).toEqual([
    "ship",
    14,
    "deny",
    ["m1"],
    3,
    "The shed is green",
    [],
    true,
  ]);
  expect(
    JSON.parse(await run(project, process.execPath, "--input-type=module", "-e", WATCHED)),
  ).toEqual([0, true]);
});
