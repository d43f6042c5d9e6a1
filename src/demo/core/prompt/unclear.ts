import { fail } from "../../../base/core/errors.ts";
import { quoted } from "../../../base/core/text/fold.ts";

/** Words that only point ahead to a list, as in "a blog that has the following features". */
const POINTER =
  /^(?:that|which|with|and|also|plus|it|i|we|me|users|should|must|can|will|has|have|needs?|to|do|does|be|able|lets|when|once|all|of|pass|the|following|these|features|requirements|(?:includ|support|cover)(?:e?s?|ing))?,?$/i;

/** A basis that lacks a requirement would let the task ship without it, so doubt is refused. */
export function unclear(text: string): never {
  return fail(
    "bad_request",
    `prompt lists no requirements that are clear${text && ` in ${quoted(text)}`}. List them as bullets, or inline: "Build a parser that supports JSON, YAML and TOML."`,
  );
}

/** What the words before a list say of their own. */
export function withoutPointer(heading: string): string {
  const words = heading.split(" ");
  return words.slice(0, words.findLastIndex((word) => !POINTER.test(word)) + 1).join(" ");
}

/** Whether words can be passed over as a name or as background: nothing hangs on them or is asked. */
export function asksNothing(text: string): boolean {
  return !/\b(?:with|without|that|which|where|and|must|should|ha(?:s|ve) to|needs?|no|not|never|only)\b|n['’]t\b/i.test(
    text,
  );
}
