import { fold } from "../../../../base/core/text/fold.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { isPlaceholder } from "../placeholder.ts";
import type { Action, Store } from "../policy.ts";
import { listField, type ToolInput, textField } from "./reader.ts";

function actionOf(operation: ToolInput): Action | undefined {
  const text = textField(operation, "content", "new_text");
  switch (fold(textField(operation, "action") ?? "")) {
    case "read":
      return undefined;
    case "add":
      return "add";
    case "remove":
    case "delete":
      return "delete";
    case "replace":
    case "patch":
      return isPlaceholder(text ?? "") ? "delete" : "correct";
    default:
      return text !== undefined && isPlaceholder(text) ? "delete" : "correct";
  }
}

/** A target that Hermes does not document may be another name for the profile. */
function storeOf(operation: ToolInput): Store | undefined {
  const target = fold(textField(operation, "target") ?? "");
  if (!target) return undefined;
  return target === "memory" ? "notes" : "profile";
}

/** Hermes' `memory` tool: one operation, or a batch of them that shares the call's target. */
export function readHermesMemory(input: ToolInput, knowledge: Knowledge): void {
  const store = storeOf(input) ?? "notes";
  const batch = listField(input, "operations");
  const alone = batch.length === 0 || textField(input, "action");
  for (const operation of alone ? [input, ...batch] : batch) {
    const action = actionOf(operation);
    if (!action) continue;
    // Hermes ignores an operation's own target, but another host may follow it.
    if ((storeOf(operation) ?? store) === store) knowledge.record({ store, action });
    else knowledge.inEitherStore.add(action);
  }
}
