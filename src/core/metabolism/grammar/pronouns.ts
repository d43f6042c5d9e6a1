// A memory has to stand alone, so pronouns give way to what they stand for, when that is plain.
import { SUBJECT_PRONOUNS } from "../knowledge/function-words.ts";
import { PEOPLE } from "../knowledge/nouns.ts";
import { isFiniteAuxiliary, isPast, mainVerb } from "./main-verb.ts";
import {
  among,
  is,
  isAdverb,
  isAuxiliary,
  isDeterminer,
  isPreposition,
  understood,
  type Word,
} from "./word.ts";

export interface Referent {
  words: readonly Word[];
  /** Other things were named with it, which "it" or "they" could mean instead. */
  amongThings: boolean;
  /** Likewise other people, for "he" and "she". */
  amongPeople: boolean;
}

export function speakerAsReferent(words: readonly Word[]): Referent {
  return { words, amongThings: false, amongPeople: false };
}

/** The subject of a clause, if a later pronoun could stand for it. */
export function referentIn(words: readonly Word[]): Referent | undefined {
  const at = mainVerb(words)?.at ?? 0;
  const subject = words.slice(0, at).filter((word) => !isAdverb(word));
  const unfit = (word: Word): boolean =>
    isPreposition(word) || is(word, ",") || among(word, SUBJECT_PRONOUNS);
  if (subject.length === 0 || subject.length > 6 || subject.some(unfit)) return undefined;
  const rest = words
    .slice(at + 1)
    .filter(
      (word, index, all) =>
        !isPreposition(all[index - 1]) && (word.name ? !all[index - 1]?.name : word.tag === "NOUN"),
    );
  return {
    words: subject,
    amongThings:
      !isAuxiliary(words[at]) || is(words[at], "has", "have", "had") ? rest.length > 0 : false,
    amongPeople:
      !is(words[at], "is", "was") && rest.some((word) => word.name || PEOPLE.has(word.key)),
  };
}

function canStandFor(pronoun: string, { words, amongThings, amongPeople }: Referent): boolean {
  const head = words.at(-1) as Word;
  const person = PEOPLE.has(head.key);
  if (/^its?$/.test(pronoun)) return !person && !amongThings;
  if (!/^(?:they|their)$/.test(pronoun))
    return (person || head.name) && !amongPeople && head.text !== "I";
  return head.key === "user"
    ? !amongThings
    : !amongThings && (head.name || person || head.key !== head.lower);
}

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
  words[at] = thirdPerson(verb);
  if (is(words[at + 1], "and", "or") && words[at + 2]?.verb) agree(words, at + 2);
}

const OWNS: Word = { ...understood("'s"), gap: "" };

/** Replaces "I" and "my" with the speaker, and a pronoun that opens the clause with the referent. */
export function resolved(
  clause: readonly Word[],
  speaker: readonly Word[],
  referent: Referent | undefined,
): Word[] {
  const words = [...clause];
  const opening = words.findIndex((word) => !isAdverb(word));
  const ownClause = is(words[opening], "i");
  // From the end, so that a longer replacement moves nothing that is still to be looked at.
  for (let at = words.length - 1; at >= 0; at--) {
    const word = words[at] as Word;
    const numeral = word.text === "I" && words[at - 1]?.name && !words[at + 1]?.verb;
    const third =
      at === opening && is(word, "he", "she", "it", "they", "his", "her", "its", "their");
    const meant =
      is(word, "i", "my", "me") && !numeral
        ? speaker
        : third && referent && canStandFor(word.lower, referent)
          ? referent.words
          : undefined;
    const [first, ...rest] = (meant ?? []).map((each) => ({ ...each, borrowed: word.borrowed }));
    if (is(word, "myself") || (ownClause && is(word, "my"))) {
      const text = is(word, "my") ? "their" : "themselves";
      words[at] = { ...word, text, lower: text, key: text };
    } else if (first) {
      const last = rest.at(-1) ?? first;
      const plural = !last.name && last.lower.endsWith("s");
      if (is(word, "i", "they") && !plural && !is(words[at - 1], "and")) agree(words, at + 1);
      const next = words[at + 1];
      if (next && !next.gap && isAuxiliary(next))
        words[at + 1] = { ...next, gap: " ", text: next.lower };
      const text = isDeterminer(first) ? first.text.toLowerCase() : first.text;
      const owns = is(word, "my", "his", "her", "its", "their")
        ? [{ ...OWNS, borrowed: word.borrowed }]
        : [];
      words.splice(at, 1, { ...first, text, gap: word.gap }, ...rest, ...owns);
    }
  }
  return words;
}
