// Reads requirements from prose. Every sentence must be accounted for, or the prompt is refused.
import { fail, outcomeOf } from "../../../base/core/errors.ts";
import { itemsOf, listIn } from "./list.ts";
import { asksNothing, unclear } from "./unclear.ts";

/** The words that ask for the task, with the background that comes before them. */
const REQUEST =
  /^(?!add|include|use)\w+(?: me| us| up| together)? (?:an?|our|my) |^(?:create|build|make|write|goal:|task:) |^(?:(?! should | must ).)*?\b(?:needs?|want|like|(?:you|u|to|please|help me) \w+(?: me| us)?) (?:an? |(?=something ))|^(?:I|we) \w+ to \w+ (?:my|our) /i;
const BACKGROUND =
  /^(?:I|we|my|our)\b|(?<!\b(?:that|which|where|when|to) .{0,200})\b(?:is|are|was|were)\b/i;
const COURTESY =
  /^(?:(?:hi|hello|hey|cheers|good luck|any ideas|keep it simple|(?:can you )?help)\b\S*(?: \S+){0,2}$|thanks?\b[^,]*$|let me know)/i;
/** Words before a requirement, or after it, that are no part of it. */
const PADDING =
  /^(?:(?:oh|and|also|plus|then|with|please|ideally|(?:can|could) you|make sure(?: that)?|(?:(?:I|we)(?:['’]d| would|['’]ll)?(?: also)?|would) (?:need|want|like|love|have to have)(?: it)?(?: to(?: be able to)?)?|I (?:can|should be able to)|(?:the )?\w+ (?:should|must|needs? to) be able to|(?:(?:it|they|there|users|the (?:app|site|tool))(?: also)? (?:must|should|can|needs?(?: to)?|has to)|should|must|needs to|it(?= (?!is |was |does )\w+s )|we get)(?: (?:also|be able to|be|have))*)(?:,? |$))+|(?: would be (?:great|nice|good|handy))?,? (?:please|too|ever|as well)$| (?:would be (?:great|nice|good|handy)|is a must)$/gi;
/** What need not be done. What must not be done is a requirement like any other. */
const WAIVER =
  /no need|out of scope|non-goal|\boptional\b|nice to have|(?<!should ?|must ?)(?:not|n['’]t) (?:include|support|need|care|worry|require)/i;
const PROHIBITION = /^(?:no|not|never|do not|don['’]t|avoid) (?!.*, (?:and )?no )/i;
/** Brackets, examples, reasons and exceptions. */
const ASIDE =
  / ?\((?!\d{1,3}\))[^()]{0,200}\)|(?:, (?:e\.g\.|i\.e\.|for example|since|as (?!well)|but not|(?:my|most|lots|some) (?:\w+ ){1,2}(?:is|are))|,? (?:but (?:I|we) don['’]t|except|so (?:that|I|we|it|they|people|users)|in order to|because|etc|and so on|and more)\b)[^,]*/gi;
/** After a comma, these start what is as good as a new sentence. */
const NEW_CLAUSE =
  /(?:[;,](?: and| but)?|(?<! me) and(?= I| want)) (?=(?:\w+ )?(?:must|should) |needs |want to |(?:it|I|we)(?:['’]d| also)? (?:needs?|want|like|has to) )/i;
/** Talk, a list that was not taken apart, or a piece of a clause that was cut in the wrong place. */
const DOUBTFUL =
  /^(?:I|we|you|he|she|it|they|this|there|here|does|is (?:it|there|this|that)|help me|what|which|who|that|so|if|when|once|while|but|for each|maybe|not sure|thanks)(?:['’]\w+)? |:(?: |$)|[{}=]| but (?:not?|never|without) |, (?!.* or )|\b(?:was|were|currently)\b|^(?:my|our|the) \D*\b(?:is|are) \D*$/i;
/** An item that ends so has lost its end. */
const CUT_SHORT = /(?:^| )(?:is|are|be|the|and|or|of|that|which|must|should|thanks)$/i;
/** More words than this are a clause that the rules failed to take apart. */
const LONGEST_ITEM = 10;

const wordsIn = (item: string): number => item.split(" ").length;

/** A full stop ends a sentence, unless it follows an abbreviation or numbers an item: "1. a 2. b". */
function sentencesOf(prose: string): string[] {
  const numbered = /(?:^| )1\. .{1,200} 2\. /.test(prose);
  return prose
    .replace(/(?<=[\w)])\n(?=[A-Z])/g, ". ")
    .replaceAll("\n", " ")
    .split(numbered ? /(?<=[^\d][.!?]) |。/ : /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) |。/)
    .flatMap((sentence) => sentence.split(NEW_CLAUSE))
    .map((sentence) => sentence.replace(/[.!?]{1,3}$/, ""))
    .filter((sentence) => sentence && !COURTESY.test(sentence));
}

/** A sentence that waives one thing may ask for another. */
function waived(sentence: string): string[] {
  return /[,;] | (?:but|and|with) /i.test(sentence) ? unclear(sentence) : [];
}

/** The task itself names the node, so only what is said to belong to it is a requirement. */
function inRequest(whole: string): string[] {
  const sentence = whole.replace(ASIDE, "");
  if (WAIVER.test(sentence)) return waived(sentence);
  const asks = REQUEST.test(sentence) || !BACKGROUND.test(sentence);
  // "An app with big buttons that reminds me" asks for both.
  const task = sentence
    .replace(REQUEST, "a ")
    .replace(/^([^,]*?) with ((?:\w+ ){0,2}\w+) that /, "$1 that $2, ");
  // The name ends at a comma, so the rest of "an offline, encrypted app" would be passed over.
  if (
    task !== sentence &&
    /^a (?:[^,:]*, [^:]*: |(?:\S+ )?\S+, (?:(?!with|that|which|\w+ing )[^\s,]+ ?){1,3}$)/.test(task)
  )
    unclear(whole);
  const readings = [
    listIn(task, asks),
    listIn(task.replace(/, (?=with|that|which|including|covering)/, " "), asks),
    itemsOf(/\(([^()]{1,200})\)$/.exec(whole)?.[1] ?? ""),
  ];
  const list = readings.find((items) => items.length > 1);
  if (list) return list;
  // "We need a permit, marshals and medals" takes three items, since two may be the task's name.
  const needs = listIn(sentence, false);
  const least = /^(?:I|we) \w+ to /i.test(sentence) ? 2 : 3;
  if (needs.length >= least && !needs.some((item) => item.includes(" with "))) return needs;
  const [only = []] = readings;
  const saysMore = / \S+, (?!\w+ \w+$)/.test(task) || (only.length === 0 && !asksNothing(task));
  return saysMore ? unclear(whole) : only;
}

function inLaterSentence(whole: string): string[] {
  // In "Nobody here is technical, so no macros", the first part is only the reason.
  const sentence = whole.replace(ASIDE, "").replace(/^[^,]*, so /, "");
  if (WAIVER.test(sentence)) return waived(sentence);
  const text = sentence.replace(PADDING, "");
  if (PROHIBITION.test(text) || /^(?:when|if) /i.test(text)) return [text];
  const items = listIn(sentence, false);
  return items.length > 1 ? items : itemsOf(text);
}

function unlessDoubtful(found: string[], sentence: string): string[] {
  const items = found.map((item) => item.trim().replace(PADDING, "")).filter(Boolean);
  const isDoubtful = (item: string): boolean =>
    wordsIn(item) > LONGEST_ITEM || DOUBTFUL.test(item) || CUT_SHORT.test(item);
  return items.some(isDoubtful) ? unclear(sentence) : items;
}

/** A refusal quotes the sentence as it was written, and not the part that the rules had got to. */
function readWith(read: (sentence: string) => string[], sentence: string): string[] {
  const found = outcomeOf(() => read(sentence));
  return "value" in found ? unlessDoubtful(found.value, sentence) : unclear(sentence);
}

const inLater = (sentences: string[]): string[] =>
  sentences.flatMap((sentence) => readWith(inLaterSentence, sentence));

/** The requirements in the prose that follows a list of bullets. */
export function furtherRequirements(prose: string): string[] {
  return inLater(sentencesOf(prose));
}

/** The requirements in the request for the task, and in the sentences around it. */
export function openingRequirements(prose: string): string[] {
  const sentences = sentencesOf(prose);
  // A title and some background may come before the request.
  const at = Math.max(
    0,
    sentences.findIndex((each) => REQUEST.test(each)),
  );
  for (const [place, each] of sentences.slice(0, at).entries()) {
    const isTitle = place === 0 && !prose.includes(`${each}.`);
    if (!asksNothing(each) || !(isTitle || /^(?:I|we|my|our)\b/i.test(each))) unclear(each);
  }
  const [request = "", ...later] = sentences.slice(at);
  return [...readWith(inRequest, request), ...inLater(later)];
}

/** "login, signup, password reset", or after a title: "trivia game, room codes, a timer, a leaderboard". */
function bareList(sentence: string): string[] | undefined {
  const [title = "", ...rest] = itemsOf(sentence);
  if (/ (?:that|with|for|to) /.test(title)) return undefined;
  if (rest.length > 2 && wordsIn(title) > 2) return rest;
  const bare = itemsOf(
    sentence.replace(/^[\w ]*\b(?:app|site|website|page|game|bot|tool|plan), /i, ""),
  );
  const isList = bare.length > 2 && bare.every((item) => wordsIn(item) <= 4);
  return isList && !REQUEST.test(sentence) && !COURTESY.test(bare[0] ?? "") ? bare : undefined;
}

/** The requirements in a prompt that has no bullets. One alone is no list. */
export function requirementsIn(prose: string): string[] {
  const [first = "", ...later] = sentencesOf(prose);
  const read = outcomeOf(() => openingRequirements(prose));
  if ("value" in read && read.value.length > 1) return read.value;
  const bare = later.length === 0 && bareList(first);
  if (bare) return unlessDoubtful(bare, first);
  return "error" in read ? fail(read.error, read.detail) : [];
}
