import { LIMITS } from "../../../../base/core/limits.ts";
import { type Line, linesOf } from "../lines.ts";

/** One line of Markdown, or one whole code fence or comment. */
export interface Block {
  kind: "heading" | "item" | "text" | "code" | "comment" | "rule" | "underline" | "delimiter";
  /** Without its indent or marker. */
  text: string;
  line: number;
  indent: number;
  /** A heading's hashes, or an item's bullet or number. */
  marker: string;
  afterBlank: boolean;
}

const HEADING = /^(#{1,6})(?:\s+|$)/;
const ITEM = /^([-*+•◦▪‣–]|\d{1,3}[.)])(?:\s+|$)/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const QUOTE = /^>[> ]*/;

function classify(text: string, afterBlank: boolean): Pick<Block, "kind" | "text" | "marker"> {
  if (/^[-=*_|: ]{3,}$/.test(text)) {
    if (text.includes("|")) return { kind: "delimiter", text, marker: "" };
    return {
      kind: /^=+$/.test(text) || (!afterBlank && /^-{4,}$/.test(text)) ? "underline" : "rule",
      text,
      marker: "",
    };
  }
  const heading = HEADING.exec(text);
  const [whole = "", marker = ""] = heading ?? ITEM.exec(text) ?? [];
  return {
    kind: heading ? "heading" : marker ? "item" : "text",
    text: text.slice(whole.length),
    marker,
  };
}

/** Moves on to the line that `closes`, and gives the offset of its end. */
function endOf(lines: Iterator<Line>, closes: (text: string) => boolean): number | undefined {
  for (let next = lines.next(); !next.done; next = lines.next()) {
    if (closes(next.value.text)) return next.value.offset + next.value.text.length;
  }
  return undefined;
}

export function* blocksOf(source: string, firstLine: number): Generator<Block> {
  // A fence or comment that is never closed is plain text, so that it cannot swallow the rest.
  const last = new Map(["```", "~~~", "-->"].map((mark) => [mark, source.lastIndexOf(mark)]));
  const lines = linesOf(source, firstLine);
  let afterBlank = true;
  for (const { text: raw, number, offset } of lines) {
    let text = raw.trimStart();
    const margin = raw.length - text.length;
    const place = { line: number, indent: raw.startsWith("\t") ? 4 * margin : margin, afterBlank };
    const comesLater = (mark: string): boolean => (last.get(mark) ?? -1) > offset + raw.length;
    const fence = FENCE.exec(text)?.[0];

    if (fence && comesLater(fence.slice(0, 3))) {
      const end = endOf(lines, (line) => line.trim().startsWith(fence) && /^\s*[`~]+$/.test(line));
      const code = source.slice(offset + margin, end);
      const indented = margin > 0 && code.length <= 2 * LIMITS.memoryText;
      text = indented ? code.replaceAll(`\n${raw.slice(0, margin)}`, "\n") : code;
      yield { kind: "code", text, marker: "", ...place };
      afterBlank = false;
      continue;
    }
    if (text.startsWith("<!--") && (text.includes("-->") || comesLater("-->"))) {
      if (!text.includes("-->")) {
        text = source.slice(
          offset + margin,
          endOf(lines, (line) => line.includes("-->")),
        );
      }
      const end = text.indexOf("-->") + "-->".length;
      yield { kind: "comment", text: text.slice(0, end), marker: "", ...place };
      text = text.slice(end).trimStart();
    }
    text = text.replace(QUOTE, "");
    if (text !== "") yield { ...classify(text, afterBlank), ...place };
    afterBlank = text === "";
  }
}
