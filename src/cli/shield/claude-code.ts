// Where Claude Code keeps a project's auto memory, and that of its subagents.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { decodeText } from "../../base/core/text/decode.ts";

export interface Project {
  cwd: string;
  session?: string;
  /** The session's transcript, which lies beside the memory folder of where it started. */
  transcript?: string;
}

/** The root of the git repository. All of its worktrees share the main one's memory. */
function repositoryOf(folder: string): string | undefined {
  const git = join(folder, ".git");
  if (!existsSync(git)) {
    return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
  }
  if (statSync(git).isDirectory()) return folder;
  const main = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(readFileSync(git, "utf8"))?.[1];
  return main ? resolve(folder, main) : folder;
}

/** What Claude Code or git may have left on the disk. Reporting a broken file is up to them. */
function ifReadable(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const jsonIn = (file: string): Record<string, unknown> =>
  JSON.parse(decodeText(readFileSync(file), file));

function configuredIn(file: string): string[] {
  return ifReadable(() => {
    const { autoMemoryDirectory } = jsonIn(file);
    if (typeof autoMemoryDirectory !== "string" || autoMemoryDirectory === "") return [];
    return [resolve(autoMemoryDirectory.replace(/^~(?=[\\/])/, homedir))];
  });
}

const configFolder = (): string =>
  resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
const startOf = (cwd: string): string => resolve(process.env.CLAUDE_PROJECT_DIR || cwd);
const settingsOf = (root: string): string[] =>
  ["settings.local.json", "settings.json"].map((name) => join(root, ".claude", name));

export const subagentFolders = (root: string): string[] =>
  ["agent-memory", "agent-memory-local"].map((name) => join(root, ".claude", name));

const LONGEST_NAME = 200;

/** Claude Code cuts a long name and adds an undocumented hash, so that folder is found by its start. */
function foldersOf(project: string, projects: string): string[] {
  const name = project.replace(/[^a-zA-Z0-9]/g, "-");
  const listed = name.length > LONGEST_NAME && existsSync(projects) ? readdirSync(projects) : [];
  const folderOf = (each: string): string => join(projects, each, "memory");
  const cut = listed.filter((each) => each.startsWith(`${name.slice(0, LONGEST_NAME)}-`));
  return [...cut.map(folderOf).filter(existsSync), folderOf(name)];
}

/**
 * The folder that a setting names, or else the repository's. Versions of Claude Code differ in
 * which path names the folder, so the other candidates are guarded too, where they exist. So are
 * the subagents' folders: the user's, the project's and the local one.
 */
export function autoMemoryFolders({ cwd, transcript }: Project): string[] {
  const [config, start] = [configFolder(), startOf(cwd)];
  const roots = [...new Set([repositoryOf(start) ?? start, start])];
  const settings = [...settingsOf(start), join(config, "settings.json")];
  const candidates = [
    ...settings.flatMap(configuredIn),
    ...roots.flatMap((root) => foldersOf(root, join(config, "projects"))),
    ...(transcript ? [resolve(dirname(transcript), "memory")] : []),
    join(config, "agent-memory"),
    ...roots.flatMap(subagentFolders),
  ];
  return [...new Set(candidates)].filter((folder, at) => at === 0 || existsSync(folder));
}

function worktreesOf(repository: string): string[] {
  const list = join(repository, ".git", "worktrees");
  return ifReadable(() => readdirSync(list)).flatMap((name) =>
    ifReadable(() => [
      resolve(list, name, readFileSync(join(list, name, "gitdir"), "utf8").trim(), ".."),
    ]),
  );
}

/** The memory of every project that Claude Code has been used in, and of this one's worktrees. */
export function allMemoryFolders({ cwd }: Project): string[] {
  const projects = join(configFolder(), "projects");
  const state = join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
  const roots = [
    ...worktreesOf(repositoryOf(startOf(cwd)) ?? cwd),
    ...ifReadable(() => Object.keys(jsonIn(state).projects ?? {})),
  ];
  return [
    ...ifReadable(() => readdirSync(projects)).map((name) => join(projects, name, "memory")),
    ...roots.flatMap((root) => settingsOf(root).filter(existsSync).flatMap(configuredIn)),
    ...roots.flatMap(subagentFolders),
  ].filter(existsSync);
}
