// Whether a new text says only what an old one says. A false repeat loses a fact in silence, so
// every word with content has to match, and no two of them may have changed places.
import type { Analysis, Assertion } from "../analysis.ts";
import type { Claim } from "../grammar/claim.ts";
import { type Phrase, termsOf } from "../grammar/phrases.ts";
import { active, inverted } from "../grammar/readings.ts";
import { among, is, type Word } from "../grammar/word.ts";
import { ARTICLES, NEGATIONS, PLAIN_PREPOSITIONS } from "../knowledge/function-words.ts";
import { wordSet } from "../knowledge/table.ts";

/** Relations that hold both ways. */
const MUTUAL = wordSet("marry engage date friend border meet relate");
/** Verbs that add nothing to their preposition or their noun: "is located in", "is called". */
const LINKING = wordSet("be have locate base name");

const spelled = ({ key, doing }: Word): string => (doing ? `${key}~` : key);

function plainest(claim: Claim): Claim {
  return active(claim) ?? inverted(claim) ?? claim;
}

function contentOf(claim: Claim): string[] {
  const phrases = [...claim.phrases, ...claim.asides];
  const owned = claim.subject.some(({ key }) => key === "user");
  const terms = [
    ...claim.subject,
    ...termsOf(phrases).filter(({ key }) => !owned || key !== "user"),
  ];
  // A note that leaves out its subject is about the user.
  const subject = claim.subject.length === 0 && !claim.imperative ? ["user"] : [];
  return [
    ...subject,
    ...terms.map(spelled),
    ...claim.subject.flatMap(({ slot }) => (slot && slot !== "to" ? slot : [])),
    ...claim.rejected.map((word) => `not ${spelled(word)}`),
    ...phrases
      .map(({ slot }) => slot)
      .filter((slot) => !PLAIN_PREPOSITIONS.has(slot) && !/^(?:|how|when)$/.test(slot)),
    claim.relation,
  ].filter((key) => !LINKING.has(key));
}

/** What a clause says, whatever the order of its words. */
export function gistOf({ readings: [claim], words }: Assertion): string {
  if (!claim)
    return words
      .filter((word) => !among(word, ARTICLES))
      .map(spelled)
      .join(" ");
  const tense = /^(?:past|former|future)$/.test(claim.tense) ? claim.tense : "";
  // Negations are counted, since "no longer hates" is not "likes".
  const denials = words.filter((word) => among(word, NEGATIONS)).length;
  const manner = [
    tense,
    claim.modal,
    claim.negated,
    !claim.negated && denials > 0 && claim.rejected.length === 0,
    claim.additive && words.some((word) => is(word, "another")),
    words.some((word) => is(word, "or")),
  ];
  return `${manner.join()}|${[...new Set(contentOf(claim))].sort().join(" ")}`;
}

/** The part that each word plays. */
function placesIn(claim: Claim): Map<string, string> {
  const places = new Map<string, string>();
  // In "tea at home and coffee at work", it matters which item a word is in.
  const items = new Set(claim.phrases.map(({ item }) => item)).size;
  const paired = items > 1 && termsOf(claim.phrases).length > items;
  const place = ({ slot, item }: Phrase, word: Word): string =>
    `${slot} ${paired ? item : ""} ${word.owner ?? ""}`;
  const quantities = termsOf(claim.phrases).filter(({ measure }) => measure);
  for (const phrase of claim.phrases) {
    for (const word of phrase.terms) {
      const rank = word.measure
        ? quantities.filter(({ measure }) => measure === word.measure).indexOf(word)
        : "";
      places.set(word.key, `${place(phrase, word)} ${rank}`);
    }
  }
  const listed =
    claim.subject.every(({ name, key }) => name || key === "user") &&
    !claim.subject.some(({ owner }) => owner);
  for (const word of claim.subject) {
    const rank = word.measure ? claim.subject.filter(({ measure }) => measure).indexOf(word) : "";
    places.set(
      word.key,
      `${word === claim.head && !listed ? "head" : "subject"}${rank} ${word.slot ?? ""}`,
    );
  }
  return places;
}

function changesPlaces(old: Claim, fresh: Claim): boolean {
  if (MUTUAL.has(old.relation)) return false;
  const [before, after] = [placesIn(plainest(old)), placesIn(plainest(fresh))];
  const coarse = (place = ""): string =>
    old.relation === "be" ? place : place.replace(/^head/, "subject");
  const moves = [...before].flatMap(([key, place]) => {
    const [from, to] =
      old.subject.length === fresh.subject.length &&
      place.startsWith("head") &&
      after.get(key)?.startsWith("subject")
        ? [place, after.get(key)]
        : [coarse(place), coarse(after.get(key))];
    return from === to ? [] : [[from, to]];
  });
  const swapped = moves.some(([from, to]) =>
    moves.some(([a, b]) => coarse(a) === coarse(to) && coarse(b) === coarse(from)),
  );
  // "Flew to Rome" and "flew in Rome" differ, though "works at" and "works for" do not.
  const redirected = moves.some(
    ([from = "", to = ""]) =>
      from.startsWith("to ") !== to.startsWith("to ") &&
      ![from, to].some((place) => /^(?:head|subject| )/.test(place)),
  );
  return swapped || redirected;
}

export function saysTheSame(old: Assertion, fresh: Assertion): boolean {
  if (gistOf(old) !== gistOf(fresh)) return false;
  const [a, b] = [old.readings[0], fresh.readings[0]];
  return !a || !b || !changesPlaces(a, b);
}

const bare = ({ assertions }: Analysis): string =>
  assertions.flatMap(({ words }) => words.map(({ lower }) => lower)).join(" ");

export function repeats(old: Analysis, fresh: Analysis): boolean {
  if (old.wording === fresh.wording) return true;
  if (fresh.partial) return false;
  if (!old.partial && bare(old) === bare(fresh)) return true;
  return fresh.assertions.every((each) => old.assertions.some((known) => saysTheSame(known, each)));
}
