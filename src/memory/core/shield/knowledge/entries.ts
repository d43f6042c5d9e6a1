// What a memory file holds, and whether a change to it loses any of that.
import { splitFrontMatter } from "../../formats/front-matter.ts";
import { type Definition, definitionOf } from "../../lisp/definition.ts";
import { readLisp } from "../../lisp/read.ts";
import { isPlaceholder } from "../placeholder.ts";
import type { Store } from "../policy.ts";
import { baseName, UNKNOWN } from "./paths.ts";

const USER_TYPE = /(?:^|[\s{,])["']?type["']?:[ \t]*["']?user["']?[ \t]*(?:[,}#]|$)/im;
const SEPARATOR = /^[ \t]*§[ \t]*$/m;
const BULLET = /^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+/gm;
const HEADING = /^#{1,6}[ \t].*$/gm;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+/gu;
/** A line that starts, perhaps after a label, with a link to a Markdown file on this disk. */
const LINK_LINE =
  /^(?:[^:[\]]{1,40}:\W{0,3})?(?:see )?\W{0,3}\[(?:[^[\]]|\[[^[\]]*\]){0,300}\]\(<?([^:()#]{1,300}\.md)[>#)]/i;

function definitionsIn(text: string): Definition[] {
  if (!/^\s*[(;#]/.test(text) || !/define-(?:memory|skill)/i.test(text)) return [];
  return readLisp(text).forms.flatMap((form) => definitionOf(form) ?? []);
}

/** Hermes keeps each store in one file, and Claude Code its index. */
export function isListFile(path: string): boolean {
  return /^(?:user|memory)\.md$/i.test(baseName(path));
}

/** The name of the file that an entry points to, if it is a link line of Claude Code's index. */
export function linkedFile(path: string, entry: string): string | undefined {
  const target = baseName(path).toLowerCase() === "memory.md" && LINK_LINE.exec(entry)?.[1];
  return target ? baseName(target).replaceAll("%20", " ") : undefined;
}

/** The store that a file belongs to by its name and content. */
export function storeOf(path: string, text: string): Store {
  const profile =
    baseName(path).toLowerCase() === "user.md" ||
    USER_TYPE.test(splitFrontMatter(text)?.header ?? "") ||
    definitionsIn(text).some(({ type }) => type === "user");
  return profile ? "profile" : "notes";
}

function meaningful(texts: string[]): string[] {
  return texts
    .map((text) => text.replace(BULLET, "").replace(/\s+/g, " ").trim())
    .filter((text) => text.includes(UNKNOWN) || !isPlaceholder(text));
}

export function linesOf(text: string): string[] {
  return meaningful(text.replace(HEADING, "").split(/[\r\n]/));
}

/** The memories in a file. Headings, front matter and placeholders are not memories. */
export function entriesOf(path: string, text: string): string[] {
  const definitions = definitionsIn(text);
  if (definitions.length > 0) return meaningful(definitions.map((each) => each.text ?? UNKNOWN));
  const matter = splitFrontMatter(text);
  const body = (matter?.body ?? text).replace(HEADING, "");
  if (SEPARATOR.test(body)) return meaningful(body.split(SEPARATOR));
  const list = isListFile(path) || (!matter && (body.match(BULLET)?.length ?? 0) > 1);
  return list ? linesOf(body) : meaningful([body]);
}

export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

export function without(entries: string[], others: string[]): string[] {
  const taken = new Set(others);
  return entries.filter((entry) => !taken.has(entry));
}

/**
 * Whether any entry is gone. One that was reworded keeps half of its words; where there are fewer
 * entries afterwards, only a merge that keeps every word counts as surviving. A link line may go.
 */
export function losesEntries(path: string, before: string[], after: string[]): boolean {
  const missing = without(before, after);
  const fresh = without(after, before);
  const words = new Set(fresh.flatMap(wordsOf));
  const share = fresh.length < missing.length ? 1 : 0.5;
  const memories = missing.filter((entry) => !linkedFile(path, entry));
  return memories.map(wordsOf).some((entry) => {
    const kept = entry.filter((word) => words.has(word));
    return kept.length < share * entry.length;
  });
}

/** Whether lines were cut out with nothing put in their place. */
export function dropsLines(path: string, before: string, after: string): boolean {
  const [was, now] = [linesOf(before), linesOf(after)];
  return (
    without(now, was).length === 0 && without(was, now).some((line) => !linkedFile(path, line))
  );
}
