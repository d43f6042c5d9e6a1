import { fold } from "../../../../base/core/text/fold.ts";
import { newShell } from "../shell/interpreter.ts";
import { MEMORY_ROOT, readAnthropicMemory } from "./anthropic-memory.ts";
import { readEval } from "./eval.ts";
import { readEdit, readNotebookEdit, readWrite } from "./files.ts";
import { readHermesMemory } from "./hermes-memory.ts";
import { readPowerShell } from "./powershell.ts";
import { type Reader, requiredText, textField } from "./reader.ts";

const shell: Reader = {
  read(input, knowledge) {
    const cwd = knowledge.resolve(textField(input, "workdir", "cwd") || ".");
    newShell(knowledge, cwd).source(requiredText(input, "command"));
  },
};

/** It runs a shell command, or else listens to a WebSocket. */
const monitor: Reader = {
  read(input, knowledge) {
    if (textField(input, "command")) shell.read(input, knowledge);
  },
};

/** Two tools have this name. A call with the fields of both is read as both. */
const memory: Reader = {
  read(input, knowledge) {
    const command = textField(input, "command");
    if (!command || input.action || input.operations) readHermesMemory(input, knowledge);
    if (command) readAnthropicMemory(input, knowledge);
  },
  alwaysMemory: true,
  folders: [MEMORY_ROOT],
};

/** By the tool's name in lower case. Another agent's tool is one more line here. */
const READERS = new Map<string, Reader>([
  // Nodecode
  ["eval", { read: readEval }],
  // Hermes and Anthropic's API
  ["memory", memory],
  // Hermes
  ["write_file", { read: readWrite }],
  ["patch", { read: readEdit }],
  ["terminal", shell],
  // Claude Code
  ["write", { read: readWrite }],
  ["edit", { read: readEdit }],
  ["multiedit", { read: readEdit }],
  ["notebookedit", { read: readNotebookEdit }],
  ["bash", shell],
  ["monitor", monitor],
  ["powershell", { read: readPowerShell, alwaysMemory: true }],
]);

export function readerOf(tool: string): Reader | undefined {
  return READERS.get(fold(tool));
}
