import { fuse } from "../../counters/core/fuse.ts";
import { wasIgnored } from "./chain.ts";
import { type DemoReport, evidence, payload } from "./inputs.ts";

interface Probe {
  id: string;
  claim: string;
  reports?: DemoReport[];
  limitation?: true;
}

const PROBES: Probe[] = [
  { id: "canonical-chain", claim: "Evidence on the basis ships, whatever noise comes with it." },
  {
    id: "huge-off-basis-delta",
    claim: "No delta is large enough to count on a dimension that was not declared.",
    reports: [evidence("add"), evidence("horoscope", 1_000_000, "huge-horoscope")],
  },
  {
    id: "negative-valid-evidence",
    claim: "Evidence against is kept and lowers the score.",
    reports: [evidence("add"), evidence("subtract", -1), evidence("multiply"), evidence("divide")],
  },
  {
    id: "fractional-valid-evidence",
    claim: "A fraction is ignored, never rounded.",
    reports: [evidence("add", 1.5, "fractional-add")],
  },
  {
    id: "basis-name-spoof",
    claim:
      "Without a key, anyone who knows a dimension's name can report on it. A durable node closes this: a report's source is its key's.",
    reports: [{ ...evidence("add", 1, "spoofed-add"), source_id: "unknown-attacker" }],
    limitation: true,
  },
];

function run(probe: Probe): Record<string, unknown> {
  const canonical = payload();
  const sent = { ...canonical, reports: probe.reports ?? canonical.reports };
  const result = fuse(sent);
  const acceptedIds = result.accepted.map((report) => report.id);
  return {
    id: probe.id,
    claim: probe.claim,
    expected_limitation: probe.limitation ?? false,
    payload: sent,
    result,
    audit: {
      decision: result.decision,
      score: result.score,
      accepted_ids: acceptedIds,
      ignored_ids: result.ignored.map((report) => report.id),
      final_trace: result.trace.at(-1),
      huge_off_basis_ignored: wasIgnored(result, "huge-horoscope", "off_basis"),
      fractional_rejected: wasIgnored(result, "fractional-add", "invalid_delta"),
      spoofed_valid_basis_accepted: acceptedIds.includes("spoofed-add"),
    },
  };
}

export function adversarialSuite(): Record<string, unknown> {
  return {
    suite: "browser-get-adversarial-memory-fusion",
    note: "Each case runs through the same engine as POST /api/fuse when you ask for this page.",
    cases: PROBES.map(run),
  };
}
