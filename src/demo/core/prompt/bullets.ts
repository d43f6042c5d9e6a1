import { asksNothing, unclear, withoutPointer } from "./unclear.ts";

const BULLET = /^(?:[-*+•–·]|\(?(?:\d{1,4}|[a-z])[.)]) (?:\[[ xX]\] )?(.+)$/;
const RULE = /^[-*_= ]+$/;
/** A heading over things that are not required. */
const UNWANTED =
  /^(?:out of scope|not in scope|non-goals?|exclu\w+|optional|nice[ -]to[ -]haves?|(?:for )?later|future|(?:do )?not (?:include|need|require)\w*)(?: \w+)?$/i;
/** Under any other heading with such a word, there is no telling whether the items are required. */
const UNSURE = /\b(?:scope|avoid|exclud\w+|optional|nice|later|future|maybe|bonus)\b/i;

interface Item {
  indent: number;
  text: string;
  /** It begins a list. */
  isFirst?: boolean;
}

/** "Name: explanation" gives the name, unless that would make two items one. */
function names(items: string[]): string[] {
  const heads = items.map((item) => item.replaceAll("**", "").split(/: | [-–—] /)[0] ?? "");
  return new Set(heads).size === new Set(items).size ? heads : items;
}

/** A heading says nothing but what its list is for. If it does say more, that is prose. */
function readHeading(line: string, isFirst: boolean): { wanted: boolean; prose: string } {
  const sentences = line.replace(/^#+ |\*\*/g, "").split(/(?<=[.!?]) /);
  const heading = (sentences.pop() ?? "").replace(/:$/, "");
  if (/[.!?]$/.test(heading)) return { wanted: true, prose: line };
  const wanted = !UNWANTED.test(heading);
  const said = wanted ? withoutPointer(heading) : "";
  if (UNSURE.test(said) || /(?:\b(?:not|never|no|without)|n['’]t)(?: \w+)?$/i.test(said))
    unclear(heading);
  const isTask = isFirst && sentences.length === 0;
  const isLabel = /^#|^\*\*|:$/.test(line) || !said.includes(" ");
  if (isTask || !isLabel || !asksNothing(said) || said.includes(",")) sentences.push(said);
  return { wanted, prose: sentences.join(" ") };
}

/** A nested bullet is a requirement too, unless the one above it may waive it or tell it from another. */
function checkNested(items: Item[]): void {
  const seen = new Set<string>();
  let top = Number.POSITIVE_INFINITY;
  for (const [at, { indent, text, isFirst }] of items.entries()) {
    // A list that is indented under its own heading is at the top too.
    top = isFirst ? indent : Math.min(top, indent);
    const above = items[at - 1];
    if (above && !isFirst && indent > above.indent) {
      if (!readHeading(above.text, false).wanted) unclear(above.text);
    }
    if (indent > top && seen.has(text.toLowerCase())) unclear(text);
    seen.add(text.toLowerCase());
  }
}

/** Splits a prompt into the items of its wanted lists, and the prose before and after the first. */
export function splitBullets(prompt: string): Record<"listed" | "before" | "after", string[]> {
  const items: Item[] = [];
  const [before, after]: [string[], string[]] = [[], []];
  let prose = before;
  let wanted = true;
  let open: Item | undefined;
  let bare = false;
  let follows = false;
  function add(item: Item): void {
    if (follows) {
      const line = prose.pop() ?? "";
      const heading = readHeading(line, before.length === 0 && prose === before);
      if (heading.prose) prose.push(heading.prose);
      wanted = heading.wanted;
      item.isFirst = true;
    }
    [prose, follows] = [after, false];
    if (wanted) items.push(item);
  }
  for (const line of prompt.split(/\r\n|[\r\n]/)) {
    const text = line.trim().replace(/\s+/g, " ");
    const indent = line.search(/\S/);
    const bullet = RULE.test(text) ? undefined : BULLET.exec(text)?.[1];
    if (bullet !== undefined) {
      open = { indent, text: bullet };
      bare = false;
      add(open);
    } else if (text === "" || RULE.test(text)) {
      open = undefined;
      bare &&= follows;
    } else if (open && indent > open.indent) {
      open.text += ` ${text}`;
    } else if (bare && !/[,.:]$|, /.test(text)) {
      // Under a line that ends in a colon, plain short lines are a list too.
      add({ indent, text });
    } else {
      prose.push(text);
      open = undefined;
      follows = true;
      bare = text.endsWith(":");
    }
  }
  checkNested(items);
  return { listed: names(items.map((item) => item.text)), before, after };
}
