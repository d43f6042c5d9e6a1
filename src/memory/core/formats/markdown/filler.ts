// Lines of a memory file that are not memories.

export const INDEX_LINK =
  "an index line that points to another file; import that file or its folder";

const FILE = String.raw`[^\s:()\[\]\x60]{1,200}\.md`;
const LINK = String.raw`\[[^\]]{0,200}\]\((?:[^:()]{1,200}\.md>?)(?:#[^)]{0,200})?\)`;
const POINTER = new RegExp(
  String.raw`^(?:[Ss]ee )?\*{0,2}(?:${LINK}|\[\[[^\]]{1,200}\]\]$|\[${FILE}\])\*{0,2}` +
    String.raw`(?:\.?$|:|\s?[-–—(|]|\sfor\s)`,
);

const EXAMPLE =
  /^[[<] ?(?:e\.g\.|for example\b|(?:your|insert|fill in) )[^\]>]{0,300}[\]>](?![([])/i;
/** Commas, quotes and digits mark a real list or value; a bracket after it marks a link. */
const SLOT = /(?<![\w[\]])\[[^[\],"'\d]{2,80}\](?![([\]])|\{\{[^{}]{1,80}\}\}|<[a-z _-]{2,80}>/gi;
const LABEL = /^[^:\n]{1,60}:(?:\*\*|__)?(?=\s|$)/;
const UNFILLED = /^(?:tbd|todo|…|\.\.\.|_{3,}|[_*]\(.*\)[_*]|\((?:empty|optional|none yet)\))$/i;

function isPlaceholder(text: string): boolean {
  const prose = text.replace(/`[^`]*`/g, "code");
  const value = prose.replace(LABEL, "").trim();
  if (EXAMPLE.test(prose) || EXAMPLE.test(value) || UNFILLED.test(value)) return true;
  const slots = value.match(SLOT)?.length ?? 0;
  if (slots === 0) return false;
  // A template has more blanks than words around them; a fact that has brackets does not.
  return (value.replace(SLOT, " ").match(/[\p{L}\p{N}]+/gu)?.length ?? 0) < slots;
}

/** Why a text is no memory, if it is none. */
export function fillerReason(text: string): string | undefined {
  if (POINTER.test(text)) return INDEX_LINK;
  return isPlaceholder(text) ? "a template's placeholder that was never filled in" : undefined;
}

export function isBareLabel(text: string): boolean {
  return LABEL.exec(text)?.[0] === text;
}

/** "Do not edit dist/" and "the client is auto-generated" are facts: they name something else. */
const ABOUT_THE_FILE = [
  /\bthis (?:file|document|index|template)\b(?! (?:format|name|type|system)\b)/i,
  /(?:^|[.!:;(—*_] ?)(?:(?:auto-?|re)generated(?: by\b| from\b| ?[.!,;:)—*_]|$)|seeded with\b)/i,
  /\bdo not edit(?: by hand| manually| directly)?(?:[.!,;)*_](?!\w)|$)/i,
];

/** Starter files and generated indexes open with a paragraph on how to use them. */
export function describesFile(preamble: string): boolean {
  return ABOUT_THE_FILE.some((pattern) => pattern.test(preamble));
}
