// Finds the list in one sentence, by the words that lead into it and the marks that part it.
import { asksNothing, unclear, withoutPointer } from "./unclear.ts";

const LABEL = /^[^:：]{1,200}?(?:: |：| [-–—] )/;
/** Each matches all that comes before a list, and the first to match counts. */
const LEAD_INS = [
  // "Support" and "cover" are also nouns, so they count only where something is asked for.
  /^.*\b(?:(?:support|includ|cover|handl|provid|offer|show|display|featur|requir)(?:e?s|ing)|(?<=^|(?:must|should|to) )(?:support|include|cover|handle|provide|offer)|such as|able to|care about|(?:that|which|it) (?:can|does|has)|(?:features|requirements|criteria|checks) are) (?!for |with |that |to )/i,
  // Not in "can you build…" or "need a tool that…", where the list comes later.
  /^.*\b(?:(?:must|should|shall|will|can|(?:needs?|has|want) to)(?: (?:have|be|do|pass))?|needs?|lets? \w+|allows?(?: \w+ to)?|checks|checking|passes|(?:ship|release|deploy|merge|launch|publish|live|done|ready|only)\b.{0,60} (?:when|once)) (?!you |to |an? .{1,40} (?:that|which|where|with) )/i,
];
/** Too common to trust, except in the sentence that asks for the task. */
const WEAK_LEAD_INS = [
  /^.*?\b(?:that|which|where \w+|w\/|with(?! (?!an? ).{1,40} that )) /i,
  /^.*?\b(?:script|tool|app|program|function|bot|service|site|something|way|macro|plugin|extension|system|cli)(?: (?:for|in) (?:\S+ ){0,4}\S+)? to |^(?:please )?(?:add|implement|check) /i,
];

const SEPARATOR = /(?:[,;](?!\d{3}\b)|[，、；]) ?(?:(?:and|or|plus|as well as) )?/i;
const CONJUNCTION =
  / (?:and(?: that)?|[&+]|plus|as well as) (?!I (?!can))(?<!(?:drag|copy|cut|search|find|terms|black) (?:and|&) (?=drop|paste|replace|conditions|white)|\bme and |both \S{1,40} and |between \W?\d{1,9} and )/i;
/** It may follow a list that has already had its "and". */
const LAST_PROHIBITION = /,(?: and| but)? (?=(?:no|never|avoid|do not|don['’]t) [^,]{1,200}$)/i;
const NUMBERING = /(?:^| )\(?\d{1,3}[.)] /;
/** "Tests, lint and docs must pass": here the list comes before its verb. */
const TRAILING_VERB =
  / (?:(?:must|should|have to|need to) (?:all )?(?:be )?|all |are (?:all )?|(?<=\b(?:when|once) .{1,200}))(?:pass|succeed|done|green|required)$/i;
/** The means, where nothing else can follow them. */
const MEANS = /, using [^,]*$|(?<!,| and) using (?!.* (?:and|with|that) )[^,]*$/i;

/** "a, b and c". Only a last item with no comma before it is split: the others may be "x and y". */
function split(text: string): string[] {
  const items = text.split(SEPARATOR);
  if (/[,;] (?:and|or) [^,;]*$/i.test(text)) return items;
  // In "a, b and c, in Welsh", the list ends before its last comma.
  const tail =
    items.length > 2 && /^(?:in|with|for|all) /i.test(items.at(-1) ?? "") ? items.splice(-1) : [];
  const last = items.pop() ?? "";
  if (items.length === 0 && /^\w+(?:\/\w+){2,}$/.test(text)) return text.split("/");
  // Without a comma, "or" offers a choice within one requirement.
  const parts = (items.length > 0 ? last.replace(" or ", " and ") : last).split(CONJUNCTION);
  // Among long items, only the last "and" is sure to part two of them.
  if (parts.length > 2 && parts.some((part) => part.split(" ").length > 3))
    parts.unshift(parts.splice(0, parts.length - 1).join(" and "));
  return [...items, ...parts, ...tail];
}

export function itemsOf(text: string): string[] {
  return text.split(LAST_PROHIBITION).flatMap((part, at) => (at > 0 ? part : split(part)));
}

/** The items of a sentence's list, or nothing if no word or mark announces one. */
export function listIn(sentence: string, isRequest: boolean): string[] {
  const numbered = sentence.split(NUMBERING);
  if (numbered.length > 2) return numbered.slice(1);
  const label = LABEL.exec(sentence)?.[0];
  if (label) {
    if (!asksNothing(withoutPointer(label.replace(/\W+$/, "")).replace(/^(?:I|we) \w+ /i, "")))
      unclear(sentence);
    return itemsOf(sentence.slice(label.length));
  }

  const text = sentence.replace(TRAILING_VERB, "").replace(MEANS, "");
  // A lead-in after the first separator belongs to an item.
  const start = text.split(SEPARATOR)[0]?.split(CONJUNCTION)[0] ?? "";
  for (const leadIn of isRequest ? [...LEAD_INS, ...WEAK_LEAD_INS] : LEAD_INS) {
    const before = leadIn.exec(start)?.[0];
    if (!before) continue;
    // What follows the "with" is a requirement too, and would be passed over.
    return / with .+ (?:that|which) /i.test(before)
      ? unclear(sentence)
      : itemsOf(text.slice(before.length));
  }
  return TRAILING_VERB.test(sentence)
    ? itemsOf(text.replace(/^(?:before|after|for|to|in) [^,]{0,80}, /i, ""))
    : [];
}
