import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { fail, outcomeOf } from "../../base/core/errors.ts";
import { grouped, LIMITS } from "../../base/core/limits.ts";
import { decodeText } from "../../base/core/text/decode.ts";
import { storeOf } from "../../memory/core/shield/knowledge/entries.ts";
import { isScratch } from "../../memory/core/shield/knowledge/paths.ts";
import type { Known } from "../../memory/core/shield/request.ts";

/** A larger file is still guarded, but as one whose text is not known. */
const LARGEST_READ = 256 * 1024;

function textOf(path: string, size: number): string | undefined {
  try {
    if (size > LARGEST_READ) return undefined;
    const bytes = readFileSync(path);
    const text = outcomeOf(() => decodeText(bytes, path));
    // A file that is refused as text must stay guarded, so its bytes stand in for its letters.
    return "value" in text ? text.value : bytes.toString("latin1").replaceAll("\0", "");
  } catch {
    return undefined;
  }
}

function collect(folder: string, seen: Set<string>, known: Known[]): void {
  const real = realpathSync(folder);
  // A link may lead back to a folder above it.
  if (seen.has(real)) return;
  seen.add(real);
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (isScratch(`/${name}`) || !existsSync(path)) continue;
    const stats = statSync(path);
    if (stats.isDirectory()) collect(path, seen, known);
    if (!stats.isFile()) continue;
    const text = textOf(path, stats.size);
    known.push({ name, store: storeOf(name, text ?? ""), path, text });
    if (known.length > LIMITS.memories) {
      const limit = `${grouped(LIMITS.memories)} files`;
      fail(
        "too_large",
        `The shield's folders hold over ${limit}, at ${folder}. Name smaller ones.`,
      );
    }
  }
}

/** The memory files in a folder. One that does not exist yet has none. */
export function memoriesIn(folder: string): Known[] {
  const known: Known[] = [];
  if (!existsSync(folder)) return known;
  if (!statSync(folder).isDirectory()) {
    fail("bad_request", `The shield's policy lists ${folder} in folders, but it is a file.`);
  }
  collect(folder, new Set(), known);
  return known;
}

/** Another project's folder must not stop this one's work. If it cannot be listed, it is guarded whole. */
export function memoriesInOther(folder: string): Known[] {
  try {
    return memoriesIn(folder);
  } catch {
    return [];
  }
}
