// "Is open", and then "has closed".
import { type Claim, holdsNow, valuesOf } from "../grammar/claim.ts";
import { isIncidental } from "../grammar/event.ts";
import { inSlot, isMoment, termsOf } from "../grammar/phrases.ts";
import { is, keyIn, type Word } from "../grammar/word.ts";
import { STATES, UNSETTLED } from "../knowledge/alternatives.ts";
import { DISTINGUISHING, OCCUPATIONS } from "../knowledge/nouns.ts";
import { choiceBetween } from "../knowledge/table.ts";
import { type Certainty, least, maybeIf, NO, SURE, sureIf } from "./certainty.ts";
import { sameScope } from "./scope.ts";
import { isPerson, sameSubject } from "./subjects.ts";
import { differenceOf } from "./values.ts";

interface State {
  key: string;
  /** The words that say it. */
  words: Word[];
}

function stateOf(claim: Claim): State | undefined {
  const [first] = claim.phrases;
  if (claim.progressive && claim.passive) return { key: "underway", words: [] };
  if (claim.relation !== "be") {
    const transitive =
      first?.slot === "" && !claim.passive && (first.head?.tag === "NOUN" || first.head?.name);
    if (is(first?.head, "early", "late")) return undefined;
    if (transitive && !["await", "date"].includes(claim.relation)) return undefined;
    // "Opens at 9" and "closes at 5" are habits, not states.
    const habit =
      claim.tense === "present" &&
      !claim.passive &&
      !claim.progressive &&
      first !== undefined &&
      (!claim.changed || isMoment(first.head));
    return habit
      ? undefined
      : { key: claim.relation, words: first?.slot === "" ? first.terms : [] };
  }
  if (first?.article === "a" && keyIn(first.head, OCCUPATIONS) && first.head?.key !== "student")
    return { key: "in_work", words: first.terms };
  if (
    !first ||
    first.head?.name ||
    first.terms.some(({ measure }) => measure) ||
    (first.article && first.terms.length > 1)
  )
    return undefined;
  const plain = first.slot === "" && first.terms.length === 1 ? first.head : undefined;
  const word = first.terms.findLast((term) => keyIn(term, STATES)) ?? plain;
  return word && { key: word.key, words: first.terms };
}

function areOpposite(a: string, b: string): boolean {
  const undoes = (one: string, other: string): boolean =>
    other.length > 3 &&
    ["un", "in", "im", "dis", "non", "de"].some((prefix) =>
      ["", "d", "ed"].some((ending) => one === prefix + other + ending),
    );
  return choiceBetween(STATES, a, b) !== undefined || undoes(a, b) || undoes(b, a);
}

export function oppositeState(old: Claim, fresh: Claim): Certainty {
  const [before, after] = [stateOf(old), stateOf(fresh)];
  // One who has retired can still become a painter.
  if (after?.key === "in_work") return NO;
  if (!before || !after || before.key === after.key || old.negated || fresh.negated) return NO;
  if (
    !holdsNow(old) ||
    fresh.tense === "future" ||
    (fresh.tense === "past" && fresh.relation === "be")
  )
    return NO;
  const happened = fresh.tense !== "present";
  const news = { ...fresh, changed: fresh.changed || happened, implied: happened };

  // A waiting state, such as "is pending", is put in doubt by any later event with the same subject.
  const settles =
    UNSETTLED.has(before.key) &&
    !UNSETTLED.has(after.key) &&
    fresh.tense === "done" &&
    !isPerson(fresh);
  const opposite = areOpposite(before.key, after.key) ? SURE : maybeIf(settles);
  if (!opposite) return NO;
  // "I was divorced" may tell of an earlier marriage.
  const recalled =
    fresh.tense === "past" &&
    fresh.passive &&
    !fresh.changed &&
    (isPerson(fresh) || choiceBetween(STATES, before.key, after.key) === "marriage");
  const circumstances = fresh.phrases.filter(
    (phrase) =>
      happened &&
      (inSlot(phrase, "by", "how") || phrase.terms.every(isMoment) || isIncidental(fresh, phrase)),
  );
  // "Blocked on X" ends with "unblocked", whatever X was.
  const cause =
    UNSETTLED.has(before.key) && before.key !== "open"
      ? valuesOf(old).filter((word) => !keyIn(word, DISTINGUISHING))
      : [];
  const contested = [...cause, ...before.words, ...after.words, ...termsOf(circumstances)];
  // "Is retired" and "works at X" can both be true.
  const sideline = !news.changed && [before.key, after.key].includes("work") && isPerson(fresh);
  // "Failed to print the pass" is about the pass, and "works" about the printer.
  const apart = differenceOf(old, fresh).added.some(
    (word) => word.tag === "NOUN" && !contested.includes(word),
  );
  return least(
    opposite,
    sureIf(!recalled && !sideline && !apart),
    sameSubject(old, news),
    sameScope(old, news, contested),
  );
}
