import { fail } from "../errors.ts";
import { nameProblem } from "../input/names.ts";
import { LIMITS, tooLarge } from "../limits.ts";
import { quoted } from "../text/fold.ts";
import { spellings } from "./definition.ts";

const BULLET = /^(?:[-*+•–·]|\(?(?:\d{1,4}|[a-z])[.)]) (?:\[[ xX]\] )?(.+)$/;

/** What introduces a list, from the surest sign to the weakest. */
const LEAD_INS = [
  /: |：/g,
  /\b(?:supports?|supporting|includes?|including|covers?|covering|handles?|handling|provides?|providing|offers?|offering|implements|features|featuring|requires?|requiring|such as|able to|(?:that|which|it) (?:can|does|has))\b /gi,
  /\b(?:(?:must|should|shall|will|can|needs? to|has to)(?: (?:have|be|do|pass))?|needs?|lets? \w+|allows?(?: \w+ to)?|checks?|checking|passes|pass|are)\b /gi,
  /\b(?:with|for)\b /gi,
];
const SEPARATOR = /[,;，、；] ?(?:(?:and|or|plus|as well as) )?/i;
const CONJUNCTION = / (?:and|or|&|plus|as well as) /i;

const MAKES =
  /\b(?:create|build|make|write|design|develop|implement|ship|launch|prepare|review|need|want)(?: me| us)? (.+)/i;
const END_OF_NAME =
  /[,:;.!?]( |$)| (?:that|which|with|for|to|where|so|supporting|including|covering|featuring|must|should|needs?|has|can|supports|requires)\b/i;
const ARTICLE = /^(?:(?:an?|the|our|my|new|simple|small|basic) )+/i;
const GENERIC_NOUN = / (?:app|application|program|tool)$/i;

function tidy(item: string): string {
  return item
    .replace(/[*`"“”]/g, "")
    .trim()
    .replace(/(?:[,;]? (?:and|or)|[.,;:!?。]{1,3})$/, "")
    .replace(/^(?:an?|the) (?=\S)/i, "");
}

/** The top level of a bulleted or numbered list. "Name: explanation" gives the name. */
function bullets(lines: string[]): string[] {
  const items = lines.flatMap((line) => {
    const text = BULLET.exec(line.trim().replace(/\s+/g, " "))?.[1];
    return text ? [{ indent: line.search(/\S/), text }] : [];
  });
  const top = items.reduce((least, item) => Math.min(least, item.indent), Number.POSITIVE_INFINITY);
  return items
    .filter((item) => item.indent === top)
    .map((item) => item.text.replaceAll("**", "").split(/: | [-–—] /)[0] ?? "");
}

/** "a, b and c". Only a last item with no comma before it is split: "drag and drop" may be one. */
function listItems(text: string): string[] {
  const items = text.split(SEPARATOR);
  if (/[,;] (?:and|or) [^,;]*$/i.test(text)) return items;
  return [...items.slice(0, -1), ...(items.at(-1) ?? "").split(CONJUNCTION)];
}

function inlineList(sentence: string): string[] {
  // Of the surest kind of lead-in that there is, the last one before the list begins.
  for (const leadIn of LEAD_INS) {
    const first = sentence.search(leadIn);
    if (first < 0) continue;
    const rest = sentence.slice(first);
    const separator = rest.search(SEPARATOR);
    const head = rest.slice(0, separator < 0 ? rest.search(CONJUNCTION) + 1 : separator);
    const last = [...head.matchAll(leadIn)].at(-1);
    if (last) return listItems(rest.slice(last.index + last[0].length));
  }
  return [];
}

function nodeName(opening: string): string {
  const phrase = (MAKES.exec(opening)?.[1] ?? opening).replace(/^#+ /, "").replace(ARTICLE, "");
  const name = tidy(phrase.split(END_OF_NAME)[0] ?? "").replace(GENERIC_NOUN, "");
  const slug = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return slug.length === 0 || slug.length > 6 || name.length > 60 ? "task" : slug.join("-");
}

/** Derives a node from a prompt that lists its requirements, inline or as bullets. */
export function basisFromPrompt(prompt: string): { node: string; basis: string[] } {
  const lines = prompt.split(/\r\n|[\r\n]/);
  const prose = lines.filter((line) => !BULLET.test(line.trim().replace(/\s+/g, " ")));
  const sentences = prose
    .join(" ")
    .replace(/\s+/g, " ")
    .trim()
    .split(/(?<=[.!?]) (?=\p{Lu})|。/u);
  const listed = bullets(lines);
  const items = listed.length > 0 ? listed : sentences.flatMap(inlineList);
  const basis = [...spellings(items.map(tidy).filter(Boolean)).values()];

  if (basis.length === 0) {
    fail(
      "bad_request",
      'prompt lists no requirements. List them as bullets, or inline: "Build a parser that supports JSON, YAML and TOML."',
    );
  }
  if (basis.length > LIMITS.dimensions) tooLarge("prompt", LIMITS.dimensions, "dimensions");
  for (const dimension of basis) {
    const problem = nameProblem(dimension);
    if (problem) fail("bad_request", `prompt: the requirement ${quoted(dimension)} ${problem}.`);
  }
  const opening = prose.find((line) => line.trim() !== "") ?? "";
  return { node: nodeName(opening.trim().replace(/\s+/g, " ")), basis };
}
