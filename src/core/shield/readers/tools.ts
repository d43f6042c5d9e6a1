import { fold } from "../../text/fold.ts";
import { runShell } from "../shell/interpreter.ts";
import { readEval } from "./eval.ts";
import { readEdit, readNotebookEdit, readWrite } from "./files.ts";
import { readMemoryTool } from "./memory-tool.ts";
import { type Reader, requiredText, textField } from "./reader.ts";

const shell: Reader = {
  read(input, knowledge) {
    const cwd = knowledge.resolve(textField(input, "workdir", "cwd") || ".");
    runShell(requiredText(input, "command"), knowledge, cwd);
  },
};

/** By the tool's name in lower case. Another agent's tool is one more line here. */
const READERS = new Map<string, Reader>([
  // Nodecode
  ["eval", { read: readEval }],
  // Hermes
  ["memory", { read: readMemoryTool, alwaysMemory: true }],
  ["write_file", { read: readWrite }],
  ["patch", { read: readEdit }],
  ["terminal", shell],
  // Claude Code
  ["write", { read: readWrite }],
  ["edit", { read: readEdit }],
  ["multiedit", { read: readEdit }],
  ["notebookedit", { read: readNotebookEdit }],
  ["bash", shell],
]);

export function readerOf(tool: string): Reader | undefined {
  return READERS.get(fold(tool));
}
