// From free text to facts: one for each statement that can stand alone, restated so that it does.
import { LIMITS, tooLarge } from "../limits.ts";
import { excerpt } from "../text/fold.ts";
import { monthOf, withDates } from "./dates.ts";
import { completeFact } from "./facts.ts";
import { type Claim, hasHappened } from "./grammar/claim.ts";
import type { Clause } from "./grammar/clauses.ts";
import { claimOf } from "./grammar/parse.ts";
import { isCalendar, termsOf } from "./grammar/phrases.ts";
import { type Statement, statementsOf } from "./grammar/statements.ts";
import { is, textOf, type Word } from "./grammar/word.ts";
import type { Language } from "./language.ts";
import type { Fact } from "./memory.ts";
import type { Ignored } from "./reply.ts";
import { isContrast } from "./rules/compare.ts";

export interface Reading {
  facts: Fact[];
  ignored: Ignored[];
}

/** Cuts a sentence that is too long for one memory, between words where it can. */
function pieces(sentence: string): string[] {
  const cut: string[] = [];
  for (let start = 0; start < sentence.length; ) {
    let piece = sentence.slice(start, start + LIMITS.memoryText);
    if (start + piece.length < sentence.length) {
      const space = piece.lastIndexOf(" ");
      piece =
        space > LIMITS.memoryText / 2
          ? piece.slice(0, space)
          : piece.replace(/[\ud800-\udbff]$/, "");
    }
    start += piece.length;
    if (piece.trim()) cut.push(piece.trim());
  }
  return cut;
}

/** The clauses of each fact. What is attributed or conditional stays whole, or a part would lose that. */
function grouped({ clauses, attribution }: Statement): Clause[][] {
  const claims = clauses.map(({ words }) => claimOf(words));
  if (
    attribution.length > 0 ||
    isContrast(claims) ||
    claims.some((claim) => claim?.modal === "unreal" || claim?.bygone)
  )
    return [clauses];
  const groups: Clause[][] = [];
  for (const [at, clause] of clauses.entries()) {
    const leans =
      is(clause.words[0], "it", "he", "she", "they", "that", "this") || !claims[at]?.phrases.length;
    if (at === 0 || (clause.independent && !leans)) groups.push([clause]);
    else groups.at(-1)?.push(clause);
  }
  return groups;
}

function restated(words: readonly Word[]): string {
  const text = textOf(words).replace(/^the user\b/i, "User");
  // Only an ordinary word gets a capital: "iOS" and "npm" are spelled that way.
  return words[0]?.name || words[0]?.bound
    ? text
    : text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

function factOf(
  language: Language,
  clauses: Clause[],
  statement: Statement,
  observedAt: number,
): Fact {
  const said = clauses.flatMap(({ link, words }, at) =>
    at === 0 ? words : [...link, ...words.filter(({ borrowed }) => !borrowed)],
  );
  const claim: Claim | undefined = claimOf(clauses[0]?.words ?? []);
  const recent =
    claim && clauses.length === 1 && hasHappened(claim)
      ? said.findIndex((word, at) => is(word, "just") && said[at + 1]?.verb)
      : -1;

  const words = said.filter(
    (word, at) => at !== recent && !(word.text === "actually" && !is(said[at - 1], ",")),
  );
  const plain = restated([...statement.attribution, ...words]);
  const undated =
    recent >= 0 &&
    claim &&
    !claim.asides.some(({ slot }) => slot === "when") &&
    !termsOf(claim.phrases).some(isCalendar) &&
    !claim.bygone;
  const ahead =
    claim !== undefined &&
    (claim.tense === "future" || claim.progressive === true || claim.relation === "due");
  const unit =
    withDates(language, plain, observedAt, ahead) +
    (undated ? ` in ${monthOf(new Date(observedAt))}` : "");
  // The undated text is classified, since only it shows that "today" is passing.
  return { ...completeFact(language, { unit: plain }), unit, signal: statement.signal };
}

/** Relative dates are resolved against `observedAt`. */
export function readText(language: Language, text: string, observedAt: number): Reading {
  const reading: Reading = { facts: [], ignored: [] };
  for (const statement of statementsOf(language, text)) {
    const { sentence, clauses, ignored } = statement;
    if (ignored)
      reading.ignored.push({ text: excerpt(sentence, LIMITS.memoryText), reason: ignored });
    else if (clauses.length === 0)
      reading.facts.push(...pieces(sentence).map((unit) => completeFact(language, { unit })));
    else
      reading.facts.push(
        ...grouped(statement).map((group) => factOf(language, group, statement, observedAt)),
      );
    if (reading.facts.length > LIMITS.facts)
      tooLarge("new_information", LIMITS.facts, "facts", "Send it in parts.");
  }
  return reading;
}
