// A clause as a claim: who or what, in which relation, to which values, and how it is meant.
import {
  HYPOTHETICAL_OPENERS,
  MARKERS,
  NEGATIONS,
  PARTICLES,
  SUBJECT_PRONOUNS,
  SUPPOSING,
} from "../knowledge/function-words.ts";
import { VERB_IDIOMS } from "../knowledge/idioms.ts";
import { BYGONE, SHORT_SPANS } from "../knowledge/nouns.ts";
import { NEGATIVES, TASTES } from "../knowledge/relations.ts";
import { mainVerb } from "./main-verb.ts";
import { isCalendar, type Phrase, phrasesOf, termsOf } from "./phrases.ts";
import { type VerbGroup, verbGroupAt } from "./verb-group.ts";
import { among, is, isAdverb, isDeterminer, isPreposition, understood, type Word } from "./word.ts";

export interface Claim extends Omit<VerbGroup, "adverbs" | "end"> {
  /** Empty when the subject is left out, as in an order or a note. */
  subject: Word[];
  head?: Word | undefined;
  /** What is said of the subject. The first phrase holds the value; the others narrow it. */
  phrases: Phrase[];
  /** When and why. */
  asides: Phrase[];
  /** What it rules out: "not X", "instead of X", and X in "prefers Y over X". */
  rejected: Word[];
  /** It adds to what is known: "also", "another". */
  additive: boolean;
  temporary: boolean;
  /** It tells of a closed period: "as a child", "years ago". */
  bygone: boolean;
  imperative: boolean;
  /** It holds only if something else does. */
  conditional: boolean;
  /** Not what was said, but what follows from it. */
  implied?: boolean;
  /** For such a state, when the event was. */
  dated?: Phrase[];
  /** Its subject and its complement have been swapped. */
  inverted?: boolean;
  /** It was said in the active voice, and has been made passive. */
  turned?: boolean;
  /** It was introduced as a correction. */
  corrects?: boolean;
}

/** Splits "In winter, X" and "For work I" into the circumstance and the subject. */
function splitFront(front: readonly Word[]): [circumstance: Word[], subject: Word[]] {
  const opening = front.findIndex((word) => !isAdverb(word));
  const first = front[opening];
  const timed =
    is(first, "today", "yesterday", "tomorrow", "tonight", "starting") ||
    (is(first, "last", "this", "next") &&
      /^(?:week|month|year|night|morning)$/.test(front[opening + 1]?.lower ?? "") &&
      !is(front[opening + 2], "'s"));
  if (is(front[opening + 1], "'s") || (!isPreposition(first) && !timed)) return [[], [...front]];
  const comma = front.findLastIndex((word) => is(word, ","));
  const start = front.findLastIndex(
    (word, at) =>
      at > opening &&
      ((isDeterminer(word) && !is(word, "'s") && !isPreposition(front[at - 1])) ||
        among(word, SUBJECT_PRONOUNS) ||
        word.key === "user" ||
        isCalendar(front[at - 1])),
  );
  const cut =
    comma >= 0
      ? comma + 1
      : start > 0
        ? start
        : timed
          ? opening + 1 + Number(is(first, "last", "this", "next"))
          : front.length - 1;
  return [front.slice(0, cut), front.slice(cut)];
}

/** "Deadline: Friday" and "standup at 9" leave out their "is". */
function withCopula(words: readonly Word[]): Word[] | undefined {
  const sign = words.findIndex((word) => is(word, ":", "="));
  const at =
    sign > 0
      ? sign
      : words.findIndex(
          (word, index) =>
            is(word, "now") || (isPreposition(word) && words[index + 1]?.measure !== undefined),
        );
  if (at <= 0 || at > 6 || at === words.length - 1) return undefined;
  return words.toSpliced(at, Number(sign > 0), understood("is"));
}

/** Joins a verb and the particle that its object parted from it: "turned the lamp on". */
function withParticle(group: VerbGroup, rest: Word[]): Word[] {
  const at = rest.findIndex(
    (word, index) =>
      among(word, PARTICLES) &&
      (index === rest.length - 1 ||
        isPreposition(rest[index + 1]) ||
        isAdverb(rest[index + 1]) ||
        (rest[index + 1]?.tag !== "NOUN" &&
          !isDeterminer(rest[index + 1]) &&
          !rest[index + 1]?.name &&
          !rest[index + 1]?.measure)),
  );
  const idiom = VERB_IDIOMS.get(`${group.relation}_${rest[at]?.lower}`);
  if (!idiom) return rest;
  group.relation = idiom;
  return rest.toSpliced(at, 1);
}

/** Moves what is ruled out from the phrases to `rejected`. */
function reject(claim: Claim, words: readonly Word[]): void {
  const but = words.some((word) => is(word, "but"));
  if (claim.negated && but && claim.phrases.some(({ item }) => item > 0)) {
    claim.negated = false;
    for (const phrase of claim.phrases)
      Object.assign(phrase, phrase.item === 0 ? { slot: "not" } : { item: 0 });
  }
  const ranks = TASTES.has(claim.relation) && !claim.negated;
  if (
    ranks &&
    claim.relation === "like" &&
    termsOf(claim.phrases).some(({ lower }) => /^(?:better|more|best)$/.test(lower))
  ) {
    claim.relation = "prefer";
    for (const phrase of claim.phrases)
      phrase.terms = phrase.terms.filter(({ lower }) => !/^(?:better|more|best)$/.test(lower));
    for (const phrase of claim.phrases) phrase.head = phrase.terms.at(-1);
  }
  const loses = ({ slot }: Phrase, at: number): boolean =>
    slot === "not" ||
    (ranks &&
      at > 0 &&
      claim.relation === "prefer" &&
      (/^(?:over|than)$/.test(slot) || (slot === "to" && !claim.phrases[0]?.terms[0]?.doing)));
  claim.rejected = termsOf(claim.phrases.filter(loses));
  claim.phrases = claim.phrases.filter(
    (phrase, at) => !loses(phrase, at) && phrase.terms.length > 0,
  );
}

/** "The new office" is the office, as it now is. */
function withoutNew(phrase: Phrase, claim: Claim, definite: boolean): Phrase {
  const terms = phrase.terms.filter(
    (term) => !(definite && is(term, "new") && !term.name && term !== phrase.head),
  );
  claim.changed ||= terms.length < phrase.terms.length;
  return { ...phrase, terms };
}

export function claimOf(clause: readonly Word[]): Claim | undefined {
  const found = mainVerb(clause);
  const labelled = clause.findIndex((word) => is(word, ":", "="));
  const words =
    found && (labelled <= 0 || (labelled < found.at && found.score >= 6) || labelled > found.at + 1)
      ? clause
      : withCopula(clause);
  const at = words === clause ? found?.at : words?.findIndex((word) => is(word, "is"));
  if (!words || at === undefined) return undefined;

  const { adverbs, end, ...verb } = verbGroupAt(words, at);
  const group = { ...verb, adverbs, end };
  const rest = withParticle(group, words.slice(end));
  const [circumstance, front] = splitFront(words.slice(0, at));
  const leading = front.filter(
    (word, index) =>
      isAdverb(word) &&
      (index === 0
        ? front[1]?.tag !== "NOUN" || MARKERS.has(word.lower)
        : front.slice(index).every(isAdverb)),
  );
  const subject = phrasesOf(front.filter((word) => !leading.includes(word)));
  const manner = phrasesOf([...leading, ...adverbs].filter((word) => !among(word, NEGATIONS))).map(
    (phrase) => ({ ...phrase, slot: "how" }),
  );
  const phrases = [...phrasesOf(rest), ...phrasesOf(circumstance), ...manner];
  const marks = new Set(words.map((word) => (word.bound ? undefined : MARKERS.get(word.lower))));
  const denied =
    leading.some((word) => among(word, NEGATIONS)) ||
    is(front[0], "no", "nobody") ||
    is(rest[0], "no", "no_longer", "neither");
  const opposite = NEGATIVES.get(group.relation);
  const conditional = words.some(
    (word) => is(word, "if", "unless") || among(word, HYPOTHETICAL_OPENERS),
  );
  const supposed = SUPPOSING.has(group.relation) && subject.length > 0;

  const claim: Claim = {
    ...verb,
    relation: opposite ?? group.relation,
    negated: (verb.negated || denied) !== (opposite !== undefined),
    modal: marks.has("unreal") || conditional || supposed ? "unreal" : verb.modal,
    changed:
      verb.changed ||
      marks.has("changed") ||
      group.relation === "tire_of" ||
      phrases.some(({ slot }) => /^(?:since|as_of|following)$/.test(slot)),
    subject: [],
    head: subject[0]?.head,
    phrases: phrases.filter(({ aside }) => !aside),
    asides: phrases.filter(({ aside }) => aside),
    rejected: [],
    conditional,
    additive: marks.has("additive") || words.some((word) => is(word, "another")),
    temporary:
      marks.has("temporary") ||
      phrases.some(
        ({ slot, head, terms }) =>
          slot === "until" ||
          (slot === "for" &&
            head !== undefined &&
            verb.tense !== "done" &&
            (SHORT_SPANS.has(head.key) || head.key.endsWith(" s"))) ||
          (slot === "when" &&
            /^(?:present|future)$/.test(verb.tense) &&
            !marks.has("changed") &&
            terms.length > 0),
      ),
    bygone:
      verb.tense === "past" &&
      (words.some((word, index) => among(word, BYGONE) && !words[index - 1]?.key.endsWith(" s")) ||
        phrases.some(
          ({ slot, head }) =>
            slot === "while" ||
            slot === "before" ||
            (slot === "as" && /^(?:child|teenager|student|teen|boy|girl)$/.test(head?.key ?? "")),
        )),
    imperative: subject.length === 0 && verb.tense === "present" && words[at]?.form === "base",
  };
  if (group.relation === "tire_of") claim.tense = "present";
  for (const { slot, terms } of subject) {
    for (const [index, term] of terms.entries())
      if (/^(?:to|from|before|after|without)$/.test(slot)) terms[index] = { ...term, slot };
  }
  claim.subject = termsOf(subject.map((phrase) => withoutNew(phrase, claim, true)));
  claim.phrases = claim.phrases.map((phrase) =>
    withoutNew(phrase, claim, claim.relation === "be" && phrase.article === "the"),
  );
  reject(claim, rest);
  return claim;
}
