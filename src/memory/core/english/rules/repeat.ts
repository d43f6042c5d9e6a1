// Whether a new text says only what an old one says. A false repeat loses a fact in silence, so
// every word with content has to match, and no two of them may have changed places.
import type { Analysis, Assertion } from "../analysis.ts";
import { type Claim, objectOf, valuesOf } from "../grammar/claim.ts";
import { termsOf } from "../grammar/phrases.ts";
import { active, inverted } from "../grammar/voices.ts";
import { among, is, type Word } from "../grammar/word.ts";
import { ARTICLES, NEGATIONS, PLAIN_PREPOSITIONS } from "../knowledge/function-words.ts";
import { ATTRIBUTE_OF, LINKING, MUTUAL, STATIVE } from "../knowledge/relations.ts";
import { plainRelation } from "./different-value.ts";

const spelled = ({ key, doing }: Word): string => (doing ? `${key}~` : key);

/** "Is due on" says the same as "its deadline is". */
function nounOf(claim: Claim): string {
  return (
    (claim.relation === "finish" && !objectOf(claim) && !claim.passive && "end") ||
    (["due", "cost", "weigh"].includes(claim.relation) && ATTRIBUTE_OF.get(claim.relation)) ||
    plainRelation(claim)
  );
}

function contentOf(claim: Claim): string[] {
  const phrases = [...claim.phrases, ...claim.asides];
  const slots = [...phrases, ...claim.subject].flatMap(({ slot }) => slot ?? []);
  // "Version 3" is "v3".
  const versioned = phrases.some(({ terms }) =>
    terms.some((word, at) => word.key === "version" && terms[at + 1]?.measure),
  );
  const relation = claim.relation === "work" && phrases[0]?.slot === "as" ? "be" : nounOf(claim);
  return [
    // A note that leaves out its subject is about the user.
    ...(claim.subject.length === 0 && !claim.imperative && claim.relation !== "be" ? ["user"] : []),
    ...[...claim.subject, ...termsOf(phrases)].map(spelled),
    ...claim.rejected.map((word) => `not ${spelled(word)}`),
    ...slots.filter((slot) => !PLAIN_PREPOSITIONS.has(slot) && !["", "how", "when"].includes(slot)),
    relation,
  ].filter((key) => !LINKING.has(key) && !(key === "version" && versioned));
}

/** What a clause says, whatever the order of its words. */
export function gistOf({ readings: [claim], words }: Assertion): string {
  if (!claim)
    return words
      .filter((word) => !among(word, ARTICLES))
      .map(spelled)
      .join(" ");
  const has = (spelling: string): boolean => words.some((word) => is(word, spelling));
  // "No longer hates" is not "likes".
  const twiceNegated =
    !claim.negated && claim.rejected.length === 0 && words.some((word) => among(word, NEGATIONS));
  // "Has moved" is "moved", but "has lived" is not "lived".
  const perfect = claim.tense === "done" && !STATIVE.has(claim.relation) && !claim.progressive;
  const tense = perfect ? "past" : claim.tense;
  const manner = [
    tense,
    claim.modal,
    claim.negated,
    twiceNegated,
    claim.temporary,
    has("another"),
    has("or"),
  ];
  return `${manner.join()}|${[...new Set(contentOf(claim))].sort().join(" ")}`;
}

/** The part that each word plays, with the voice and the order of "X is Y" evened out. */
function placesIn(said: Claim): Map<string, string> {
  const claim = active(said) ?? inverted(said) ?? said;
  // In "5 to 10" and "10 to 5", only their order tells the numbers apart.
  const quantities = [...claim.subject, ...valuesOf(claim)].filter(({ measure }) => measure);
  const rank = (word: Word): number =>
    quantities.filter(({ measure }) => measure === word.measure).indexOf(word);
  // In "tea at home and coffee at work", it matters which item a word is in.
  const items = new Set(claim.phrases.map(({ item }) => item)).size;
  const paired = items > 1 && valuesOf(claim).length > items;
  // In "Ann's boss's wife", it matters which noun comes last.
  const owned = claim.subject.filter(({ owner }) => owner).length > 1;
  return new Map([
    ...claim.phrases.flatMap(({ slot, item, terms, head, ofFrame }) =>
      terms.map((word): [string, string] => [
        word.key,
        `${slot}|${paired ? item : ""} ${word.owner ?? (word === head && !ofFrame && !word.measure)} ${rank(word)}`,
      ]),
    ),
    ...claim.subject.map((word): [string, string] => [
      word.key,
      `subject|${word.slot ?? ""} ${owned && word === claim.head} ${rank(word)}`,
    ]),
  ]);
}

function changesPlaces(old: Claim, fresh: Claim): boolean {
  if (MUTUAL.has(old.relation)) return false;
  // With the same words, a verb and a noun can trade places; and "is a cat" is not "has a cat".
  const verbs = [old, fresh].map(nounOf);
  const linking = verbs.filter((verb) => LINKING.has(verb)).length;
  const sameObject =
    objectOf(old) !== undefined &&
    objectOf(old)?.head?.key === objectOf(fresh)?.head?.key &&
    old.head?.key === fresh.head?.key;
  if (verbs[0] !== verbs[1] && (linking === 0 || (linking === 2 && sameObject))) return true;
  const after = placesIn(fresh);
  const moves = [...placesIn(old)]
    .map(([key, from]) => ({ key, from, to: after.get(key) ?? from }))
    .filter(({ from, to }) => from !== to);
  const swapped = moves.some((one) =>
    moves.some((other) => one.from === other.to && one.to === other.from),
  );
  // "In the box" and "on the box" differ, though "works at" and "works for" do not.
  const redirected = moves.some(({ key, from, to }) => {
    const slots = [from, to].map((place) => place.split("|")[0]);
    const pointed = slots.filter((slot) => slot === "to" || slot === "on").length === 1;
    const quantity = valuesOf(old).some((word) => word.key === key && word.measure);
    return (
      pointed && !quantity && slots.some((slot) => slot === "in" || slot === "for" || slot === "at")
    );
  });
  return swapped || redirected;
}

export function saysTheSame(old: Assertion, fresh: Assertion): boolean {
  if (gistOf(old) !== gistOf(fresh)) return false;
  const [a, b] = [old.readings[0], fresh.readings[0]];
  return !a || !b || !changesPlaces(a, b);
}

export function repeats(old: Analysis, fresh: Analysis): boolean {
  if (old.wording === fresh.wording) return true;
  return (
    !fresh.partial &&
    fresh.assertions.every((each) => old.assertions.some((known) => saysTheSame(known, each)))
  );
}
