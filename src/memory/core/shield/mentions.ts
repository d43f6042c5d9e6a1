import type { Knowledge } from "./knowledge/knowledge.ts";
import { baseName, isWithin } from "./knowledge/paths.ts";

const WRITE_OPERATOR = /define-memory|define-skill|unintern|write-file|\(edit\s/;
const WORD = /[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}]+)?/gu;

const firstWords = (name: string): string[] => name.toLowerCase().match(WORD)?.slice(0, 4) ?? [];

/** The last resort, for a call that cannot be read: does its text so much as name a memory? */
export function mentionsMemory(text: string, knowledge: Knowledge): boolean {
  const { folders, known, cwd, home } = knowledge;
  const lower = text.toLowerCase();
  if (WRITE_OPERATOR.test(lower) || knowledge.inFolder(cwd)) return true;

  const spellings = folders.flatMap((folder) => [
    folder,
    ...[cwd, home]
      .filter((start) => isWithin(folder, start))
      .map((start) => folder.slice(start.length + 1)),
  ]);
  if (spellings.some((path) => path && lower.includes(path.toLowerCase()))) return true;

  // Looking names up among the words stays linear, where searching for each name would not.
  const names = known.flatMap(({ name, path }) => [name, baseName(path ?? "")]).map(firstWords);
  const unseen = new Set(names.flat());
  for (const [word] of lower.matchAll(WORD)) unseen.delete(word);
  return names.some((words) => words.length > 0 && !words.some((word) => unseen.has(word)));
}
