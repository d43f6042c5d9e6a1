// Where Claude Code keeps a project's auto memory.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { decodeText } from "../../core/text/decode.ts";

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

function configuredIn(file: string): string[] {
  try {
    const { autoMemoryDirectory } = JSON.parse(decodeText(readFileSync(file), file));
    if (typeof autoMemoryDirectory !== "string" || autoMemoryDirectory === "") return [];
    return [resolve(autoMemoryDirectory.replace(/^~(?=[\\/])/, homedir))];
  } catch {
    // The file is optional, and reporting a broken one is up to Claude Code.
    return [];
  }
}

/**
 * The folder that a setting names, or else the repository's. Versions of Claude Code differ in
 * which path names the folder, so the other candidates are guarded too, where they exist.
 */
export function autoMemoryFolders({ cwd, transcript }: Project): string[] {
  const { CLAUDE_CONFIG_DIR, CLAUDE_PROJECT_DIR } = process.env;
  const config = resolve(CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
  const start = resolve(CLAUDE_PROJECT_DIR || cwd);
  const folderOf = (project: string): string =>
    join(config, "projects", project.replace(/[^a-zA-Z0-9]/g, "-"), "memory");
  const settings = [
    join(start, ".claude", "settings.local.json"),
    join(start, ".claude", "settings.json"),
    join(config, "settings.json"),
  ];
  const candidates = [
    ...settings.flatMap(configuredIn),
    folderOf(repositoryOf(start) ?? start),
    folderOf(start),
    ...(transcript ? [resolve(dirname(transcript), "memory")] : []),
  ];
  return [...new Set(candidates)].filter((folder, at) => at === 0 || existsSync(folder));
}
