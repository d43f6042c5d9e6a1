import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { isPlainPolicy } from "../../src/cli/shield/policy-file.ts";
import { DEFAULT_POLICY, LEVELS, MODES } from "../../src/memory/core/shield/permission.ts";
import { Policy } from "../../src/memory/core/shield/policy.ts";

const MAIN = resolve("dist/cli/main.js");
const PROFILE = "---\nname: town\ntype: user\n---\nAda lives in Leeds.\n";
let home: string;
let project: string;
let memory: string;
let town: string;

function save(path: string, content: string | Buffer): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const savePolicy = (content: string | Buffer): string =>
  save(join(home, ".local/share/memory-fusion/shield.json"), content);

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), "shield-")));
  project = join(home, "my app.v2");
  mkdirSync(join(project, ".git"), { recursive: true });
  memory = join(home, ".claude/projects", project.replace(/[^a-z0-9]/gi, "-"), "memory");
  town = save(join(memory, "town.md"), PROFILE);
  save(join(memory, "MEMORY.md"), "- [Town](town.md)\n");
});

afterEach(() => rmSync(home, { recursive: true }));

function run(args: string[], input = "") {
  const options = { input, cwd: project, env: { HOME: home }, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], options);
  return { status, stdout, stderr };
}

function hook(tool_name: string, tool_input: object, args: string[] = [], cwd = project) {
  const event = {
    session_id: "abc123",
    transcript_path: join(home, "abc123.jsonl"),
    cwd,
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    tool_name,
    tool_input,
    tool_use_id: "toolu_01",
  };
  return run(["hook", ...args], JSON.stringify(event));
}

const SILENT = { status: 0, stdout: "", stderr: "" };
const empty = (args?: string[], cwd?: string) =>
  hook("Write", { file_path: town, content: "" }, args, cwd);
const correct = (args?: string[]) =>
  hook("Edit", { file_path: town, old_string: "Leeds", new_string: "Ghent" }, args);

function expectRefusal(
  { status, stdout }: ReturnType<typeof run>,
  words: string,
  decision = "deny",
): void {
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: decision,
      permissionDecisionReason: expect.stringContaining(words),
    },
  });
}

describe("the hook", () => {
  it("refuses emptying a profile file", () => {
    expectRefusal(empty(), 'delete "town.md" from the profile');
  });

  it("prints nothing for a real correction, an unrelated command or another tool", () => {
    expect(correct()).toEqual(SILENT);
    expect(hook("Bash", { command: "rm -rf node_modules && npm ci" })).toEqual(SILENT);
    expect(hook("Read", { file_path: town })).toEqual(SILENT);
  });

  it("reads an event that is larger than a pipe's buffer", () => {
    const command = `# ${"x".repeat(200_000)}\nrm -r ~/.claude/projects/*/memory`;
    expectRefusal(hook("Bash", { command }), "may not delete");
  });

  it("finds the repository's memory from a subfolder and from a worktree", () => {
    save(join(home, "tree/.git"), `gitdir: ${project}/.git/worktrees/tree\n`);
    expectRefusal(empty([], join(project, "src")), "profile");
    expectRefusal(empty([], join(home, "tree")), "profile");
  });

  it.for([
    ".claude/agent-memory",
    "my app.v2/.claude/agent-memory",
    "my app.v2/.claude/agent-memory-local",
  ])("guards the subagents' memory in ~/%s", (folder) => {
    save(join(home, folder, "reviewer/style.md"), "Tabs, never spaces.");
    const command = `rm ~/'${folder}'/reviewer/style.md`;
    expectRefusal(hook("Bash", { command }, [], join(project, "src")), '"style.md"');
  });

  it("judges a monitor's command as it does one for Bash", () => {
    expectRefusal(hook("Monitor", { command: `rm ${town}` }), 'delete "town.md" from the profile');
    expect(hook("Monitor", { command: `tail -f ${town}` })).toEqual(SILENT);
    expect(hook("Monitor", { description: town, ws: { url: "ws://127.0.0.1:9" } })).toEqual(SILENT);
  });

  it("guards another project's memory by what its files hold", () => {
    town = save(join(home, ".claude/projects/-srv-shop/memory/city.md"), PROFILE);
    for (const command of [
      `rm ${town}`,
      "rm ~/.claude/projects/*/memory/city.md",
      "find ~/.claude -name 'ci*' -delete",
      "cd ~/.claude/projects && rm -r ./-srv-shop",
    ]) {
      expectRefusal(hook("Bash", { command }), 'delete "city.md" from the profile');
    }
    expectRefusal(hook("Bash", { command: `echo "; rm ${town}` }), "may touch a memory");
    expect(correct()).toEqual(SILENT);
    expect(hook("Bash", { command: "rm ~/.claude/projects/-srv-shop/1.jsonl" })).toEqual(SILENT);
    expect(run(["shield"]).stdout).toContain(`${dirname(town)} (files: 1 profile, 0 notes)`);
  });

  it("guards what a worktree, a clone and a project with settings keep elsewhere", () => {
    save(join(project, ".git/worktrees/a/gitdir"), `${home}/trees/a/.git\n`);
    save(join(home, "trees/a/.claude/agent-memory-local/critic/tree.md"), PROFILE);
    save(join(home, "clone/.claude/agent-memory/critic/clone.md"), PROFILE);
    save(join(home, ".claude.json"), JSON.stringify({ projects: { [join(home, "shop")]: {} } }));
    save(join(home, "shop/.claude/settings.local.json"), '{"autoMemoryDirectory": "~/kept"}');
    save(join(home, "kept/moved.md"), PROFILE);
    for (const [command, file] of [
      ["rm -r ~/trees", "tree.md"],
      ["rm ../clone/.claude/agent-memory/*/*", "clone.md"],
      ["rm ~/kept/*", "moved.md"],
    ]) {
      expectRefusal(hook("Bash", { command }), `"${file}" from the profile`);
    }
  });

  it("goes on working when another project's folder cannot be listed", () => {
    save(join(home, ".claude/projects/-odd/memory"), "a file");
    expect(hook("Bash", { command: "ls ~/.claude/projects/*" })).toEqual(SILENT);
  });

  it("follows a symbolic link to a memory, its folder or one above", () => {
    symlinkSync(town, join(project, "town"));
    symlinkSync(memory, join(project, "memory"));
    symlinkSync(join(home, ".claude"), join(project, "config"));
    for (const command of [": > town", "rm memory/t*", "rm -r config/projects"]) {
      expectRefusal(hook("Bash", { command }), "may not delete");
    }
  });

  it.for([240, 400])("finds the memory of a path of %i characters from a subfolder", (length) => {
    const deep = join(home, "a".repeat(150), "b".repeat(length - home.length - 152));
    mkdirSync(join(deep, ".git"), { recursive: true });
    const name = `${deep.replace(/[^a-z0-9]/gi, "-").slice(0, 200)}-1x2y3z`;
    town = save(join(home, ".claude/projects", name, "memory/town.md"), PROFILE);
    expectRefusal(empty([], join(deep, "src")), "profile");
  });

  it("asks the user about tidying with on_refusal, but only in a direct chat", () => {
    savePolicy('{"on_refusal": "ask"}');
    const todo = save(join(memory, "todo.md"), "- Book the hall\n- Post the cards\n");
    const tickOff = { file_path: todo, old_string: "- Book the hall\n", new_string: "" };
    for (const command of [`mv ${todo} ${memory}/tasks.md`, `rm ${todo}`]) {
      expectRefusal(hook("Bash", { command }), 'would delete "todo.md" from the notes', "ask");
    }
    expectRefusal(hook("Edit", tickOff), "needs your approval", "ask");
    expectRefusal(empty(["--context", "shared"]), "Nothing ran");
    expectRefusal(empty(["--context", "scheduled"]), "Nothing ran");
    expect(correct()).toEqual(SILENT);
  });

  it.for(["bypassPermissions", "auto"])("refuses instead of asking in the mode %s", (mode) => {
    savePolicy('{"on_refusal": "ask"}');
    const tool_input = { command: `rm ${town}` };
    const event = { permission_mode: mode, cwd: project, tool_name: "Bash", tool_input };
    expectRefusal(run(["hook"], JSON.stringify(event)), "Nothing ran");
  });

  it("follows the setting that moves auto memory", () => {
    save(join(home, ".claude/settings.json"), '{"autoMemoryDirectory": "~/kept"}');
    town = save(join(home, "kept/town.md"), PROFILE);
    expectRefusal(empty(), "profile");
  });

  it("guards the policy's folders, by their real paths too", () => {
    town = save(join(home, "kept/people/town.md"), PROFILE);
    symlinkSync(join(home, "kept"), join(project, "link"));
    expectRefusal(
      empty(["--policy", save(join(project, "p.json"), '{"folders": ["link"]}')]),
      "profile",
    );
  });

  it("takes the context and the session from its flags", () => {
    savePolicy('{"trusted_sessions": ["den"]}');
    expectRefusal(correct(["--context", "shared"]), "a shared chat may not correct");
    expect(correct(["--context", "shared", "--session", "den"])).toEqual(SILENT);
  });

  it("only tells the user while observing", () => {
    save(join(home, "data/shield.json"), '{"mode": "observe"}');
    expect(JSON.parse(empty(["--data", join(home, "data")]).stdout)).toEqual({
      systemMessage: expect.stringContaining("would have refused"),
    });
  });

  it.for(["utf8", "utf16le"] as const)("reads files saved on Windows as %s", (encoding) => {
    const saved = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, encoding);
    save(town, saved(PROFILE));
    savePolicy(saved('{\n"profile": "Append_Only"\n}'));
    expectRefusal(correct(), "in the profile");
  });

  it.for(["latin1", "utf16le"] as const)("guards a file in %s with no mark", (encoding) => {
    save(town, Buffer.from(`${PROFILE}Café.\n`, encoding));
    savePolicy('{"profile": "append_only"}');
    expectRefusal(correct(), "in the profile");
  });

  it.for([
    ['{"profile": "off",}', "not valid JSON"],
    ["", "not valid JSON"],
    ["[]", "must be an object"],
    ['{"profil": "off"}', "profil is not a known field"],
    ['{"notes": "strict"}', "notes must be one of"],
  ])("blocks the call and reports the policy %j", ([content = "", words = ""]) => {
    const file = savePolicy(content);
    const result = hook("Bash", { command: "ls" });
    expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(words) });
    expect(result.stderr).toContain(file);
  });

  it("reports a policy file that is missing", () => {
    expect(empty(["--policy", "gone.json"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no such file"),
    });
  });

  it.for(["", "{", "{}"])("reports the event %j", (input) => {
    expect(run(["hook"], input)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("event on standard input"),
    });
  });

  it("skips the schema only for policies that the schema would leave as they are", () => {
    const word = fc.constantFrom(...LEVELS, ...MODES, "ask", "OFF", " a", "", null);
    const key = fc.constantFrom(...Object.keys(DEFAULT_POLICY), "on_refusal", "constructor");
    const json = fc.dictionary(key, fc.oneof(word, fc.array(word, { maxLength: 2 })), {
      maxKeys: 2,
    });
    const property = fc.property(json.filter(isPlainPolicy), (policy) => {
      expect(Policy.parse(policy)).toEqual({ ...DEFAULT_POLICY, ...policy });
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("the shield command", () => {
  it("shows the policy, the context and the folders", () => {
    const file = savePolicy('{"notes": "off"}');
    expect(JSON.parse(run(["shield", "--context", "scheduled", "--json"]).stdout)).toEqual({
      policy: { ...DEFAULT_POLICY, notes: "off", folders: [memory] },
      policy_file: file,
      context: { kind: "scheduled" },
      allowed: { profile: ["add"], notes: ["add", "correct", "delete"] },
      folders: [{ path: memory, exists: true, profile: 1, notes: 1 }],
    });
    expect(run(["shield"]).stdout).toContain(`${memory} (files: 1 profile, 1 notes)`);
  });

  it("shows a policy's text without obeying it", () => {
    savePolicy(JSON.stringify({ trusted_sessions: ["a\u001b[2J\nb"] }));
    expect(run(["shield"]).stdout).toContain("a\\u001b[2J\\nb");
  });
});
