// From the words of one clause to its claim.
import { MARKERS, NEGATIONS, PARTICLES, SUBJECT_PRONOUNS } from "../knowledge/function-words.ts";
import { VERB_IDIOMS } from "../knowledge/idioms.ts";
import { NEGATIVES, TASTES } from "../knowledge/relations.ts";
import { type Claim, isList, objectOf, phraseIn, valuesOf } from "./claim.ts";
import { mainVerb } from "./main-verb.ts";
import { mannerOf } from "./manner.ts";
import { inSlot, isCalendar, opensTime, type Phrase, phrasesOf, termsOf } from "./phrases.ts";
import { verbGroupAt } from "./verb-group.ts";
import {
  among,
  impliedWord,
  is,
  isAdverb,
  isDeterminer,
  isPreposition,
  type Word,
} from "./word.ts";

/** The words with their verb's place. "Deadline: Friday" and "standup at 9" are given an "is". */
function withVerb(words: readonly Word[]): [words: readonly Word[], at: number] | undefined {
  if (is(words[0], "no_longer") && words[1] && words[1].form !== "ing" && words[1].tag !== "VERB") {
    return [words.toSpliced(1, 0, { ...impliedWord("want"), verb: "want" }), 1];
  }
  const verb = mainVerb(words);
  const sign = words.findIndex((word) => is(word, ":", "="));
  // In "Build time: 5 min" the label only looks like a verb.
  const labelled =
    sign > 0 &&
    (!verb ||
      (verb.score < 6 ? sign <= verb.at + 2 : sign < verb.at && is(words[verb.at - 1], "(")));
  if (verb && !labelled) return [words, verb.at];
  const opensValue = (word: Word, at: number): boolean =>
    is(word, "now") || (isPreposition(word) && words[at + 1]?.measure !== undefined);
  const at = labelled ? sign : words.findIndex(opensValue);
  if (at <= 0 || at > 6 || at === words.length - 1) return undefined;
  return [words.toSpliced(at, Number(labelled), impliedWord("is")), at];
}

/** Where the subject starts, after any circumstance such as "In winter," or "For work". */
function subjectStart(front: readonly Word[]): number {
  const opening = front.findIndex((word) => !isAdverb(word));
  const timed = opensTime(front, opening);
  if (
    !(isPreposition(front[opening]) || timed) ||
    front.slice(1, 3).some((word) => timed && is(word, "'s"))
  )
    return 0;
  const comma = front.findLastIndex((word) => is(word, ","));
  if (comma >= 0) return comma + 1;
  const start = front.findLastIndex((word, at) => {
    const before = front[at - 1];
    const determines = isDeterminer(word) && !is(word, "'s") && !isPreposition(before);
    return (
      at > opening &&
      (determines || among(word, SUBJECT_PRONOUNS) || word.key === "user" || isCalendar(before))
    );
  });
  if (start > 0) return start;
  return timed ? opening + (is(front[opening], "last", "this", "next") ? 2 : 1) : front.length - 1;
}

/** The adverbs before and after a subject. In "weekly sync", "weekly" is part of it. */
function adverbsRound(front: readonly Word[]): Word[] {
  return front.filter((word, at) => {
    if (!isAdverb(word)) return false;
    return (
      front.slice(at).every(isAdverb) ||
      (at === 0 && (among(word, MARKERS) || front[1]?.tag !== "NOUN"))
    );
  });
}

/** The verb and the rest, once a particle that the object parted from it is back: "turned it on". */
function withParticle(relation: string, rest: readonly Word[]): [string, readonly Word[]] {
  const at = rest.findIndex((word, index) => {
    const next = rest[index + 1];
    const governs =
      next && (next.tag === "NOUN" || next.name || next.measure || isDeterminer(next));
    const particle = among(word, PARTICLES) || is(word, relation === "trade" ? "in" : "go");
    return particle && (!governs || opensTime(rest, index + 1));
  });
  const idiom = VERB_IDIOMS.get(`${relation}_${rest[at]?.lower}`);
  return idiom ? [idiom, rest.toSpliced(at, 1)] : [relation, rest];
}

function without(phrase: Phrase, unwanted: (word: Word) => boolean): Phrase {
  const terms = phrase.terms.filter((word) => !unwanted(word));
  return {
    ...phrase,
    terms,
    head: phrase.head && unwanted(phrase.head) ? terms.at(-1) : phrase.head,
  };
}

/** Moves what a claim rules out from its phrases to `rejected`. */
function withRejected(claim: Claim, rest: readonly Word[]): Claim {
  let { relation, negated, phrases } = claim;
  if (negated && isList(claim) && rest.some((word) => is(word, "but"))) {
    negated = false;
    phrases = phrases.map((phrase) =>
      phrase.item === 0 ? { ...phrase, slot: "not" } : { ...phrase, item: 0 },
    );
  }
  const compares = (word: Word): boolean =>
    is(word, "better", "best") || (is(word, "more") && phraseIn(claim, "than") !== undefined);
  if (relation === "like" && !negated && valuesOf(claim).some(compares)) {
    relation = "prefer";
    phrases = phrases.map((phrase) => without(phrase, compares));
  }
  const ranks = TASTES.has(relation) && relation !== "like" && !negated;
  const loses = (phrase: Phrase, at: number): boolean => {
    const outranked =
      inSlot(phrase, "over", "than") ||
      (relation === "prefer" && phrase.slot === "to" && !phrases[0]?.terms[0]?.doing);
    return phrase.slot === "not" || (ranks && at > 0 && outranked && !phrase.head?.measure);
  };
  const kept = phrases.filter((phrase, at) => !loses(phrase, at) && phrase.terms.length > 0);
  return { ...claim, relation, negated, phrases: kept, rejected: termsOf(phrases.filter(loses)) };
}

/** "The new office" is the office, as it now is. */
function withoutNew(claim: Claim): Claim {
  const isNew = (word: Word): boolean => is(word, "new") && !word.name;
  const object = claim.relation === "be" ? objectOf(claim) : undefined;
  const role = object?.article === "the" && object.terms.some(isNew) ? object : undefined;
  if (!role && !claim.subject.some(isNew)) return claim;
  const phrases = claim.phrases.map((phrase) =>
    phrase === role ? without(phrase, isNew) : phrase,
  );
  return {
    ...claim,
    changed: true,
    subject: claim.subject.filter((word) => !isNew(word)),
    phrases,
  };
}

/** The owner in "their name" carries no content, but leaves the subject unknown. */
function unknownIn(front: readonly Word[]): Word[] {
  const first = front.find((word) => !isAdverb(word));
  return is(first, "his", "her", "its", "their") ? [{ ...impliedWord("it"), owner: true }] : [];
}

function subjectTerms(phrases: readonly Phrase[]): Word[] {
  return phrases.flatMap(({ slot, terms }) =>
    ["to", "from", "before", "after", "without"].includes(slot)
      ? terms.map((term) => ({ ...term, slot }))
      : terms,
  );
}

export function claimOf(clause: readonly Word[]): Claim | undefined {
  const [words, at = 0] = withVerb(clause) ?? [];
  if (!words) return undefined;
  const { adverbs, end, ...verb } = verbGroupAt(words, at);
  const [relation, rest] = withParticle(verb.relation, words.slice(end));
  const start = subjectStart(words.slice(0, at));
  const front = words.slice(start, at);
  const loose = adverbsRound(front);
  const subject = phrasesOf(front.filter((word) => !loose.includes(word) && !is(word, "none")));
  const manner = phrasesOf([...loose, ...adverbs].filter((word) => !among(word, NEGATIONS)));
  const phrases = [
    ...phrasesOf(rest),
    ...phrasesOf(words.slice(0, start)),
    ...manner.map((phrase) => ({ ...phrase, slot: "how" })),
  ];

  const denied =
    verb.negated ||
    loose.some((word) => among(word, NEGATIONS)) ||
    is(front[0], "no", "nobody", "none") ||
    is(rest[0], "no", "no_longer", "neither");
  const opposite = NEGATIVES.get(relation);
  const claim: Claim = {
    ...verb,
    ...mannerOf(words, { ...verb, relation }, phrases),
    subject: [...unknownIn(front), ...subjectTerms(subject)],
    head: subject[0]?.head,
    joint: subject.length > 1 && subject.every(({ item }, index) => item === index),
    relation: opposite ?? relation,
    negated: denied !== (opposite !== undefined),
    phrases: phrases.filter(({ aside }) => !aside),
    asides: phrases.filter(({ aside }) => aside),
    rejected: [],
    verbless: !clause.includes(words[at] as Word),
    imperative:
      front.every(isAdverb) &&
      verb.tense === "present" &&
      words[at]?.form === "base" &&
      !is(words[at], "is", "are", "am"),
  };
  return withoutNew(withRejected(claim, rest));
}
