// Not every "I" in a text is the user, and not every statement is meant. A sentence can open a frame,
// such as a role-play or a text to translate, which holds for the sentences after it.
import {
  ASSISTANT_LABELS,
  REMINDING,
  STATEMENT_NOUNS,
  TEXT_TASKS,
} from "../knowledge/function-words.ts";
import { mainVerb } from "./main-verb.ts";
import { among, is, keyIn, type Word } from "./word.ts";

/**
 * In `quoted` text and in the `assistant`'s turn, "I" is somebody else. In a `supposed` passage it may
 * still be the user. Nothing in any frame retires a memory.
 */
export type Frame = "quoted" | "assistant" | "supposed";

export const isFirstPerson = (word: Word): boolean => is(word, "i", "my", "me", "myself");

/** The words before a sentence's first colon, if it has one. */
function leadIn(words: readonly Word[]): readonly Word[] {
  return words.slice(
    0,
    Math.max(
      0,
      words.findIndex((word) => is(word, ":")),
    ),
  );
}

function isAskedFor(words: readonly Word[], at: number): boolean {
  return at === 0 || is(words[at - 1], "please", "you", "now", "me", ",");
}

/** "Translate this to French: …" and "Can you proofread the following?" */
function setsTextTask(words: readonly Word[]): boolean {
  const lead = leadIn(words).length;
  return words.some((word, at) => {
    if (!among(word, TEXT_TASKS) || !isAskedFor(words, at)) return false;
    // A bare "Edit:" opens a correction.
    if (is(word, "edit") && lead === at + 1) return false;
    return at < lead || is(words[at + 1], "this", '"', "“") || is(words[at + 2], "following");
  });
}

function setsRole(words: readonly Word[]): boolean {
  return words.some(
    (word, at) =>
      /^role-?play/.test(word.lower) ||
      (word.lower === "role" && words[at + 1]?.lower === "play") ||
      (is(word, "act") && isAskedFor(words, at) && is(words[at + 1], "as", "like")),
  );
}

/** In "Bob: I agree" and "Write a reply: I am away", nothing says who "I" is. "Remember this:" is the user. */
export function introducesOtherVoice(words: readonly Word[]): boolean {
  const lead = leadIn(words);
  if (lead.length === 0 || !words.slice(lead.length).some(isFirstPerson)) return false;
  const forMemory = (word: Word): boolean =>
    keyIn(word, REMINDING) ||
    keyIn(word, STATEMENT_NOUNS) ||
    is(word, "remember", "mind", "memory", "update", "correct");
  const isOrder =
    lead.length > 1 &&
    lead[0]?.form === "base" &&
    lead[0].tags[0] === "VERB" &&
    !mainVerb(lead)?.at;
  // An order says what it is for in its first few words.
  return lead.every(({ name }) => name) || (isOrder && !lead.slice(0, 5).some(forMemory));
}

/** The frame that a sentence is in, given the one that held before it. */
export function frameOf(words: readonly Word[], before: Frame | undefined): Frame | undefined {
  const label = leadIn(words).filter(({ text }) => text !== "*");
  if (label.length === 1 && is(label[0], "user", "human", "me")) return undefined;
  if (label.length === 1 && among(label[0], ASSISTANT_LABELS)) return "assistant";
  if (before === "assistant") return before;
  if (setsTextTask(words)) return "quoted";
  return before ?? (setsRole(words) ? "supposed" : undefined);
}
