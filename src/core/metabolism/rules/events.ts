// What an event does to the facts that were there before it.
import type { Claim } from "../grammar/claim.ts";
import { isCalendar, type Phrase, termsOf } from "../grammar/phrases.ts";
import { finalEventOf, hasHappened, objectOf } from "../grammar/readings.ts";
import type { Word } from "../grammar/word.ts";
import {
  ACQUIRING,
  CHOICES,
  INDEPENDENCE,
  REPLACING,
  SHIFTED,
  SHIFTS,
} from "../knowledge/events.ts";
import { ATTRIBUTES, OCCUPATIONS, OFFICES } from "../knowledge/nouns.ts";
import { ATTITUDES, MANY_VALUED, ORIGINS } from "../knowledge/relations.ts";
import { type Certainty, least, MAYBE, maybeIf, most, NO, SURE, sureIf } from "./certainty.ts";
import { oneValue } from "./rivalry.ts";
import {
  isAttribute,
  isPerson,
  isSpeaker,
  keysOf,
  mentioned,
  missingFrom,
  sameSubject,
  weighty,
} from "./subjects.ts";
import { agree, clash, differenceOf, optionsIn, phraseWith, sameScope } from "./values.ts";

/** The new value in "moved to X". An event without one, such as "moved the sofa", shifts nothing. */
export function targetOf(claim: Claim): Phrase | undefined {
  if (!SHIFTS.has(claim.relation) || claim.negated) return undefined;
  const object = objectOf(claim);
  // "Switched banks to X" is about banks, and its passive reading says so.
  if (
    object &&
    !object.head?.measure &&
    SHIFTS.get(claim.relation) !== "name" &&
    !(isPerson(claim) && /^(?:house|home|job)$/.test(object.head?.key ?? ""))
  )
    return undefined;
  return (
    claim.phrases.find(({ slot }) => /^(?:to|into|onto|until)$/.test(slot)) ??
    claim.phrases.find(({ slot }) =>
      SHIFTS.get(claim.relation) === "name"
        ? slot === "" || slot === "as"
        : (claim.relation === "rewrite" && slot === "in") ||
          (slot === "for" && claim.relation === "reschedule") ||
          (slot === "at" && /^(?:cap|set)$/.test(claim.relation)),
    )
  );
}

/** Whether what has shifted is what the old claim is about, as its subject or elsewhere in it. */
function sameTheme(old: Claim, fresh: Claim): Certainty {
  const subject = sameSubject(old, fresh);
  if (subject === SURE || isSpeaker(fresh)) return subject;
  const theme = weighty(fresh.subject);
  const absent = missingFrom(mentioned(old), theme);
  const found = theme.length - absent.length;
  if (
    found === 0 ||
    absent.some((word) => !ATTRIBUTES.has(word.key) || (old.relation === "be" && isAttribute(old)))
  )
    return subject;
  const uncovered = missingFrom(keysOf(fresh.subject), weighty(old.subject));
  if (isSpeaker(old) || uncovered.length === 0)
    return sureIf(!theme.some(({ owner, key }) => owner && key !== "user") || !isSpeaker(old));
  const inPredicate = theme.some(({ key }) =>
    termsOf(old.phrases).some((word) => word.key === key),
  );
  return most(subject, maybeIf(inPredicate));
}

/** "Was moved to York", "rose to 12", "switched from X to Y". */
export function shift(old: Claim, claim: Claim): Certainty {
  const target = targetOf(claim);
  const sort = SHIFTS.get(claim.relation);
  const done =
    hasHappened(claim) || (claim.passive && claim.tense === "present" && claim.relation !== "set");
  if (!target || !sort || !done || old.negated) return NO;
  const fresh = { ...claim, changed: true, implied: true };
  const earlier = targetOf(old);
  const values = earlier ? earlier.terms : termsOf(old.phrases);
  const origin = fresh.phrases.find(({ slot }) => slot === "from");
  const holds = (word: Word): boolean =>
    values.some(
      (each) => each.key === word.key || (each.measure && word.measure && agree(each, word)),
    );
  const come = target.terms.filter((word) => !holds(word));
  if (
    come.length === 0 ||
    (ATTITUDES.has(old.relation) && old.relation !== "prefer") ||
    (old.tense === "past" && !earlier)
  )
    return NO;

  const theme = sameTheme(old, fresh);
  const scope = (contested: Word[]): Certainty =>
    sameScope(old, fresh, [
      ...contested,
      ...target.terms,
      ...(origin?.terms ?? []),
      ...termsOf(fresh.phrases.filter(({ slot }) => slot === "by" || slot === "after")),
      ...termsOf(old.phrases.filter(({ slot }) => earlier && slot === "from")),
    ]);
  const left = weighty(origin?.terms ?? []).filter(
    ({ key }) => !target.terms.some((word) => word.key === key),
  );
  if (
    left.length > 0 &&
    left.every(holds) &&
    !(old.relation === "be" && old.phrases[0]?.slot === "from")
  ) {
    const named =
      left.some(({ name }) => name) &&
      (isSpeaker(fresh) || isSpeaker(old)) &&
      !(isPerson(old) && !isSpeaker(old)) &&
      sort === "choice";
    const listed = old.phrases.some(({ item }) => item > 0);
    return least(
      theme ? SURE : maybeIf(named),
      sureIf(!listed),
      most(scope(values.filter(({ key }) => left.some((word) => word.key === key))), MAYBE),
    );
  }
  if (!theme) return NO;

  const gone = values.filter((word) => !mentioned(fresh).has(word.key));
  for (const b of come) {
    const a =
      gone.find((word) => clash(word, b, true) && word.measure === b.measure) ??
      gone.find((word) => clash(word, b, true));
    if (!a) continue;
    const beside = come.filter((word) => !word.measure && !/ly$/.test(word.key));
    const counted = phraseWith(old, a).terms.filter((word) => !word.measure);
    // "Has 3 rooms" is not what "grew to 12 people" changes.
    if (
      beside.length > 0 &&
      counted.length > 0 &&
      !counted.some(({ key }) => mentioned(fresh).has(key))
    )
      return NO;
    const others = gone.filter((word) => come.some((each) => clash(word, each, true)));
    return least(
      theme,
      scope(others),
      sureIf(a.measure === b.measure || !isCalendar(a) || isCalendar(b) || b.measure === "rank"),
      sureIf(!isPerson(fresh) || sort !== "place" || old.relation !== "be"),
    );
  }
  const [a, , choice] = optionsIn({ gone, come }) ?? [];
  if (a && choice)
    return least(
      theme,
      scope([a]),
      sureIf(!MANY_VALUED.has(old.relation) || CHOICES.has(old.relation) || old.relation === "run"),
    );

  const value =
    earlier ?? old.phrases.find(({ terms }) => terms.some((word) => gone.includes(word)));
  if (
    !value ||
    (value.head?.measure && !value.terms.some(({ name }) => name)) ||
    come.every(({ measure }) => measure)
  )
    return NO;
  const placed =
    /^(?:in|at|on|to|into|with|under)$/.test(value.slot) ||
    (value.slot === "" && isAttribute(old)) ||
    (value.slot === "by" && sort === "holder");
  if (sort === "role")
    return old.relation === "be" &&
      [OCCUPATIONS, OFFICES].some((table) => table.has(value.head?.key ?? ""))
      ? theme
      : NO;
  if (sort === "name") return old.relation === "name" || old.head?.key === "name" ? theme : NO;
  if (earlier ? SHIFTS.get(old.relation) === sort : SHIFTED[sort].has(old.relation) && placed) {
    if (isPerson(fresh) && old.relation === "be" && !isAttribute(old))
      return least(theme, maybeIf(value.head?.name && target.head?.name));
    const chosen =
      sort === "choice" &&
      !isAttribute(old) &&
      (earlier !== undefined || (isSpeaker(fresh) && old.relation !== "bank"));
    const certainty =
      isAttribute(old) && value.slot === ""
        ? SURE
        : oneValue({ ...value, slot: sort === "place" ? "in" : "" }, target, true);
    return least(theme, certainty, scope(value.terms), sureIf(!chosen));
  }
  const alike = Boolean(value.head?.name) === Boolean(target.head?.name) || !isSpeaker(fresh);
  const chooses =
    CHOICES.has(old.relation) &&
    (sort === "choice" ||
      (sort === "place" && !isPerson(fresh)) ||
      claim.relation === "transfer") &&
    alike;
  // "Uses X for tests" and "switched the tests to Y" are about one choice.
  const purpose =
    !isSpeaker(fresh) &&
    weighty(fresh.subject).some(({ key }) =>
      old.phrases.slice(1).some(({ terms }) => terms.some((word) => word.key === key)),
    );
  return least(theme, chooses ? sureIf(purpose) : NO, most(scope(value.terms), MAYBE));
}

/** "Ann replaced Bob as chair", "we replaced X with Y". */
export function replacement(old: Claim, fresh: Claim): Certainty {
  if (!hasHappened(fresh) || old.negated || old.tense === "past" || ATTITUDES.has(old.relation))
    return NO;
  const ousting = REPLACING.has(fresh.relation) || (fresh.relation === "fire" && fresh.passive);
  const from =
    fresh.relation === "take_over" ? fresh.phrases.find(({ slot }) => slot === "from") : undefined;
  const ousted = weighty(from?.terms ?? (ousting && fresh.passive ? fresh.subject : []));
  if (ousted.length === 0 || !ousted.some(({ name }) => name)) return NO;
  const said = mentioned(fresh);
  const holder = missingFrom(keysOf(termsOf(old.phrases)), ousted).length === 0;
  if (!holder || old.phrases.some(({ item }) => item > 0)) return NO;
  const role = fresh.phrases.find(({ slot }) => slot === "as");
  if (old.relation === "be")
    return role
      ? role.terms.every(({ key }) => mentioned(old).has(key))
        ? SURE
        : NO
      : maybeIf(OFFICES.has(old.head?.key ?? ""));
  if (!CHOICES.has(old.relation) && !SHIFTED.choice.has(old.relation)) return NO;
  return fresh.relation === "fire"
    ? NO
    : sureIf(isSpeaker(old) || weighty(old.subject).every(({ key }) => said.has(key)));
}

/** Who has been acquired, and by whom, if the claim tells of that. */
export function acquisitionIn(claim: Claim): { buyer: Phrase | undefined } | undefined {
  const buyer = claim.phrases.find(({ slot }) => slot === "by");
  if (
    !ACQUIRING.has(claim.relation) ||
    !claim.passive ||
    !hasHappened(claim) ||
    !claim.subject.some(({ name }) => name)
  )
    return undefined;
  // Anybody can buy a thing with a name, so "bought" counts only between two names, for a price.
  const priced = termsOf(claim.phrases).some(
    ({ measure, key }) => measure === "money" && Number.parseFloat(key) >= 1e6,
  );
  const certain =
    claim.relation === "acquire"
      ? buyer?.head?.key !== "user"
      : buyer?.head?.name && (priced || !claim.turned);
  return certain && claim.head?.name ? { buyer } : undefined;
}

/** An event after which an old fact, though it was true, no longer describes its subject. */
export function overtaking(old: Claim, fresh: Claim): Certainty {
  if (old.negated) return NO;
  if (acquisitionIn(fresh)) {
    const standing =
      [...mentioned(old)].some((key) => INDEPENDENCE.has(key)) &&
      !termsOf(old.phrases).some(({ key }) => key === "price");
    const owned = old.relation === "own" && old.passive && differenceOf(old, fresh).gone.length > 0;
    return standing || owned ? sameSubject(old, fresh) : NO;
  }
  const event = finalEventOf(fresh);
  if (!event || finalEventOf(old)) return NO;
  const funding = event === "closure" && old.relation === "raise";
  const lasting =
    ORIGINS.has(old.relation) ||
    old.head?.key === "name" ||
    (event === "death" && old.relation === "be" && old.phrases[0]?.article === "the");
  if (lasting || (old.tense === "past" && !funding)) return NO;
  const subject = sameSubject(old, { ...fresh, changed: true });
  if (subject && !old.inverted)
    return least(subject, sureIf(!(event === "death" && old.relation === "be")));
  // "Has a cat named Tom", "uses the old queue".
  const gone = weighty(fresh.subject).filter(({ key }) => key !== "name");
  const held =
    missingFrom(keysOf(termsOf(old.phrases)), gone).length === 0 &&
    /^(?:have|own|use|work|live|marry|subscribe|attend|run|host)$/.test(old.relation);
  return held
    ? sureIf(
        gone.some(({ name }) => name) &&
          !old.phrases.some(({ item }) => item > 0) &&
          !termsOf(old.phrases).some(({ measure }) => measure),
      )
    : NO;
}
