import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { LONG } from "../support/long.ts";
import { CLI, cleanUp, cli, exec, scratch, serve } from "../support/serve.ts";

afterEach(cleanUp);

const lines = (...reports) => reports.map((report) => JSON.stringify(report)).join("\n");
const failure = (text) => ({ status: 2, stderr: expect.stringContaining(text) });

describe("fuse with no server", () => {
  const reports = [{ basis: "tests", node: "r" }, { basis: "café" }];
  const fuse = (content, ...flags) => {
    const file = join(scratch(), "reports.json");
    writeFileSync(file, content);
    return cli(["fuse", file, ...flags]);
  };

  test.each([
    ["a request", JSON.stringify({ basis: ["ignored"], reports }, null, 2)],
    ["a list", JSON.stringify(reports)],
    ["JSON Lines", lines(...reports)],
    [
      "JSON Lines from Windows",
      Buffer.from(`\ufeff${lines(...reports).replace("\n", "\r\n\r\n")}\r\n`, "utf16le"),
    ],
  ])("reads %s", async (_, content) => {
    const { status, stdout } = await fuse(content, "--basis", "tests,café", "--json");
    expect([status, JSON.parse(stdout).score]).toEqual([0, 2]);
  });

  test("exits 1 on wait, says what for, and shows escape codes as text", async () => {
    const input = lines({ basis: "x", id: "\u001b[2J\nship" });
    const { status, stdout } = await cli(["fuse", "-", "--basis", "tests"], { input });
    expect(status).toBe(1);
    expect(stdout).toContain("waiting for a report on tests");
    expect(stdout).toContain("\\u001b[2J\\nship");
  });

  test("takes a lone report for a report, and never drops half of a rule", async () => {
    const lone = await fuse(lines({ basis: ["tests"], delta: -5 }), "--basis", "tests");
    expect(lone.stdout).toContain("off_basis");
    expect(await fuse("[]", "--min-sources", "2", "--min-sources", "a=3")).toMatchObject(
      failure("only pairs"),
    );
    expect(await fuse("[]", "--min-sources", "a=3", "--min-sources", "a=1")).toMatchObject(
      failure("each dimension once"),
    );
  });

  const against = [{ basis: "tests", delta: -5 }];
  test.each([
    ["a list on a line", lines(reports[0], against), "line 2, holds a list"],
    ["a request on a line", lines(reports[0], { reports: against }), "line 2, holds a list"],
    ["a miscased request", lines({ Reports: against }), "did you mean reports?"],
    ["what jq prints", reports.map((each) => JSON.stringify(each, null, 2)).join("\n"), "jq -c"],
  ])("refuses %s, and does not pass over its reports", async (_, content, detail) => {
    expect(await fuse(content, "--basis", "tests")).toMatchObject(failure(detail));
  });

  test("gives no decision on a file that it cannot read whole", async () => {
    expect(await fuse(`${lines(...reports)}\n{"basis":`, "--basis", "tests")).toMatchObject(
      failure("line 3"),
    );
    expect(await fuse(lines(...reports))).toMatchObject(failure("Add --basis"));
    expect(await cli(["fuse", "no-such-file"])).toMatchObject(failure("no such file"));
  });
});

test("a pipeline is gated by the exit status of node wait", async () => {
  const server = await serve();
  const declare = [
    "node",
    "declare",
    "release-*",
    "--basis",
    "tests,review",
    "--min-sources",
    "review=2",
  ];
  expect(await server.cli(declare)).toMatchObject(failure("Add --owner"));
  expect((await server.cli([...declare, "--owner"])).status).toBe(0);
  const vote = async (source, basis) => {
    const key = (
      await server.cli(["keys", "create", source, "--basis", basis, "--owner"])
    ).stdout.trim();
    const env = { MEMORY_FUSION_URL: server.url, MEMORY_FUSION_KEY: key };
    return (await cli(["fuse", "-", "--node", "release-42"], { input: lines({ basis }), env }))
      .status;
  };

  expect((await server.cli(["node", "wait", "release-42", "--timeout", "100ms"])).status).toBe(1);
  const gate = server.cli(["node", "wait", "release-42"]);
  expect([
    await vote("ci", "tests"),
    await vote("one", "review"),
    await vote("two", "review"),
  ]).toEqual([1, 1, 0]);
  expect(await gate).toMatchObject({ status: 0, stdout: expect.stringMatching(/^ship/) });

  await server.cli(["node", "revoke", "release-42", "two", "--owner"]);
  expect((await server.cli(["node", "show", "release-42"])).status).toBe(1);
  expect((await server.cli(["node", "list"])).stdout).toMatch(
    /release-42 +wait.*\nrelease-\* +template/,
  );
  const { keys } = JSON.parse((await server.cli(["keys", "list", "--owner", "--json"])).stdout);
  expect((await server.cli(["keys", "revoke", keys.at(-1).id, "--owner"])).status).toBe(0);
  expect((await server.cli(["keys", "list", "--owner"])).stdout).not.toContain("two");
});

test("errors name the next step, and stored keys go to no other server", async () => {
  expect(await cli(["node", "list", "--data", scratch()])).toMatchObject(
    failure("memory-fusion serve"),
  );
  const [ours, other] = [await serve(), await serve()];
  expect(await ours.cli(["node", "list", "--url", other.url])).toMatchObject(
    failure("No key is known"),
  );
  expect(await ours.cli(["node", "list", "--url", ""])).toMatchObject(failure("--url is empty"));
  const env = { MEMORY_FUSION_KEY: ours.agent_key };
  expect(await ours.cli(["keys", "list", "--owner"], { env })).toMatchObject(
    failure("no effect while MEMORY_FUSION_KEY"),
  );
  await ours.kill();
  expect(await ours.cli(["node", "wait", "n"])).toMatchObject(
    failure("(ECONNREFUSED). Is it running?"),
  );
  expect(await cli(["node", "frobnicate"])).toMatchObject(failure("--help"));
});

test.skipIf(!existsSync("/dev/full"))("output that cannot be written is an error", async () => {
  const command = [process.execPath, CLI, "fuse", "-", "--basis", "a"];
  const input = lines({ basis: "a" });
  expect(await exec("sh", ["-c", '"$@" > /dev/full', "sh", ...command], { input })).toMatchObject(
    failure("Cannot write the output (ENOSPC)"),
  );
});

test("fuse exits 2 rather than ship past a report that it could not read, and names a lost objection", async () => {
  const fuse = (...reports) =>
    cli(["fuse", "-", "--basis", "tests"], { input: lines({ basis: "tests" }, ...reports) });
  expect(await fuse({ basis: "tests", status: "failed" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has "status"'),
  });
  expect(
    await fuse({ id: "b", basis: "tset", op: "dec" }, { id: "c", basis: "tset" }),
  ).toMatchObject({
    status: 0,
    stderr: "The objection b was ignored: off_basis.\n",
  });
});

test(
  "a counter shows no decision, fails on what it does not count, and keeps its quota",
  LONG,
  async () => {
    const server = await serve();
    const owner = (args, ...reports) =>
      server.cli([...args.split(" "), "--owner"], { input: lines(...reports) });
    const calls = (delta) => ({ basis: "calls", delta });
    const shown = [
      await owner("node declare m --basis calls,bytes --max-per-basis 100"),
      await owner("fuse - --node m", calls(2)),
      await owner("fuse - --node m", calls(2), calls(0.25)),
      await owner("fuse - --node m", calls(101)),
      await owner("node show m"),
      await owner("fuse - --node m", { basis: "bytes", delta: 1 }),
      await owner("node list"),
      await owner("node list --csv"),
      await owner("node log m"),
    ];
    expect(shown.map(({ status }) => status)).toEqual([0, 0, 2, 1, 0, 0, 0, 0, 0]);
    expect(shown.map(({ stdout }) => stdout).join("")).not.toMatch(/ship|wait/);
    expect(shown[3].stderr).toContain("98 on calls");

    expect(await owner("node wait m")).toMatchObject(failure("is a counter"));
    const again = "node declare m --basis calls,bytes,seats";
    expect(await owner(again)).toMatchObject(
      failure("max_per_basis 100. State them again to keep them. To remove them, add --replace"),
    );
    expect((await owner("node show m")).stdout).toContain("98 remaining on calls");
    expect((await owner(`${again} --replace`)).stdout).not.toContain("remaining");
  },
);

test("node log tells the story, and a key made with --no-spaces reaches no memory", async () => {
  const server = await serve();
  const owner = (...args) => server.cli([...args, "--owner"]);
  await owner("node", "declare", "n", "--basis", "tests", "--threshold", "5");
  const key = (await owner("keys", "create", "ci", "--no-spaces")).stdout.trim();
  const input = lines(
    { basis: "tests", verdict: "pass", text: "ok\n  sealed", link: "https://ci.test/7" },
    { basis: "tset" },
  );
  await server.cli(["fuse", "-", "--node", "n", "--key", key], { input });
  await owner("node", "declare", "n", "--basis", "tests", "--max-against", "0", "--replace");
  await owner("node", "seal", "n");
  expect((await owner("node", "log", "n")).stdout.replace(/^\S+Z +/gm, "")).toBe(`owner
  sealed with a score of 1
    tests: ci +1 -0
owner
  rules: threshold from 5 to 1
  rules: max_against from none to 0
  decision: ship with a score of 1
    tests: ci +1 -0
ci
  pass  tests  ok\\n  sealed  https://ci.test/7
  ignored: off_basis  +1  tset  report-2
`);
  expect(await server.cli(["remember", "The shed is green.", "--key", key])).toMatchObject(
    failure("may not use the space"),
  );
  expect((await owner("keys", "list")).stdout).toContain("spaces: none");
});

test("the CSV has a column for each dimension, and no name in it is a formula", async () => {
  const server = await serve();
  for (const [node, basis, delta] of [
    ["=1+1", "calls", -2],
    ['a,"b"', "Calls", 3],
    ["c", "@bytes", 4],
  ]) {
    await server.client.fuseNode({ node, basis: [basis], reports: [{ basis, delta }] });
  }
  expect((await server.cli(["node", "list", "--csv"])).stdout).toBe(
    `node,decision,score,calls,'@bytes\n'=1+1,wait,-2,-2,\n"a,""b""",ship,3,3,\nc,ship,4,,4\n`,
  );
});
