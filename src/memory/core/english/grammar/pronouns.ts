import {
  ARTICLES,
  BE,
  DO,
  MODALS,
  POSSESSIVES,
  REPORTING,
  SUBJECT_PRONOUNS,
  WEATHER,
} from "../knowledge/function-words.ts";
import { PEOPLE } from "../knowledge/nouns.ts";
import { wordMap } from "../knowledge/table.ts";
import { isFirstPerson } from "./frames.ts";
import { isFiniteAuxiliary, isPast, mainVerb } from "./main-verb.ts";
import { opensTime } from "./phrases.ts";
import { USER } from "./speech.ts";
import {
  among,
  impliedWord,
  is,
  isAdverb,
  isAuxiliary,
  isDeterminer,
  isPreposition,
  isPunctuation,
  keyIn,
  type Word,
} from "./word.ts";

/** What each sort of pronoun would stand for. Where it could be either of two things, neither is given. */
export interface Referent {
  /** For "he" and "she". */
  person?: readonly Word[] | undefined;
  /** For "it". */
  thing?: readonly Word[] | undefined;
  /** For "they". */
  several?: readonly Word[] | undefined;
}

export function speakerAsReferent(words: readonly Word[]): Referent {
  return isNounPhrase(words) ? { person: words, several: words } : {};
}

/** Only a short run of words that plainly names one thing may take a pronoun's place. */
function isNounPhrase(words: readonly Word[]): boolean {
  const unfit = (word: Word, at: number): boolean =>
    isPreposition(word) ||
    isPunctuation(word) ||
    among(word, SUBJECT_PRONOUNS) ||
    opensTime(words, at) ||
    (at > 0 && (among(word, ARTICLES) || word.text === USER.text));
  return words.length > 0 && words.length <= 6 && !words.some(unfit);
}

/** `reported` says that the user is being spoken of, so that "they" can go on meaning them. */
export function referentIn(words: readonly Word[], reported: boolean): Referent {
  const at = mainVerb(words)?.at ?? 0;
  const subject = words.slice(0, at).filter((word) => !isAdverb(word));
  const rest = words.slice(at + 1);
  const head = subject.at(-1);
  if (!head || !isNounPhrase(subject)) return {};
  const copular = among(words[at], BE);
  const nouns = copular ? [] : rest.filter((word) => word.name || word.tag === "NOUN");
  const objects = nouns.filter((word) => !rest.slice(0, rest.indexOf(word)).some(isPreposition));
  const person = keyIn(head, PEOPLE);
  const plural = head.key !== head.lower && head.lower.endsWith("s") && !head.name;
  const others = objects.some((word) => word.name || (keyIn(word, PEOPLE) && word.key !== "user"));
  return {
    person: (head.key === "user" ? reported : person || head.name) && !others ? subject : undefined,
    thing: !person && objects.length === 0 ? subject : undefined,
    several:
      (reported || (head.key === "user" && REPORTING.has(words[at]?.verb ?? ""))) && !plural
        ? [USER]
        : (plural || head.name) && objects.length === 0
          ? subject
          : undefined,
  };
}

const SORTS = wordMap<keyof Referent>({
  person: "he she his her",
  thing: "it its",
  several: "they their",
});

const SINGULAR = new Map(
  Object.entries({ am: "is", are: "is", were: "was", have: "has", do: "does" }),
);

function thirdPerson(verb: Word): Word {
  const gap = " ";
  const irregular = SINGULAR.get(verb.lower);
  if (irregular)
    return {
      ...verb,
      gap,
      text: irregular,
      lower: irregular,
      form: irregular === "was" ? "past" : "s",
    };

  if (!verb.verb || isPast(verb) || verb.form !== "base" || isFiniteAuxiliary(verb)) return verb;
  const text = verb.text.replace(/^\p{L}+/u, (stem) =>
    /[^aeiou]y$/.test(stem)
      ? `${stem.slice(0, -1)}ies`
      : /(?:[sxzo]|[cs]h)$/.test(stem)
        ? `${stem}es`
        : `${stem}s`,
  );
  return { ...verb, text, form: "s" };
}

/** Makes the verb after a new singular subject agree with it, and a second one after "and". */
function agree(words: Word[], from: number): void {
  let at = from;
  while (isAdverb(words[at])) at++;
  const verb = words[at];
  if (!verb) return;
  // "Read" and "hurt" are their own past.
  const isPastTime = (word: Word): boolean =>
    word.measure === "date" || is(word, "yesterday", "last", "ago", "earlier", "recently", "just");
  const dated = words.some(isPastTime);
  if (dated && is(verb, "read", "hurt", "hit", "cost", "beat", "spread", "bet")) return;
  words[at] = thirdPerson(verb);
  if (is(words[at + 1], "and", "or") && words[at + 2]?.verb) agree(words, at + 2);
}

const OWNS: Word = { ...impliedWord("'s"), gap: "" };

/** Puts a noun phrase in a pronoun's place. */
function replace(words: Word[], at: number, meant: readonly Word[]): void {
  const pronoun = words[at] as Word;
  const [first, ...rest] = meant.map((word) => ({ ...word, borrowed: pronoun.borrowed })) as [
    Word,
    ...Word[],
  ];
  const last = rest.at(-1) ?? first;
  const plural = (!last.name && last.lower.endsWith("s")) || is(words[at - 1], "and");
  if (is(pronoun, "i", "they") && !plural) agree(words, at + 1);
  const next = words[at + 1];
  if (next && !next.gap && isAuxiliary(next))
    words[at + 1] = { ...next, gap: " ", text: next.lower };
  const text = isDeterminer(first) ? first.text.toLowerCase() : first.text;
  const owns = among(pronoun, POSSESSIVES) ? [{ ...OWNS, borrowed: pronoun.borrowed }] : [];
  words.splice(at, 1, { ...first, text, gap: pronoun.gap }, ...rest, ...owns);
}

/** As in "Olaf I", "phase I" and the title "I Want You". */
function isPartOfName(words: readonly Word[], at: number): boolean {
  const [before, next] = [words[at - 1], words[at + 1]];
  if (!is(words[at], "i")) return false;
  if (next?.name && /^\p{Lu}\p{Ll}/u.test(next.text)) return true;
  if (!before) return false;
  if (is(before, "war", "phase", "part", "type", "act", "chapter", "volume"))
    return before.name || !next?.verb;
  return before.name && !next?.verb && !isAuxiliary(next) && !isAdverb(next);
}

/** "I" can become "the user" only if its verb can be found, to be made to agree. */
function isPlainSubject(words: readonly Word[], at: number): boolean {
  const before = words[at - 1];
  // "Should I", however it is spelled, opens a question.
  const misspelled = before?.name === true && before.text === before.lower;
  if (misspelled || among(before, MODALS) || among(before, DO)) return false;
  const verb = words.slice(at + 1).find((word) => !isAdverb(word));
  return isAuxiliary(verb) || verb?.verb !== undefined;
}

/** Whether the first person can be replaced without changing what was said. A quotation has to stay as it is. */
export function canRestate(words: readonly Word[]): boolean {
  let quoting = false;
  return words.every((word, at) => {
    if (is(word, '"', "“", "”")) quoting = !quoting;
    if (quoting && isFirstPerson(word)) return false;
    return !is(word, "i") || isPartOfName(words, at) || isPlainSubject(words, at);
  });
}

/** Replaces "I" and "my" with the speaker, and a pronoun that opens the clause with its referent. */
export function resolved(
  clause: readonly Word[],
  speaker: readonly Word[] | undefined,
  referent: Referent | undefined,
): Word[] {
  const words = [...clause];
  const opening = words.findIndex((word) => !isAdverb(word));
  const ownClause = speaker !== undefined && is(words[opening], "i");
  // From the end, so that a longer replacement moves nothing that is still to be looked at.
  for (let at = words.length - 1; at >= 0; at--) {
    const word = words[at] as Word;
    const numeral = isPartOfName(words, at);
    // In "it is raining" and "it is hard to say", "it" stands for nothing.
    const empty =
      is(word, "it") &&
      words
        .slice(at + 1, at + 5)
        .some(
          (each, index, ahead) =>
            among(each, WEATHER) || (each.tag === "ADJ" && is(ahead[index + 1], "to", "that")),
        );
    const sort = at === opening && !word.bound && !empty ? SORTS.get(word.lower) : undefined;
    const meant = is(word, "i", "my", "me") && !numeral ? speaker : sort && referent?.[sort];
    if ((speaker && is(word, "myself")) || (ownClause && is(word, "my"))) {
      const text = is(word, "my") ? "their" : "themselves";
      words[at] = { ...word, text, lower: text, key: text };
    } else if (meant) replace(words, at, meant);
  }
  return words;
}
