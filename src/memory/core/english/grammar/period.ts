import { type Claim, hasHappened } from "./claim.ts";
import { inSlot } from "./phrases.ts";
import { is } from "./word.ts";

/** Where a claim's dates put it. A date that is its value, as in "is due in May", puts it nowhere. */
export function periodOf(claim: Claim, at: number): "long ago" | "to come" | undefined {
  if (claim.longAgo) return "long ago";
  for (const phrase of [...claim.phrases, ...claim.asides]) {
    if (inSlot(phrase, "to", "since", "until")) continue;
    const starts = inSlot(phrase, "from", "as_of", "when") && !hasHappened(claim);
    if (starts && phrase.terms.some((word) => is(word, "next", "tomorrow"))) return "to come";
    const [year, month, day] =
      phrase.terms
        .find(({ measure }) => measure === "date")
        ?.key.split("-")
        .map(Number) ?? [];
    if (!year) continue;
    if (year < new Date(at).getUTCFullYear() - 1 && (claim.implied || hasHappened(claim)))
      return "long ago";
    if (starts && Date.UTC(year, (month || 1) - 1, day || 1) > at) return "to come";
  }
  return undefined;
}
