export interface Token {
  kind: "string" | "name" | "mark";
  text: string;
  /** Whether a string has `{name}` or `${name}` filled in. */
  template?: boolean;
}

const NAME = /[$@]?\w+/y;
const MARK = /=>|[=!<>]=+|[^\s]|\n/y;
const SKIPPED = /[^\S\n]+|(?:#|\/\/ ).*/y;
const OPENING = /([fFrRbB]{0,2})("""|'''|["'`])/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** Splits code as the common scripting languages agree on it: names, strings and marks. */
export function tokenize(code: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  const match = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(code);
    at += found?.[0].length ?? 0;
    return found;
  };
  while (at < code.length) {
    if (match(SKIPPED)) continue;
    const [, prefix = "", quote] = match(OPENING) ?? [];
    if (!quote) {
      const name = match(NAME)?.[0];
      tokens.push(
        name ? { kind: "name", text: name } : { kind: "mark", text: match(MARK)?.[0] ?? "" },
      );
      continue;
    }
    let text = "";
    while (at < code.length && !code.startsWith(quote, at)) {
      const character = code.charAt(at++);
      const escaped = character === "\\" ? code.charAt(at++) : undefined;
      text += escaped === undefined ? character : (ESCAPES[escaped] ?? escaped);
    }
    at += quote.length;
    tokens.push({ kind: "string", text, template: quote === "`" || /f/i.test(prefix) });
  }
  return tokens;
}
