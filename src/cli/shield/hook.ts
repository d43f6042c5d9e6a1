import { homedir } from "node:os";
import { fail } from "../../core/errors.ts";
import { judge } from "../../core/shield/judge.ts";
import { decodeText } from "../../core/text/decode.ts";
import { isObject, parseJson } from "../../core/text/json.ts";
import { print } from "../terminal.ts";
import { memoriesIn, withRealPaths } from "./folders.ts";
import { loadSettings, type ShieldOptions } from "./settings.ts";

const WHAT = "The hook's event on standard input";
const ADVICE = "Claude Code sends one; `memory-fusion hook --help` shows the settings.";

async function readEvent(): Promise<Record<string, unknown>> {
  const bytes = Buffer.concat(process.stdin.isTTY ? [] : await process.stdin.toArray());
  if (bytes.length === 0) fail("bad_request", `${WHAT} is missing. ${ADVICE}`);
  const event = parseJson(decodeText(bytes, WHAT), WHAT);
  return isObject(event) ? event : fail("bad_request", `${WHAT} must be an object. ${ADVICE}`);
}

const textIn = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

/** Never answers "allow", which would skip the user's own permission prompt. */
export async function runHook(options: ShieldOptions): Promise<void> {
  const event = await readEvent();
  const { hook_event_name: name = "PreToolUse", tool_name: tool, tool_input: input } = event;
  if (name !== "PreToolUse") return;
  if (typeof tool !== "string" || !isObject(input)) {
    fail("bad_request", `${WHAT} must have tool_name and tool_input. ${ADVICE}`);
  }
  const cwd = textIn(event.cwd) ?? process.cwd();
  const { policy, context } = await loadSettings(options, {
    cwd,
    session: textIn(event.session_id),
    transcript: textIn(event.transcript_path),
  });
  const folders = withRealPaths(policy.folders);
  const { decision, message } = judge({
    call: { tool, input },
    policy: { ...policy, folders },
    context,
    known: folders.flatMap(memoriesIn),
    cwd,
    home: homedir(),
  });

  if (decision === "deny") {
    const hookSpecificOutput = {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: message,
    };
    print(JSON.stringify({ hookSpecificOutput }));
  } else if (message) print(JSON.stringify({ systemMessage: message }));
}
