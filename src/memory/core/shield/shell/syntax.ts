import { type ParsedScript, parse } from "unbash";
import { type Budget, Unreadable } from "../budget.ts";

/** The parser stops descending at this depth. */
const PARSER_DEPTH = 256;
const MARK = /\\.|[$<>]\(|\$\{|<<|\bcase\b|[(){}"'`#[]/gs;
/** After one of these, a `)` may not be the end of the substitution, so it is taken to go on. */
const HIDES_CLOSER = ["<<", "case", "`", "#", "[", "\\'"];

/** The usual way to write a file, where nothing before the here-document can change its meaning. */
const PLAIN_DOCUMENT = /^(?:[\w\s./~>&;$=-]|"[\w ./~$-]*"){0,500}<< ?(['"])(\w+)\1[\w ./~>-]*\r?\n/;

/** The parser does not look into a quoted here-document, which may be long and in any language. */
function afterDocument(code: string): string {
  const [opening, , delimiter] = PLAIN_DOCUMENT.exec(code) ?? [];
  if (!opening) return code;
  const end = code.indexOf(`\n${delimiter}`, opening.length - 1);
  return end < 0 ? "" : code.slice(end);
}

/**
 * An estimate of the parser's work. It scans a substitution again for each one around it, and a
 * line's here-documents once for each of them, so some calls within the size limit take it seconds.
 */
function parsingCost(code: string): number {
  const open: { closer: string; quotes: number; from: number | undefined }[] = [];
  let cost = 0;
  let substitutions = 0;
  let hereDocuments = 0;
  for (const { 0: mark, index } of code.matchAll(MARK)) {
    const top = open.at(-1);
    if (mark === "<<") cost += ++hereDocuments >> 3;
    if (top?.closer === ")" && HIDES_CLOSER.includes(mark)) top.closer = "";
    else if (mark.startsWith("\\")) continue;
    else if (mark.endsWith("(") || mark.endsWith("{")) {
      const counted = mark.length > 1 && substitutions < PARSER_DEPTH;
      if (counted) substitutions++;
      const closer = mark.endsWith("(") ? ")" : "}";
      open.push({ closer, quotes: 0, from: counted ? index : undefined });
    } else if (top && mark === '"') top.quotes ^= 1;
    else if (top && mark === "'") top.quotes ^= top.quotes & 1 ? 0 : 2;
    else if (mark === top?.closer && top.quotes === 0) {
      open.pop();
      if (top.from === undefined) continue;
      substitutions--;
      cost += index - top.from;
    }
  }
  return open.reduce((sum, { from = code.length }) => sum + code.length - from, cost);
}

export function parseShell(code: string, budget: Budget): ParsedScript {
  budget.spend(2 * (code.length + parsingCost(afterDocument(code))));
  return parse(code.replaceAll("\r\n", "\n"));
}

export function checkSyntax({ errors }: ParsedScript): void {
  const message = errors?.[0]?.message.slice(0, 80);
  if (message) throw new Unreadable(`is not a valid shell command (${message})`);
}
