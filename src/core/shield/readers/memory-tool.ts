import { fold } from "../../text/fold.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { isPlaceholder } from "../placeholder.ts";
import type { Action } from "../policy.ts";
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

/** Hermes' `memory` tool: one operation, or a batch of them that shares the call's target. */
export function readMemoryTool(input: ToolInput, knowledge: Knowledge): void {
  const batch = listField(input, "operations");
  const alone = batch.length === 0 || textField(input, "action");
  for (const operation of alone ? [input, ...batch] : batch) {
    const target = textField(operation, "target") ?? textField(input, "target") ?? "";
    const action = actionOf(operation);
    if (action) knowledge.record({ store: fold(target) === "user" ? "profile" : "notes", action });
  }
}
