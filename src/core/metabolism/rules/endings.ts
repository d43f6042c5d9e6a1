// News that names all that an old fact is about, and says that it is over.
import { hasHappened, objectOf } from "../grammar/claim.ts";
import { isDating } from "../grammar/event.ts";
import { rootOf } from "../grammar/outline.ts";
import { inSlot } from "../grammar/phrases.ts";
import { among, is, isPreposition, keyIn, type Word } from "../grammar/word.ts";
import { UNSETTLED } from "../knowledge/alternatives.ts";
import { AVERSIONS, CESSATIONS, REMOVALS } from "../knowledge/changes.ts";
import { PARTICLES } from "../knowledge/function-words.ts";
import { FORMS, LIGHT_NOUNS, OCCUPATIONS, PEOPLE } from "../knowledge/nouns.ts";
import { ORIGINS, TASTES } from "../knowledge/relations.ts";
import { carries, inSubject, isAgent, isBare, type Match, sameAgent, verbOf } from "./match.ts";
import { distinguishes, isPerson, isSpeaker } from "./subjects.ts";

/** "The club charges a fee", and "the fee at the club has been abolished". */
export function hasCeased(match: Match): boolean {
  const { old, fresh, lacking, extra, turns, negated, changed } = match;
  const forGood = fresh.words.some(({ text }) => /^(?:for good|permanently)$/i.test(text));
  const ceased = turns.filter(
    (word) =>
      CESSATIONS.has(verbOf(word)) ||
      (forGood && verbOf(word) === "close") ||
      (verbOf(word) === "hand" && fresh.claim?.relation === "hand_over"),
  );
  const denied = negated && changed && turns.length === 0 && fresh.claim?.tense !== "past";
  if (!denied && (negated || ceased.length === 0 || fresh.claim?.imperative)) return false;
  // "Dropped to 5" and "dropped a plate" end nothing, and who "stopped at the shop" goes on.
  const partial = ceased.some((word) => {
    const next = fresh.words[fresh.words.indexOf(word) + 1];
    const accident = verbOf(word) === "drop" && fresh.claim?.head?.key === "user";
    // A lift that "stopped" will start again, and so will a class that is "cancelled on Monday".
    const halted = verbOf(word) === "stop" && (!next || isPreposition(next));
    const once =
      verbOf(word) === "cancel" && fresh.words.some(({ measure }) => measure === "weekday");
    return (
      accident ||
      halted ||
      once ||
      is(next, "of", "a", "an", "one", "some", "to", "at", "by", "for")
    );
  });
  const handedOver =
    ceased.some((word) => verbOf(word) === "hand_over") || fresh.claim?.relation === "hand_over";
  const kind = (word: Word): boolean => keyIn(word, FORMS) || word.key === "diet";
  // "No longer has a car" leaves "has a car seat" true, and "has a seat" outlasts "no car seat".
  return (
    !partial &&
    sameAgent(match) &&
    match.shared.some((word) => !inSubject(old, word)) &&
    lacking.every((word) => carries(word) || (kind(word) && !inSubject(old, word))) &&
    extra.every(
      (word) =>
        isBare(match, word) ||
        (isAgent(match, word) && !fresh.claim?.head?.name) ||
        (handedOver && word.name && !inSubject(fresh, word)),
    ) &&
    !(denied && fresh.claim?.relation === "be" && old.claim?.relation !== "be" && fresh.claim.head)
  );
}

/** "Likes puns", and "enough with the puns" or "puns bore me now". */
export function hasPalled(match: Match): boolean {
  const { old, fresh, shared, lacking, extra, negated, changed } = match;
  const ordered =
    fresh.words[0]?.form === "base" &&
    (!isPreposition(fresh.words[1]) || is(fresh.words[1], "with", "of"));
  const averse = fresh.words.filter((word, at) => {
    const sort = word.name ? undefined : (AVERSIONS.get(word.lower) ?? AVERSIONS.get(verbOf(word)));
    return (
      !old.roots.has(rootOf(word)) && (sort === "order" ? at === 0 && ordered : sort && changed)
    );
  });
  const empty = (word: Word): boolean =>
    TASTES.has(verbOf(word)) || keyIn(word, FORMS) || word.key === "find";
  const { claim } = fresh;
  const ours = isSpeaker(old.claim ?? { subject: [] });
  return (
    averse.length > 0 &&
    !negated &&
    (ours || (claim !== undefined && sameAgent(match))) &&
    shared.some((word) => !inSubject(old, word) && !empty(word)) &&
    lacking.every(empty) &&
    extra.every((word) => averse.includes(word) || empty(word))
  );
}

/** "A fence runs round the yard", and "the storm blew the fence down": the subject is no more. */
export function hasGone({ old, fresh, lacking, turns, negated }: Match): boolean {
  const [before, after] = [old.claim, fresh.claim];
  if (!before?.head || !after || negated || isPerson(before) || !hasHappened(after)) return false;
  const ongoing =
    before.progressive || old.terms.some((word) => keyIn(word, UNSETTLED) && !inSubject(old, word));
  const ends =
    REMOVALS.has(after.relation) ||
    (ongoing && CESSATIONS.has(after.relation)) ||
    (ongoing && after.relation === "finish");
  const object = objectOf(after);
  const theme = (object?.terms ?? after.subject).filter((word) => !among(word, PARTICLES));
  const known = (word: Word): boolean => old.roots.has(rootOf(word)) || word.key === "user";
  // A thing that removes is not removed, and what is cancelled on one day may go on the next.
  const whole = after.phrases.every(
    (phrase) =>
      phrase === object ||
      inSlot(phrase, "by", "after", "how") ||
      (isDating(phrase) && after.relation !== "cancel"),
  );
  const lasting =
    (ORIGINS.has(before.relation) && before.passive && !ongoing) ||
    before.relation === "name" ||
    (before.relation === "be" && !ongoing && inSlot(before.phrases[0], "", "by", "from", "about"));
  return (
    ends &&
    whole &&
    !lasting &&
    (turns.length > 0 || REMOVALS.has(after.relation)) &&
    object?.article !== "a" &&
    !(object?.possessed && after.head?.name && !known(after.head)) &&
    theme.some(({ key }) => key === before.head?.key) &&
    theme.every(known) &&
    !lacking.some(
      (word) =>
        inSubject(old, word) &&
        (distinguishes(word) || keyIn(word, PEOPLE) || !keyIn(word, LIGHT_NOUNS)),
    )
  );
}

/** "Is a plumber", and "retired in June after forty years". */
export function hasRetired(match: Match): boolean {
  const { old, fresh, lacking, negated } = match;
  const [before, after] = [old.claim, fresh.claim];
  if (!before || after?.relation !== "retire" || negated || !hasHappened(after)) return false;
  const trade = before.relation === "be" && keyIn(objectOf(before)?.head, OCCUPATIONS);
  return (
    (trade || before.relation === "work") &&
    before.head?.key === after.head?.key &&
    before.subject.length === after.subject.length &&
    !lacking.some((word) => inSubject(old, word)) &&
    !after.phrases.some((phrase) => inSlot(phrase, "", "from", "as", "to", "for"))
  );
}

/** "Needs a stick to walk", and "walks without a stick now". */
export function isDoneWithout(match: Match): boolean {
  const { old, fresh, lacking, extra, negated, changed } = match;
  const spared = fresh.claim?.phrases.find(({ slot }) => slot === "without")?.terms ?? [];
  return (
    changed &&
    !negated &&
    spared.length > 0 &&
    !old.words.some((word) => is(word, "without")) &&
    (old.claim?.relation === "need" || fresh.claim?.modal !== "able") &&
    sameAgent(match) &&
    lacking.every(carries) &&
    extra.length === 0
  );
}
