const OPENING = /^\s*---[ \t]*(?:\r\n?|\n)/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/m;

/**
 * A Markdown file's YAML header and what follows it, if it has one. The header stays text, because
 * loading a YAML parser would slow the start of the hook.
 */
export function splitFrontMatter(text: string): { header: string; body: string } | undefined {
  const opening = OPENING.exec(text);
  if (!opening) return undefined;
  const rest = text.slice(opening[0].length);
  const closing = CLOSING.exec(rest);
  if (!closing) return undefined;
  return {
    header: rest.slice(0, closing.index),
    body: rest.slice(closing.index + closing[0].length),
  };
}
