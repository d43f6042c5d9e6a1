import type { Standing } from "./decision.ts";
import type { FuseReply } from "./fuse.ts";
import { REASONS, type Receipt } from "./receipt.ts";

/** The separator, the escape itself, and whatever some reader takes for the end of a line. */
const SPECIAL = /[|%\p{Cc}\u2028\u2029]/gu;
const PLAIN = /^[ -$&-{}~]*$/;
const ENDINGS = new Map(REASONS.map((reason) => [reason, `reason=${reason}`]));

function escaped(text: string): string {
  // Nearly every id is plain, and testing for that is several times faster than replacing.
  return PLAIN.test(text) ? text : text.replace(SPECIAL, encodeURIComponent);
}

/** One line for each report, then the totals, then the decision. No user's text can forge one. */
export function traceOf(standing: Standing, receipts: readonly Receipt[]): string[] {
  const node = escaped(standing.node);
  // A batch repeats a few lines and endings thousands of times, so each is made once.
  const acceptances = new Map(standing.basis.map((basis) => [basis, new Map<number, string>()]));
  // Lines are joined, because JSON is written far more slowly from strings that were added together.
  const refusal = ["fusion_ignore", node].join("|");
  let ignored = 0;
  const lines = receipts.map((receipt) => {
    if (!receipt.accepted) {
      ignored++;
      return [refusal, escaped(receipt.id), ENDINGS.get(receipt.reason)].join("|");
    }
    const { basis, delta } = receipt;
    const known = acceptances.get(basis);
    let line = known?.get(delta);
    if (line === undefined) {
      line = ["fusion_accept", node, escaped(basis), `delta=${delta}`].join("|");
      known?.set(delta, line);
    }
    return line;
  });
  const { positive, negative } = standing.pn_counter;
  const [gains, losses] = [positive, negative].map((half) => escaped(JSON.stringify(half)));
  lines.push(
    ["pn_delta", node, `positive=${gains}`, `negative=${losses}`].join("|"),
    ["decision", node, standing.decision, `score=${standing.score}`, `ignored=${ignored}`].join(
      "|",
    ),
  );
  return lines;
}

/** A reply's receipts in the order of their reports, which only its trace has. */
export function receiptsOf({ accepted, ignored, trace }: FuseReply): Receipt[] {
  const [taken, left] = [accepted.values(), ignored.values()];
  return trace
    .slice(0, -2)
    .map((line) => (line.startsWith("fusion_accept|") ? taken : left).next().value as Receipt);
}
