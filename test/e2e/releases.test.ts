import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { LONG } from "../support/long.ts";
import { follow } from "../support/manual.ts";
import { cleanUp, exec, ROOT, scratch } from "../support/serve.ts";

afterEach(cleanUp);

/** Follows the recipe in a small project, with real tests and a real linter. */
async function release({ tests = "test('adds', () => {});", code = "", edit = (text) => text }) {
  const cwd = scratch();
  const scripts = {
    test: "node --test --test-reporter=junit --test-reporter-destination=junit.xml",
    lint: `"${join(ROOT, "node_modules/.bin/biome")}" lint --reporter=sarif app.js > lint.sarif`,
    deploy: "echo DEPLOYED",
  };
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ scripts }));
  writeFileSync(join(cwd, "app.js"), code);
  const imports = 'import { after, describe, test } from "node:test";';
  writeFileSync(join(cwd, "app.test.mjs"), `${imports} ${tests}`);
  const commit = "git -c user.name=test -c user.email=test@example.com commit -qm one";
  await exec("bash", ["-c", `git init -q && git add . && ${commit}`], { cwd });

  const run = await follow("docs/releases.md", {
    skip: /(?!)/,
    unwanted: /Add --help|not found|not recorded/,
    more: { npm_config_update_notifier: "false" },
    edit: (script) =>
      `cd "${cwd}"\n${edit(script).replace("30m", "1s")}\necho "$RELEASE $TESTS_KEY"`,
  });
  const [node, key] = run.stdout.trimEnd().split("\n").at(-1).split(" ");
  expect(node).toMatch(/^release-[\da-f]{40,}$/);
  const view = await run.server.client.getNode({ node });
  return { ...run, view, key, deployed: run.stdout.includes("DEPLOYED") };
}

test("the recipe deploys, seals and keeps a record, with keys that reach nothing else", async () => {
  const { deployed, view, stdout, server, key } = await release({});
  expect(deployed).toBe(true);
  expect(view).toMatchObject({ decision: "ship", sealed: true });
  expect(stdout.split("DEPLOYED").at(-1)).toContain("The token is logged");

  await server.client.declareNode({ node: "other", basis: ["tests"] });
  const job = createClient({ url: server.url, key });
  const forbidden = { code: "forbidden" };
  await expect(job.listMemories({ space: "default" })).rejects.toMatchObject(forbidden);
  await expect(job.getNode({ node: "other" })).rejects.toMatchObject(forbidden);
  const review = job.fuseNode({ node: "release-2", reports: [{ basis: "review" }] });
  await expect(review).rejects.toMatchObject({
    ...forbidden,
    reply: { ignored: [{ reason: "forbidden_basis" }] },
  });
});

const without = (pattern) => ({ edit: (script) => script.replace(pattern, "") });
const OBJECTION = 'memory-fusion report "$RELEASE" --basis review --key "$OPERATIONS_KEY" --fail';

test.each([
  ["a failed test", { tests: "test('a', () => {}); test('b', () => { throw 1 });" }, "tests"],
  [
    "a failure that the file leaves out",
    { tests: "describe('a', () => { after(() => { throw 1 }); test('b', () => {}) });" },
    "tests",
  ],
  ["a run of no tests", { tests: "test.skip('a');" }, "tests"],
  ["an error from the linter", { code: "debugger;" }, "lint"],
  [
    "last week's results, from a tool that wrote none",
    {
      edit: (script) =>
        script.replace(
          /^memory-fusion report.*--junit.*$/m,
          (line) => `npm test\n${line.replace("npm test", "true")}`,
        ),
    },
    "tests",
  ],
  ["a job that is yet to report", without(/^.*--sarif.*$/m), "lint"],
  [
    "a third reviewer's objection",
    { edit: (script) => script.replace("memory-fusion node wait", `${OBJECTION}\n$&`) },
    "operations",
  ],
])("%s stops the deployment", LONG, async (_, project, awaited) => {
  const { deployed, view } = await release(project);
  expect([deployed, view.decision, view.sealed]).toEqual([false, "wait", undefined]);
  expect(view.waiting_for.join()).toContain(awaited);
});
