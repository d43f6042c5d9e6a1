import type { Redirection } from "unbash";
import { UNKNOWN } from "../knowledge/paths.ts";
import type { Input, Shell } from "./shell.ts";

/** A file that a command has open for writing. */
interface Sink {
  path: string;
  append: boolean;
  output: string[];
}

export interface Streams {
  input: Input;
  output: string[];
}

function documentOf(redirect: Redirection, { words }: Shell): string | undefined {
  if (redirect.type === "HereString")
    return `${redirect.target ? words.text(redirect.target) : ""}\n`;
  if (redirect.type !== "HereDoc") return undefined;
  const { parts, text } = redirect.body;
  const body = parts ? words.document(parts) : text;
  return redirect.operator === "<<-" ? body.replace(/^\t+/gm, "") : body;
}

/** Opens a command's redirections. What it prints is judged when `close` is called. */
export function openRedirects(
  redirects: readonly Redirection[],
  streams: Streams,
  shell: Shell,
): Streams & { close(): void } {
  const { knowledge, words } = shell;
  let { input, output } = streams;
  const sinks: Sink[] = [];
  for (const redirect of redirects) {
    knowledge.budget.spend(redirect.type === "HereDoc" ? redirect.body.text.length : 0);
    const text = documentOf(redirect, shell);
    if (text !== undefined) input = { text, at: 0 };
    if (redirect.type !== "Redirect" || !redirect.target) continue;

    const { operator, descriptor } = redirect;
    const [target = ""] = words.fields(redirect.target);
    if (operator.endsWith("&") && /^\d*-?$/.test(target)) continue;
    const path = shell.path(target);
    if (operator.startsWith("<")) {
      input = { text: knowledge.read(path), at: 0 };
      continue;
    }
    const number = descriptor?.type === "FileDescriptor" ? descriptor.value : descriptor ? 3 : 1;
    // Errors are rare, so `2>` mostly just empties. Higher numbers are written by later commands.
    const sink = { path, append: operator.endsWith(">>"), output: number > 2 ? [UNKNOWN] : [] };
    sinks.push(sink);
    if (number === 1) output = sink.output;
    // The shell empties the file first, which is why `sort file > file` loses everything.
    if (!sink.append) knowledge.hold(path, "");
  }
  const close = (): void => {
    for (const sink of sinks) {
      if (sink.append) knowledge.append(sink.path, sink.output.join(""));
      else knowledge.overwrite(sink.path, sink.output.join(""));
    }
  };
  return { input, output, close };
}
