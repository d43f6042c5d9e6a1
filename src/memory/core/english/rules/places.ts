// One lives in a town and in its country at once, so only places of one size exclude each other.
import { inSlot, isNamed, type Phrase } from "../grammar/phrases.ts";
import { PLACE_SIZES } from "../knowledge/nouns.ts";
import { type Certainty, MAYBE, maybeIf, NO, SURE, sureIf } from "./certainty.ts";

let countries: Set<string> | undefined;

/** The runtime knows every country's English name. */
function isCountry(name: string): boolean {
  if (!countries) {
    const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
    countries = new Set(
      letters.flatMap((a) => letters.flatMap((b) => names.of(a + b)?.toLowerCase() ?? [])),
    );
  }
  return countries.has(name);
}

const SIZES: string[] = [...new Set(PLACE_SIZES.values())];

/** From 0 for a continent. A name that says nothing of its size is taken for a town. */
function sizeOf({ terms, head }: Phrase): number {
  // In "Reno, Nevada" the first part counts, and in "the town of X" the last.
  const own = head?.name ? terms.slice(0, terms.indexOf(head) + 1) : terms;
  const name = own
    .filter((word) => word.name)
    .map(({ lower }) => lower)
    .join(" ");
  const size = own
    .flatMap(({ lower, key }) => PLACE_SIZES.get(lower) ?? PLACE_SIZES.get(key) ?? [])
    .at(-1);
  return SIZES.indexOf(isCountry(name) ? "country" : (size ?? "town"));
}

/** How surely two values of a relation that holds one are two, and not one inside the other. */
export function distinctValues(before: Phrase, after: Phrase, changed: boolean): Certainty {
  if (isNamed(before) !== isNamed(after)) return maybeIf(changed);
  if (!isNamed(after)) {
    if (changed) return sureIf(before.article === after.article);
    if (before.head?.key === after.head?.key) return sureIf(after.article === "the");
    return maybeIf(
      before.slot === after.slot && before.article === after.article && after.article !== "a",
    );
  }
  if (!inSlot(before, "in", "at", "on", "from")) return SURE;
  const [from, to] = [sizeOf(before), sizeOf(after)];
  if (from === to) return SURE;
  // A move to another country ends "lives in Hull". A move to Hull does not end "lives in England".
  if (changed) return sureIf(to < from && from <= SIZES.indexOf("town"));
  return before.ofFrame && after.ofFrame ? MAYBE : NO;
}
