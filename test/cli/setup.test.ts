import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { LONG } from "../support/long.ts";
import { cleanUp, cli, exec, scratch, serve } from "../support/serve.ts";

const SETTINGS = ".claude/settings.local.json";
let project;
let data;

beforeEach(() => {
  project = realpathSync(scratch());
  data = join(scratch(), "Ada's $data");
});
afterEach(cleanUp);

function save(name, content, options?) {
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), content, options);
}

const text = (name) => readFileSync(join(project, name), "utf8");
const json = (name) => JSON.parse(text(name));
const setup = (...args) => cli(["setup", ...args, "--data", data, "--idle", "0"], { cwd: project });

/** As Claude Code runs it, but with no `PATH`. */
async function runHook(hook_event_name, event = {}) {
  const [{ hooks }] = json(SETTINGS).hooks[hook_event_name];
  const { status, stdout } = await exec("/bin/sh", ["-c", hooks[0].command], {
    input: JSON.stringify({ hook_event_name, cwd: project, ...event }),
    env: { PATH: "/nowhere", HOME: project, CLAUDE_CONFIG_DIR: "", CLAUDE_PROJECT_DIR: "" },
  });
  expect(status).toBe(0);
  return JSON.parse(stdout).hookSpecificOutput;
}

test("what it writes remembers, masks, shows the memory at the next start, and asks", async () => {
  expect(await setup("claude-code", "--space", "my work")).toMatchObject({ status: 0, stderr: "" });
  expect((await runHook("SessionStart")).hookEventName).toBe("SessionStart");
  // It takes the place of the service that the hook started, which would outlive the test.
  const own = await serve({ data });

  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport(json(".mcp.json").mcpServers["memory-fusion"]));
  await client.callTool({ name: "remember", arguments: { new_information: "I live in Porto." } });
  await client.close();
  expect((await own.client.getSpace({ space: "my work" })).secrets).toBe("mask");
  expect((await runHook("SessionStart")).additionalContext).toContain("Porto");

  const tool_input = { command: "rm -r ~/.claude/projects" };
  const asked = await runHook("PreToolUse", { tool_name: "Bash", tool_input });
  expect(asked.permissionDecision).toBe("ask");
});

test("it keeps what is there, and changes nothing the second time", async () => {
  await serve({ data });
  const lint = { type: "command", command: "npm run lint" };
  const old = { type: "command", command: "memory-fusion hook --context scheduled", timeout: 5 };
  const settings = {
    permissions: { allow: ["Bash(ls)"] },
    hooks: {
      PreToolUse: [{ matcher: "Bash", hooks: [lint, old] }],
      SessionStart: [{ hooks: [lint] }],
    },
  };
  save(SETTINGS, `\ufeff${JSON.stringify(settings, null, "\t")}`);
  const servers = { memory: { command: "npx" }, "memory-fusion": { env: { MODEL_NAME: "m" } } };
  save("dotfiles/mcp.json", JSON.stringify({ mcpServers: servers }), { mode: 0o600 });
  symlinkSync("dotfiles/mcp.json", join(project, ".mcp.json"));
  writeFileSync(join(data, "shield.json"), '{"on_refusal": "deny"}');

  expect((await setup("claude-code")).stdout).toContain("refuses without asking");
  const moved = {
    ...old,
    command: expect.stringMatching(/main\.js.* hook --context scheduled \|\| exit 2$/),
  };
  expect(json(SETTINGS)).toMatchObject({
    permissions: settings.permissions,
    hooks: { PreToolUse: [{ hooks: [lint, moved] }, {}], SessionStart: [{ hooks: [lint] }, {}] },
  });
  expect(text(SETTINGS)).toMatch(/^{\n\t"/);
  expect(json(".mcp.json").mcpServers).toMatchObject(servers);
  expect(lstatSync(join(project, ".mcp.json")).isSymbolicLink()).toBe(true);
  expect(statSync(join(project, ".mcp.json")).mode & 0o777).toBe(0o600);

  const { files } = JSON.parse((await setup("claude-code", "--json")).stdout);
  expect(files.map(({ changed }) => changed)).toEqual([false, false, false]);
  await setup("claude-code", "--space", "other");
  expect(text(SETTINGS).match(/session-start[^"]*/g)).toEqual(["session-start --space other"]);
});

test.for([
  [SETTINGS, '{"hooks": {},}', "not valid JSON"],
  [SETTINGS, "[]", "must hold a JSON object"],
  [SETTINGS, '{"hooks": {"PreToolUse": {}}}', '"PreToolUse" must be a list'],
  [".mcp.json", '{"mcpServers": {"memory-fusion": {"url": "https://a.example"}}}', "at a URL"],
])("%s with %s is named, and nothing is written", async ([name, content, words]) => {
  save(name, content);
  const { status, stderr } = await setup("claude-code");
  expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).toContain(join(project, name));
  expect([text(name), readdirSync(project).length, existsSync(data)]).toEqual([content, 1, false]);
});

test("a policy that would block every call is reported before the hook is installed", async () => {
  mkdirSync(data);
  writeFileSync(join(data, "shield.json"), '{"profil": "off"}');
  expect((await setup("claude-code")).stderr).toMatch(/shield.json profil is not a known field/);
  expect(readdirSync(project)).toEqual([]);
});

test("--print gives the lines for other clients, and writes nothing", async () => {
  const { mcpServers } = JSON.parse((await setup("--print", "--json")).stdout);
  const { command, args } = mcpServers["memory-fusion"];
  expect([command, ...args.slice(1)]).toEqual([
    process.execPath,
    "--data",
    data,
    "mcp",
    "--space",
    "default",
  ]);
  expect((await setup("--print")).stdout).toContain(
    `[mcp_servers.memory-fusion]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\nenv_vars = ["MEMORY_FUSION_URL","MEMORY_FUSION_KEY",`,
  );
  expect([readdirSync(project), existsSync(data)]).toEqual([[], false]);
  expect((await setup()).stderr).toContain("setup claude-code");
  expect((await setup("claude-code", "--key", "k")).stderr).toContain("no address or key");
});

test("a session starts even if the service cannot, or never answers", LONG, async () => {
  const silent = createServer((socket) => socket.on("error", () => {})).listen(0, "127.0.0.1");
  onTestFinished(() => void silent.close());
  await new Promise((resolve) => silent.once("listening", resolve));
  save("file", "");
  for (const [flags, words] of [
    [["--data", join(project, "file")], "data folder"],
    [["--url", `http://127.0.0.1:${silent.address().port}`, "--key", "k"], "did not answer"],
  ]) {
    const { status, stdout } = await cli(["session-start", ...flags]);
    expect([status, JSON.parse(stdout)]).toEqual([
      0,
      { systemMessage: expect.stringContaining(words) },
    ]);
  }
});

test("another tool's hook stays, and one of ours under a narrow matcher gets a wide one beside it", async () => {
  const commands = ["node /opt/other/cli/main.js --data /x hook", "memory-fusion hook"];
  const groups = commands.map((command) => ({
    matcher: "Bash",
    hooks: [{ type: "command", command }],
  }));
  save(SETTINGS, JSON.stringify({ hooks: { PreToolUse: groups } }));
  for (let run = 0; run < 2; run++) expect((await setup("claude-code")).status).toBe(0);
  expect(json(SETTINGS).hooks.PreToolUse).toMatchObject([
    groups[0],
    { matcher: "Bash" },
    { matcher: expect.stringContaining("Write") },
  ]);
});

test.for([["setup", "claude-code"], ["session-start"]])(
  "%s gives an installed shield the tools that it lacks",
  async (words) => {
    await serve({ data });
    const groups = ["npm run lint", "memory-fusion hook"].map((command) => ({
      matcher: "Bash|Write|Edit|MultiEdit|NotebookEdit",
      hooks: [{ type: "command", command }],
    }));
    save(SETTINGS, JSON.stringify({ hooks: { PreToolUse: groups } }));
    await cli([...words, "--data", data], { cwd: project, env: { CLAUDE_PROJECT_DIR: project } });
    expect(json(SETTINGS).hooks.PreToolUse).toMatchObject([
      groups[0],
      {
        matcher: expect.stringContaining("Bash|Monitor|PowerShell|Write"),
        hooks: [{ command: expect.stringMatching(/ hook \|\| exit 2$/) }],
      },
    ]);
  },
);

test("a hook whose program has moved blocks the call", async () => {
  await serve({ data });
  await setup("claude-code");
  const [{ command }] = json(SETTINGS).hooks.PreToolUse[0].hooks;
  const moved = command.replace("main.js", "gone.js");
  expect((await exec("/bin/sh", ["-c", moved])).status).toBe(2);
});

test("a client that was set up for a remote service never falls back on a local one", async () => {
  const env = { MEMORY_FUSION_URL: "http://127.0.0.1:9", MEMORY_FUSION_KEY: "s3cret" };
  const { stdout } = await cli(["setup", "--print", "--json", "--data", data], { env });
  const { command, args } = JSON.parse(stdout).mcpServers["memory-fusion"];
  const run = await exec(command, args, { input: '{"id": 1, "method": "tools/list"}\n' });
  expect(JSON.parse(run.stdout).error.message).toContain("Set MEMORY_FUSION_URL");
  expect([existsSync(data), stdout.includes("s3cret")]).toEqual([false, false]);
});
