import type { Knowledge } from "../knowledge/knowledge.ts";
import { readPatch } from "./patch.ts";
import { listField, requiredText, type ToolInput, textField } from "./reader.ts";

function pathOf(input: ToolInput, knowledge: Knowledge): string {
  return knowledge.resolve(requiredText(input, "file_path", "path", "notebook_path"));
}

/** Hermes' `write_file` and Claude Code's `Write`. */
export function readWrite(input: ToolInput, knowledge: Knowledge): void {
  knowledge.replaceWhole(pathOf(input, knowledge), textField(input, "content") ?? "");
}

/** Hermes' `patch`, and Claude Code's `Edit` and `MultiEdit`. */
export function readEdit(input: ToolInput, knowledge: Knowledge): void {
  const patch = textField(input, "patch");
  if (patch) {
    readPatch(patch, knowledge);
    return;
  }
  const path = pathOf(input, knowledge);
  const edits = listField(input, "edits");
  for (const edit of edits.length > 0 ? edits : [input]) {
    knowledge.edit(path, {
      from: requiredText(edit, "old_string", "old_text"),
      to: textField(edit, "new_string", "new_text") ?? "",
      everywhere: textField(edit, "replace_all") === "true",
    });
  }
}

export function readNotebookEdit(input: ToolInput, knowledge: Knowledge): void {
  const path = pathOf(input, knowledge);
  const source = textField(input, "new_source") ?? "";
  const mode = textField(input, "edit_mode");
  if (mode === "insert") knowledge.append(path, source);
  // The call names the cell only by its id.
  else knowledge.edit(path, { from: "(a cell)", to: mode === "delete" ? "" : source });
}
