import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as bodyOf } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LONG } from "../support/long.ts";
import { background, cleanUp, cli, exec, ROOT, scratch, serve, until } from "../support/serve.ts";

let server;
let folder;
beforeAll(async () => {
  server = await serve();
  folder = scratch();
  await server.client.declareNode({ node: "r-*", basis: ["tests", "review"], max_against: 0 });
});
afterAll(cleanUp);

const script = (code) => ["--", process.execPath, "-e", code];

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

/** A new node, with ways to report on it and to read what it holds. */
function gate() {
  const node = `r-${crypto.randomUUID()}`;
  const start = ["report", node, "--data", server.data, "--basis", "tests"];
  return {
    node,
    start,
    report: (args, how = {}) => cli([...start, ...args], { cwd: folder, ...how }),
    score: async () => (await server.client.getNode({ node })).score,
    log: async () => JSON.stringify((await server.owner(`GET /api/nodes/${node}/log`)).body),
  };
}

test("a rerun replaces the verdict, and the exit status is the check's own", async () => {
  const { report, score, log } = gate();
  const link = "https://ci.example.com/7";
  expect((await report(["--fail", "--text", "Too slow", "--link", link])).status).toBe(1);
  expect(await score()).toBe(-1);
  expect(await log()).toContain("Too slow");
  expect(await log()).toContain(link);
  const passed = await report(["--pass", "--json"]);
  expect(passed.status).toBe(0);
  expect(JSON.parse(passed.stdout)).toMatchObject({ outcome: "pass", decision: "wait", score: 1 });
  await report(["--pass", "--id", "windows"]);
  expect(await score()).toBe(2);
});

test("a runner's wrong clock does not keep its verdict in force", async () => {
  const { report, score } = gate();
  const ahead = file("ahead.cjs", "const { now } = Date; Date.now = () => now() + 1e10;");
  await report(["--pass"], { env: { NODE_OPTIONS: `--require ./${ahead}` } });
  expect(await score()).toBe(1);
  await report(["--fail"]);
  expect(await score()).toBe(-1);
});

test("a slow run does not overrule one that began later", async () => {
  const { start, report, score } = gate();
  const slow = background([...start, ...script("console.log('begun'); process.stdin.resume()")]);
  await until(() => slow.output.includes("begun"));
  await report(["--fail"]);
  slow.child.stdin.end();
  expect((await slow.ended)[0]).toBe(0);
  expect(slow.output).toContain("stale_attempt");
  expect(await score()).toBe(-1);
});

test("a retry after a lost reply counts once, and is no error", async () => {
  const { report, score } = gate();
  let posts = 0;
  const proxy = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === "POST" ? await bodyOf(request) : undefined;
    const init = { method, body, headers: { authorization: headers.authorization } };
    const reply = await (await fetch(server.url + url, init)).text();
    if (body && ++posts === 1) response.destroy();
    else response.end(reply);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const run = await report(["--pass", "--url", url, "--key", server.agent_key]);
  proxy.close();
  expect([run.status, run.stderr, posts, await score()]).toEqual([0, "", 2, 1]);

  const down = await report(["--pass", "--url", url, "--key", server.agent_key]);
  expect(down).toMatchObject({ status: 2, stderr: expect.stringContaining("No answer") });
});

describe("a command", () => {
  test("has the streams and the flags after -- to itself, and its arguments are not kept", async () => {
    const { report, score, log } = gate();
    const code = `process.stdout.write(fs.readFileSync(0) + process.argv.slice(1));
      console.error("\x1b[31mred"); process.exitCode = 7`;
    const args = ["--json", ...script(code), "--", "--key", "$HOME;s3cret", "--help"];
    const run = await report(args, { input: "\x1b[1min:" });
    expect(run).toMatchObject({ status: 1, stdout: "\x1b[1min:--key,$HOME;s3cret,--help" });
    expect(run.stderr.startsWith("\x1b[31mred\n")).toBe(true);
    expect(await score()).toBe(-1);
    expect(await log()).toContain("exited with 7");
    expect(await log()).not.toContain("s3cret");
    expect(await report(script(""))).toMatchObject({ status: 0, stdout: "" });
    expect(await score()).toBe(1);
  });

  test.each([
    [["--", "./no-such-program --token s3cret"], "could not be started (ENOENT)"],
    [script("process.kill(process.pid, 'SIGKILL')"), "was stopped by SIGKILL"],
  ])("%j records a failure", async (args, said) => {
    const { report, score, log } = gate();
    expect([(await report(args)).status, await score()]).toEqual([1, -1]);
    expect(await log()).toContain(said);
    expect(await log()).not.toContain("s3cret");
  });

  test("that is cancelled records a failure, although it exits 0", async () => {
    const { start, score } = gate();
    const code =
      "process.on('SIGTERM', () => process.exit(0)).stdin.resume(); console.log('begun')";
    const job = background([...start, ...script(code)]);
    await until(() => job.output.includes("begun"));
    job.child.kill("SIGTERM");
    expect([(await job.ended)[0], await score()]).toEqual([1, -1]);
  });

  test.each([
    [["--pass"], "exactly one"],
    [["--id", ""], "--id"],
    [["--basis", " "], "--basis"],
    [["--link", "x".repeat(2_001)], "2,000"],
    [["--key", ""], "--key is empty"],
    [["stray"], "put --"],
    [["--junit", "-"], "Standard input"],
    [["--fail-on", "note"], "needs --sarif"],
    [["--sarif", "a.sarif", "--fail-on", "high"], "error, warning, note"],
  ])("is not run after the mistake %#", async (args, said) => {
    const run = await gate().report([...args, ...script("fs.writeFileSync('ran', '')")]);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(said) });
    expect(existsSync(join(folder, "ran"))).toBe(false);
  });
});

test("a failure holds a node with no rules, whatever other keys pass, until its own key passes", async () => {
  const node = "plain";
  await server.client.declareNode({ node, basis: ["build", "tests"] });
  const as = async (source) => {
    const { key } = await server.client.createKey({ source });
    return (basis, ...check) =>
      cli(["report", node, "--data", server.data, "--basis", basis, "--key", key, ...check]);
  };
  const [ci, ...others] = await Promise.all(["ci", "a", "b", "c"].map(as));
  await ci("tests", "--", "false");
  await Promise.all(
    others.flatMap((other) => ["build", "tests"].map((basis) => other(basis, "--pass"))),
  );
  expect(await server.cli(["node", "show", node])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^wait:.*\ntests failed \(ci\)\n$/s),
  });
  expect((await ci("tests", "--pass")).stdout).toContain("ship:");
});

test("a verdict that is not recorded exits 2, and says why", async () => {
  const { node, report } = gate();
  const refused = async (args, said) =>
    expect(await report(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(said) });
  await refused([], "exactly one");
  await refused(["--pass", "--basis", "tsets"], "tests, review");
  const { key } = await server.client.createKey({ source: "design", basis: ["review"] });
  await refused(["--pass", "--key", key], "forbidden_basis");
  await server.client.revokeSource({ node, source: "design" });
  await refused(["--fail", "--key", key, "--basis", "review"], "revoked");
  await server.owner(`POST /api/nodes/${node}/seal`);
  await refused(["--fail"], "the node is sealed");
});

test(
  "of several files the worst counts, and one that shows nothing replaces a pass",
  LONG,
  async () => {
    const { report, score } = gate();
    const xml = (inside) => `\ufeff<testsuite><testcase name="é">${inside}</testcase></testsuite>`;
    const good = file("good.xml", Buffer.from(xml(""), "utf16le"));
    const bad = file("bad.xml", xml("<failure/>"));
    const deep = file("deep.xml", "<testsuite>".repeat(100_000));
    for (const [args, status, said] of [
      [["--junit", good, bad], 1, "bad.xml: 1 of 1 test failed: é"],
      [["--junit", bad, "--junit", good], 1, "bad.xml"],
      [["--junit", good, bad, "gone.xml"], 2, "gone.xml: there is no such file"],
      [["--junit", deep], 2, "deep.xml"],
      [["--sarif", good], 2, "not JSON"],
    ]) {
      expect([(await report(["--junit", good])).status, await score()]).toEqual([0, 1]);
      const run = await report(args);
      expect([run.status, await score()], said).toEqual([status, -1]);
      expect(run.stdout + run.stderr).toContain(said);
    }
  },
);

describe("result files", () => {
  const junit = (inside) => `<testsuite><testcase name="a">${inside}</testcase></testsuite>`;
  const [PASSED, FAILED, SKIPPED] = ["", "<failure/>", "<skipped/>"].map(junit);
  const writing = (files, status = 0) =>
    script(`for (const [name, text] of Object.entries(${JSON.stringify(files)})) {
      fs.mkdirSync(path.dirname(name), { recursive: true });
      fs.writeFileSync(name, text);
    }
    process.exitCode = ${status}`);

  /** Runs each step in one new folder, so that it finds the files of those before it. */
  async function follow(steps) {
    const { report, score } = gate();
    const cwd = scratch();
    for (const [args, status, said] of steps) {
      const run = await report(args, { cwd });
      expect([run.status, await score()], said).toEqual([status, status === 0 ? 1 : -1]);
      expect(run.stdout + run.stderr).toContain(said);
    }
  }

  test("after a command, it must have passed and have written them", () => {
    const flags = ["--junit", "junit[1].xml"];
    return follow([
      [[...flags, ...writing({ "junit[1].xml": PASSED })], 0, "1 test passed"],
      [[...flags, ...writing({}, 139)], 1, "exited with 139"],
      [[...flags, ...writing({})], 2, "the command wrote no such file"],
      [[...flags, ...writing({ "junit[1].xml": PASSED })], 0, "1 test passed"],
      [[...flags, ...writing({ "junit[1].xml": PASSED }, 1)], 1, "exited with 1"],
      [[...flags, ...writing({ "junit[1].xml": FAILED })], 1, "1 of 1 test failed"],
    ]);
  });

  test("a pattern or a folder stands for what the command then writes there", () =>
    follow([
      [
        ["--junit", "out/**/*.xml", ...writing({ "out/a/1.xml": PASSED, "out/2.xml": FAILED })],
        1,
        "out/2.xml",
      ],
      [["--junit", "out/**/*.xml", ...writing({ "out/3.xml": PASSED })], 0, "out/3.xml"],
      [["--junit", "out", ...writing({ "out/log.txt": "" })], 2, "out: the command wrote no"],
      [["--junit", "new", ...writing({ "new/a/1.xml": PASSED, "new/log.txt": "" })], 0, "1.xml"],
      [["--junit", "new", "none/*.xml"], 2, "none/*.xml: there is no such file"],
    ]));

  test("one in which every test is skipped passes only beside one in which a test ran", () =>
    follow([
      [
        ["--junit", "*.xml", ...writing({ "a.xml": SKIPPED, "b.xml": SKIPPED })],
        2,
        "no test was run",
      ],
      [["--junit", "*.xml", ...writing({ "a.xml": SKIPPED, "b.xml": PASSED })], 0, "1 test passed"],
      [["--junit", "a.xml", "b.xml"], 0, "1 test passed"],
    ]));

  test("a finding with no level fails, unless --fail-on says what does", () => {
    const run = {
      tool: { driver: { name: "gitleaks", rules: [{ id: "key" }] } },
      results: [{ ruleId: "key" }],
    };
    const leaks = JSON.stringify({ version: "2.1.0", runs: [run] });
    return follow([
      [["--sarif", "leaks.sarif", ...writing({ "leaks.sarif": leaks })], 1, "key (no level)"],
      [["--sarif", ".", "--fail-on", "error"], 0, "no errors and 1 warning"],
    ]);
  });
});

describe("what real tools write", () => {
  const FAILING = "() => { throw new Error('\\x1b[31m<&>') }";

  test.each([
    [0, `test("a", () => {}); test("b", { todo: true }, ${FAILING});`],
    [1, `test("a", () => {}); describe("b", () => { test("c", ${FAILING}) });`],
    [1, `test("a", async (t) => { await t.test("b", () => {}); throw new Error() });`],
    [1, "throw new Error();"],
    [2, `test("a", { skip: true }, () => {}); describe("b", () => {});`],
  ])("node --test: %i for %s", async (status, code) => {
    const tests = file("node.mjs", `import { describe, test } from "node:test"; ${code}`);
    const args = ["--test", "--test-reporter=junit", tests];
    const { stdout } = await exec(process.execPath, args, { cwd: folder });
    expect((await gate().report(["--junit", file("node.xml", stdout)])).status).toBe(status);
  });

  test.each([
    [0, `test("a", () => console.log("\\x1b[1m]]>")); test.todo("b");`],
    [1, `test("a", () => {}); test("b", ${FAILING});`],
    [1, `describe("a", () => { afterAll(${FAILING}); test("b", () => {}) });`],
    [2, `test.skip("a", () => {});`],
  ])("vitest: %i for %s", LONG, async (status, code) => {
    const cwd = scratch();
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    writeFileSync(join(cwd, "a.test.js"), code);
    const args = ["run", "--globals", "--no-cache", "--reporter=junit", "--outputFile=junit.xml"];
    await exec(process.execPath, [join(ROOT, "node_modules/vitest/vitest.mjs"), ...args], { cwd });
    const input = readFileSync(join(cwd, "junit.xml"));
    expect((await gate().report(["--junit", "-"], { input })).status).toBe(status);
  });
});
