// The basis gate in front of memory: the same one that a node runs on its reports.
import { fail } from "../errors.ts";
import { type Admitted, asReport, gateFor } from "../fusion/gate.ts";
import type { Ignored } from "../fusion/verdict.ts";
import { LIMITS, tooLarge } from "../limits.ts";
import type { GivenFact } from "../metabolism/memory.ts";
import { checkInformation } from "../metabolism/request.ts";
import { longerThan } from "../text/fold.ts";
import { isObject } from "../text/json.ts";
import type { Actor } from "./actor.ts";
import type { IngestReply, IngestRequest } from "./requests.ts";

export interface Gated {
  /** Free text that may be read. */
  texts: string[];
  facts: GivenFact[];
  ignored: IngestReply["ignored"];
}

function textOf(sent: unknown): string {
  const report = asReport(sent);
  return isObject(report) && typeof report.text === "string" ? report.text : "";
}

export function gateIngest(
  space: { name: string; basis: string[] | null },
  actor: Actor,
  request: IngestRequest,
): Gated {
  const { new_information: text = "", facts = [], reports } = request;
  if (!reports || text || request.facts) checkInformation(request);
  const all = [text, ...facts.map(({ unit }) => unit), ...(reports ?? []).map(textOf)].join("");
  if (longerThan(all, LIMITS.ingestText)) {
    tooLarge("The text of this ingest", LIMITS.ingestText, "characters", "Send it in parts.");
  }
  if (!space.basis) {
    if (reports?.length)
      fail("bad_request", "reports need a space with a basis. Send new_information or facts.");
    return { texts: text.trim() ? [text] : [], facts, ignored: [] };
  }

  const sender = { source: actor.source, mayNameOthers: false, basis: actor.basis };
  const gate = gateFor({ node: space.name, basis: space.basis }, sender, "space");
  const ignored: Gated["ignored"] = [];
  const passes = (verdict: Admitted | Ignored, said: string, label = false): boolean => {
    if ("reason" in verdict) {
      const { reason, basis, id } = verdict;
      ignored.push({ text: said, reason, basis, id: label ? id : undefined });
    } else if (!said.trim()) {
      ignored.push({ text: said, reason: "no_text", id: verdict.label });
    }
    return !("reason" in verdict) && said.trim() !== "";
  };
  if (text.trim()) passes(gate({ text }, 0), text);
  return {
    facts: facts.filter(({ unit, basis }, at) => passes(gate({ text: unit, basis }, at), unit)),
    texts: (reports ?? [])
      .filter((report, at) => passes(gate(report, at), textOf(report), true))
      .map(textOf),
    ignored,
  };
}
