import { excerpt } from "../../../base/core/text/fold.ts";

/** What a check came to. `error` means that nothing shows the check to have been carried out. */
export interface Result {
  outcome: "pass" | "fail" | "error";
  text: string;
  /** The error is only that no test ran, which a result in which some did makes up for. */
  isEmpty?: boolean;
}

const NAMES_SHOWN = 5;

/** The first few names on one line, short enough that a node's log keeps them. */
export function listed(names: readonly string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map((name) => excerpt(name.replace(/\s+/g, " "), 120));
  const rest = names.length - shown.length;
  return shown.join("; ") + (rest > 0 ? `; and ${rest} more` : "");
}

/** Several results as one, which passes only if all do. Errors are told first, then failures. */
export function combine(results: readonly Result[]): Result {
  const telling = results.some(({ isEmpty }) => !isEmpty)
    ? results.filter(({ isEmpty }) => !isEmpty)
    : results;
  const bad = ["error", "fail"].flatMap((kind) => telling.filter((each) => each.outcome === kind));
  const told = bad.length > 0 ? bad : telling;
  return { outcome: told[0]?.outcome ?? "error", text: told.map(({ text }) => text).join("\n") };
}
