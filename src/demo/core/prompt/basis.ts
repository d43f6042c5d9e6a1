import { fail } from "../../../base/core/errors.ts";
import { nameProblem } from "../../../base/core/input/names.ts";
import { LIMITS, tooLarge } from "../../../base/core/limits.ts";
import { quoted } from "../../../base/core/text/fold.ts";
import { spellings } from "../../../counters/core/definition.ts";
import { splitBullets } from "./bullets.ts";
import { furtherRequirements, openingRequirements, requirementsIn } from "./prose.ts";
import { unclear } from "./unclear.ts";

const MAKES =
  /\b(?:(?:need|want) to )?(?:create|build|make|write|design|develop|implement|ship|launch|prepare|review|(?:need|want|(?:would|d) like)(?: to)?)(?: me| us)? (.+)/i;
const END_OF_NAME =
  /[,:;.!?]( |$)| [-–—] | \(| (?:that|which|when|once|with|for|to|where|so|supporting|including|covering|featuring|must|should|needs?|has|can|supports|requires)\b/i;
const ARTICLE = /^(?:(?:an?|the|our|my|new|simple|small|basic) )+/i;
const GENERIC_NOUN = / (?:app|application|program|tool)$/i;

function tidy(item: string): string {
  return item
    .replace(/[*`"“”]/g, "")
    .trim()
    .replace(/(?:[,;]? (?:and|or)|[.,;:!?。]{1,3})$/, "")
    .replace(/^(?:an?|the) (?=\S)/i, "");
}

function nodeName(opening: string): string {
  const phrase = (MAKES.exec(opening.split(/[,;]/)[0] ?? "")?.[1] ?? opening)
    .replace(/^#+ /, "")
    .replace(ARTICLE, "");
  const name = tidy(phrase.split(END_OF_NAME)[0] ?? "").replace(GENERIC_NOUN, "");
  const slug = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return slug.length === 0 || slug.length > 6 || name.length > 60 ? "task" : slug.join("-");
}

/** Derives a node from a prompt that lists its requirements, inline or as bullets. */
export function basisFromPrompt(prompt: string): { node: string; basis: string[] } {
  const { listed, before, after } = splitBullets(prompt);
  const [opening, rest] = [before.join("\n"), after.join("\n")];
  const items =
    listed.length > 0
      ? [...openingRequirements(opening), ...listed, ...furtherRequirements(rest)]
      : requirementsIn([opening, rest].filter(Boolean).join("\n"));
  const basis = [...spellings(items.map(tidy).filter(Boolean)).values()];

  if (basis.length === 0) unclear(prompt.trim());
  if (basis.length > LIMITS.dimensions) tooLarge("prompt", LIMITS.dimensions, "dimensions");
  for (const dimension of basis) {
    const problem = nameProblem(dimension);
    if (problem) fail("bad_request", `prompt: the requirement ${quoted(dimension)} ${problem}.`);
  }
  return {
    node: nodeName(opening && (prompt.trim().split(/[\r\n]/, 1)[0] ?? "").replace(/\s+/g, " ")),
    basis,
  };
}
