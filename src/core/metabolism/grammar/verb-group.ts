// Reads the run of auxiliaries and verbs that starts at a clause's main verb.
import { ASPECTS, SHIFTS } from "../knowledge/events.ts";
import { BE, DO, HAVE, MODALS, NEGATIONS } from "../knowledge/function-words.ts";
import { TASTES } from "../knowledge/relations.ts";
import { isPast } from "./main-verb.ts";
import {
  among,
  is,
  isAdjective,
  isAdverb,
  isAuxiliary,
  isPreposition,
  isPunctuation,
  type Word,
} from "./word.ts";

export interface VerbGroup {
  /** The key of the verb, or of the adjective in "is allergic to". */
  relation: string;
  /** `done` is a change that has happened and still holds: "has moved", "is closed". */
  tense: "present" | "done" | "past" | "former" | "future";
  modal?: "unreal" | "able" | "must" | undefined;
  negated: boolean;
  passive: boolean;
  progressive?: boolean;
  /** It has stopped or started. */
  changed: boolean;
  /** Adverbs inside the group. */
  adverbs: Word[];
  /** Where the rest of the predicate starts. */
  end: number;
}

function isParticiple(word: Word | undefined, after: Word | undefined): boolean {
  if (!word?.verb || word.name) return false;
  // In "is fried rice", the participle only describes the noun.
  const describes =
    after !== undefined &&
    after.tag === "NOUN" &&
    !isAdverb(after) &&
    !/^(?:today|yesterday|name|call)$/.test(after.lower) &&
    !/^(?:name|call|appoint|elect|make)$/.test(word.verb);
  return (isPast(word) || is(word, "run", "read", "come", "become")) && !describes;
}

export function verbGroupAt(words: readonly Word[], start: number): VerbGroup {
  const group: VerbGroup = {
    relation: "be",
    tense: "present",
    negated: false,
    passive: false,
    changed: false,
    adverbs: [],
    end: start,
  };
  const skipAdverbs = (from: number): number => {
    let at = from;
    while (isAdverb(words[at]) && (at + 1 < words.length || among(words[at], NEGATIONS))) at++;
    return at;
  };
  const advance = (to: number): void => {
    for (const word of words.slice(group.end + 1, to)) {
      if (among(word, NEGATIONS)) group.negated = true;
      else if (isAdverb(word)) group.adverbs.push(word);
    }
    group.end = to;
  };
  const settle = (tense: VerbGroup["tense"]): void => {
    if (group.tense === "present") group.tense = tense;
  };

  for (;;) {
    const word = words[group.end] as Word;
    const at = skipAdverbs(group.end + 1);
    const [next, after] = [words[at], words[at + 1]];
    const infinitive =
      is(next, "to") &&
      (after?.verb !== undefined || is(after, "be", "have")) &&
      after?.form === "base";
    const verbFollows =
      next !== undefined && !next.name && (next.verb !== undefined || isAuxiliary(next));
    const aspect = ASPECTS.get(word.verb ?? "");

    if (among(word, MODALS) && verbFollows) {
      const modal = MODALS.get(word.lower);
      if (modal === "future") settle("future");
      else if (!is(word, "would") || !TASTES.has(next.verb ?? "")) group.modal = modal;
      advance(at);
      // "Would like" is a wish, not a liking.
      if (is(word, "would") && next.verb === "like")
        return { ...group, relation: "want", end: at + 1 };
    } else if (among(word, DO) && verbFollows && at > group.end + 1) {
      if (is(word, "did")) settle("past");
      advance(at);
    } else if (among(word, HAVE) && is(next, "got")) {
      advance(at);
      return { ...group, relation: "have", end: at + 1 };
    } else if (
      among(word, HAVE) &&
      (is(next, "been", "had") || isParticiple(next, is(next, "used", "mixed") ? after : undefined))
    ) {
      settle(is(word, "had") ? "past" : "done");
      advance(at);
    } else if (is(word, "used") && infinitive && !group.passive) {
      group.tense = "former";
      advance(at + 1);
    } else if (is(word, "going") && infinitive && after?.tag === "VERB") {
      group.tense = "future";
      advance(at + 1);
    } else if (
      aspect &&
      !group.passive &&
      ((infinitive && aspect !== "stop" && word.verb !== "switch") ||
        (next?.form === "ing" && next.verb) ||
        (infinitive && word.verb === "cease"))
    ) {
      if (group.negated) return { ...group, relation: word.verb ?? "", end: group.end + 1 };
      advance(infinitive ? at + 1 : at);
      Object.assign(group, {
        negated: aspect === "stop",
        changed: aspect !== "continue",
        tense: group.tense === "future" ? "future" : "present",
      });
    } else if (among(word, BE) || (word.verb === "get" && isParticiple(next, after))) {
      if (is(word, "was", "were", "got")) settle("past");
      group.changed ||= word.verb === "get";
      advance(at);
      const progressive =
        next?.form === "ing" &&
        next.verb !== undefined &&
        (next.tag !== "ADJ" || after === undefined);
      group.progressive = progressive;
      if (is(next, "being")) continue;
      if (isParticiple(next, after)) group.passive = true;
      else if (progressive)
        settle(
          SHIFTS.has(next.verb ?? "") ||
            (/^(?:leave|quit|sell|join|retire)$/.test(next.verb ?? "") && isPreposition(after))
            ? "future"
            : "present",
        );
      else if (
        next &&
        !next.name &&
        isAdjective(next) &&
        isPreposition(after) &&
        words[at + 2] &&
        !is(after, "as_of", "since", "because")
      ) {
        return { ...group, relation: next.key, end: at + 1 };
      } else return group;
    } else {
      if (isPast(word) && !group.passive) settle("past");
      const named = word.verb === "call" && group.passive;
      const relation = among(word, HAVE) ? "have" : named ? "name" : (word.verb ?? word.key);
      return { ...group, relation: isPunctuation(word) ? "be" : relation, end: group.end + 1 };
    }
  }
}
