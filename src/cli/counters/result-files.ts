// Finds the files in which a tool left its results.
import { statSync } from "node:fs";
import { join } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import type { Result } from "../../counters/core/results/result.ts";
import { readText } from "../files.ts";

export interface Format {
  /** Which of a folder's files are results. */
  inFolder: string;
  read(text: string): Result;
}

/** Changes whenever the file is written, so that no clock has to be trusted. Empty for no file. */
function stampOf(path: string): string {
  try {
    const { ino, size, mtimeNs } = statSync(path, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  } catch {
    return "";
  }
}

/** The files that a path, a folder or a pattern stands for at this moment. */
function expand(name: string, { inFolder }: Format): string[] {
  if (!stampOf(name)) {
    return isDynamicPattern(name) ? globSync(name, { expandDirectories: false }).sort() : [name];
  }
  if (!statSync(name).isDirectory()) return [name];
  const inside = globSync(inFolder, { cwd: name });
  return inside.sort().map((path) => join(name, path));
}

/** Notes the files that are there now, and gives a test for those that are written from now on. */
export function watchFiles(names: string[], format: Format): (path: string) => boolean {
  const paths = names.flatMap((name) => expand(name, format));
  const before = new Map(paths.map((path) => [path, stampOf(path)]));
  return (path) => stampOf(path) !== (before.get(path) ?? "");
}

async function readFile(path: string, format: Format): Promise<Result> {
  try {
    const result = format.read(await readText(path));
    return { ...result, text: `${path}: ${result.text}` };
  } catch (error) {
    // Whatever went wrong, a failure must still replace the pass of an earlier run.
    return { outcome: "error", text: (error as Error).message };
  }
}

/** Each name must stand for at least one file. With `isWritten`, older files are not results. */
export async function readFiles(
  names: string[],
  format: Format,
  isWritten?: (path: string) => boolean,
): Promise<Result[]> {
  const results: Result[] = [];
  const paths = new Set<string>();
  for (const name of names) {
    const found = expand(name, format).filter(isWritten ?? Boolean);
    for (const path of found) paths.add(path);
    if (found.length > 0) continue;
    const cause = isWritten ? "the command wrote no such file" : "there is no such file";
    results.push({ outcome: "error", text: `${name}: ${cause}` });
  }
  for (const path of paths) results.push(await readFile(path, format));
  return results;
}
