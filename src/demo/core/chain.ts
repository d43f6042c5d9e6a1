import { type FuseReply, fuse } from "../../counters/core/fuse.ts";
import type { Reason } from "../../counters/core/receipt.ts";
import { type Payload, payload, projectPrompt, SOURCE_TEXT } from "./inputs.ts";

type Reply = Record<string, unknown>;

const PROOF =
  "The basis comes from the prompt; the reports are one for each requirement, two pieces of unrelated text and a horoscope.";

export function wasIgnored(result: FuseReply, id: string, reason: Reason): boolean {
  return result.ignored.some((report) => report.id === id && report.reason === reason);
}

/** Checks each link of the chain against the payload and the engine's result. */
function audit(sent: Payload, result: FuseReply): Reply {
  const project = projectPrompt();
  const { natural_language: prose, code_shaped: code } = SOURCE_TEXT;
  const carries = (text: string): boolean => sent.reports.some((report) => report.text === text);
  const isNoise = (id: string): boolean =>
    wasIgnored(result, id, "context_saturation_without_basis");
  return {
    project_prompt_returned_separately: !carries(project.prompt),
    basis_tied_to_project_prompt: result.basis.every((each) => project.prompt.includes(each)),
    source_text_returned_separately: [prose, code].every((source) =>
      sent.reports.some((report) => report.source_id === source.id),
    ),
    payload_built_from_project_prompt:
      sent.project.prompt === project.prompt && sent.basis.join() === project.basis.join(),
    natural_language_source_inserted: carries(prose.text),
    code_source_inserted: carries(code.text),
    valid_project_reports_fused: project.basis.every((dimension) =>
      result.accepted.some((report) => report.basis === dimension),
    ),
    natural_language_saturation_ignored: isNoise("saturation-natural-language"),
    code_shaped_saturation_ignored: isNoise("saturation-code-shaped"),
    off_basis_horoscope_ignored: wasIgnored(result, "off-basis-horoscope", "off_basis"),
    final_decision: result.decision,
    final_trace: result.trace.at(-1),
  };
}

export function buildPayload(): Reply {
  return { proof: PROOF, payload: payload() };
}

export function verifyChain(): Reply {
  const sent = payload();
  const result = fuse(sent);
  return {
    chain: [
      "project_prompt",
      "declared_memory_basis",
      "source_saturation_text",
      "constructed_fusion_payload",
      "live_fusion_result",
      "accepted_ignored_reports",
      "final_decision_trace",
    ],
    project_prompt: projectPrompt(),
    source_text: SOURCE_TEXT,
    constructed_payload: sent,
    fusion_result: result,
    audit: audit(sent, result),
  };
}

export function demoRun(): Reply {
  const sent = payload();
  const result = fuse(sent);
  return {
    proof: PROOF,
    payload: sent,
    result,
    audit: audit(sent, result),
    owner_summary: {
      accepted_count: result.accepted.length,
      ignored_count: result.ignored.length,
      decision: result.decision,
      trace: result.trace.at(-1),
    },
  };
}
