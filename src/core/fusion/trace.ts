import type { Standing } from "./decision.ts";
import type { Verdict } from "./verdict.ts";

/** The separator, the escape itself, and whatever some reader takes for the end of a line. */
const SPECIAL = /[|%\p{Cc}\u2028\u2029]/gu;
const PLAIN = /^[ -$&-{}~]*$/;

function escaped(text: string): string {
  // Nearly every id is plain, and testing for that is several times faster than replacing.
  return PLAIN.test(text) ? text : text.replace(SPECIAL, encodeURIComponent);
}

/** One line for each report, then the totals, then the decision. No user's text can forge one. */
export function traceOf(standing: Standing, verdicts: readonly Verdict[]): string[] {
  const node = escaped(standing.node);
  const acceptances = new Map(
    standing.basis.map((basis) => [basis, `fusion_accept|${node}|${escaped(basis)}|delta=`]),
  );
  let ignored = 0;
  const lines = verdicts.map((verdict) => {
    if (verdict.accepted) return `${acceptances.get(verdict.basis)}${verdict.delta}`;
    ignored++;
    return `fusion_ignore|${node}|${escaped(verdict.id)}|reason=${verdict.reason}`;
  });
  const { positive, negative } = standing.pn_counter;
  const [gains, losses] = [positive, negative].map((half) => escaped(JSON.stringify(half)));
  lines.push(
    `pn_delta|${node}|positive=${gains}|negative=${losses}`,
    `decision|${node}|${standing.decision}|score=${standing.score}|ignored=${ignored}`,
  );
  return lines;
}
