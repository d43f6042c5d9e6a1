// A chat as input: which of its text is the user speaking as themselves.

import { excerpt } from "../../../base/core/text/fold.ts";
import type { Ignored } from "../metabolism/reply.ts";
import { isUsers, type Message, textOf } from "./chat.ts";

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");
const OPENING = String.raw`(?:^|[.!?,:\n] ?|\b(?:please|you|now|and|just|me) )`;
const WRITING =
  "(?:e-?mail|letter|message|text|review|paragraph|sentence|essay|story|bio|post|tweet|poem|song|lyrics|script|dialogue|example|draft|quote|transcript|passage|comment)s?";

/** After these, in anyone's message, the rest of the chat may be make-believe. */
const ROLE_PLAY = anyOf(
  String.raw`\brole[- ]?play`,
  String.raw`\bin character\b`,
  "let['’]?s pretend",
);
/** The same, in the user's. A system prompt says "You are a…" with no game in mind. */
const CASTING = anyOf(
  ROLE_PLAY.source,
  String.raw`${OPENING}(?:pretend|imagine|suppose|act (?:as|like)|play (?:as|the (?:role|part))|simulate|improv(?:ise|ize)?)\b`,
  String.raw`(?:^|[.!?,\n] ?|and )you(?:['’]re| are|['’]ll be| will be| be| play) (?:now )?(?:an?|the|my)\b(?! (?:life ?saver|star|legend|genius|best))`,
  String.raw`\blet['’]?s (?:play|imagine|say|practi[cs]e|simulate|act)\b`,
  String.raw`\bmock (?:\w+ )?(?:interview|exam|call)`,
  String.raw`\b(?:I['’]ll be|I will be|I['’]m playing|I am) (?:your|the) (?:\w+ )?(?:customer|client|patient|candidate|character|guest)\b`,
);

/** These may point back, as in "…Translate that", so they take in their whole message. */
const TEXT_TASK = anyOf(
  String.raw`${OPENING}(?:translate|proofread|rewrite|rephrase|reword|paraphrase|summari[sz]e)\b`,
  String.raw`\b(?:fix|check|correct|edit|improve|polish) (?:the|my|this) (?:grammar|spelling|english|${WRITING})\b`,
  String.raw`\bhow (?:do|would|can) (?:you|I) (?:say|write|spell)\b`,
  String.raw`\bis (?:this|that) (?:${WRITING}|correct|grammatical)`,
);
/** These bring in a text that follows them. */
const INTRODUCTION = anyOf(
  String.raw`\b(?:here(?:['’]s| is| are)|this is|below is) (?:\w+ ){1,3}${WRITING}\b`,
  String.raw`\b(?:this|these|following) (?:${WRITING}\b|\w+ ${WRITING}[.?]?\n)`,
  String.raw`(?<=^|\n)(?:(?:subject|from): |dear \w)`,
  String.raw`${OPENING}(?:write|continue|finish|compose) (?:[\w-]+ ){0,4}(?:story|poem|song|scene|dialogue|monologue|novel|as (?:an?|if|though))\b`,
  String.raw`\b(?:in the (?:first person|voice of)|from the (?:perspective|point of view))\b`,
  String.raw`\b(?:${WRITING}|says|said|wrote|writes|reads|goes|this|following)\b[^.!?:\n]{0,40}(?<!remember this):\s`,
);
/** Code, a quoted line, and quotation marks around somebody's "I". */
const QUOTATION =
  /```[\s\S]*?(?:```|(?![\s\S]))|^ {0,3}>.*|["“«](?=[^"“”«»]{0,2000}\b(?:I|[Mm]y|[Ww]e)\b)(?<!\w.)[^"“”«»]{1,4000}["”»]|(?<!\S)['‘](?:I|[Mm]y|[Ww]e)\b[^\n]{1,500}?['’](?!\w)/gm;

const LISTED_TEXT = 200;

/** Where the sentence that holds a place starts. */
function sentenceStart(text: string, at: number): number {
  return 1 + Math.max(...[..."\n.!?"].map((stop) => text.lastIndexOf(stop, at)));
}

/** What the user said as themselves, a paragraph or more for each message, and what was set aside. */
export function ownWords(messages: readonly Message[]): { text: string; ignored: Ignored[] } {
  const [own, ignored]: [string[], Ignored[]] = [[], []];
  const setAside = (text: string, reason: string): void => {
    if (text.trim()) ignored.push({ text: excerpt(text.trim(), LISTED_TEXT), reason });
  };
  let [playing, awaitsText] = [false, false];
  for (const message of messages) {
    const text = textOf(message);
    playing ||= (isUsers(message) ? CASTING : ROLE_PLAY).test(text);
    if (!isUsers(message) || playing) {
      setAside(text, isUsers(message) ? "role_play" : "not_the_user");
      continue;
    }
    const [isTask, introduced] = [TEXT_TASK.test(text), text.search(INTRODUCTION)];
    const start = introduced < 0 ? text.length : sentenceStart(text, introduced);
    const end = isTask || awaitsText ? 0 : start;
    // "Can you proofread something?" is followed by the text in the next message.
    awaitsText =
      (isTask || introduced >= 0) && !/[.!?:\n]\s+\S/.test(text.slice(isTask ? 0 : start));
    const said = text.slice(0, end).replace(QUOTATION, (quotation) => {
      setAside(quotation, "quoted");
      return "“…”";
    });
    own.push(said);
    setAside(text.slice(end), "quoted");
  }
  return { text: own.join("\n\n").trim(), ignored };
}
