import { fstatSync, readSync } from "node:fs";
import { homedir } from "node:os";
import { fail } from "../../base/core/errors.ts";
import { decodeText } from "../../base/core/text/decode.ts";
import { isObject, parseJson } from "../../base/core/text/json.ts";
import { judge } from "../../memory/core/shield/judge.ts";
import { print } from "../terminal.ts";
import { memoriesInReach } from "./reach.ts";
import { loadSettings, type ShieldOptions } from "./settings.ts";

const WHAT = "The hook's event on standard input";
const ADVICE = "Claude Code sends one; `memory-fusion hook --help` shows the settings.";
/** In these modes Claude Code may answer a hook's question itself, and some versions say yes. */
const UNASKED: unknown[] = ["bypassPermissions", "auto", "dontAsk"];

/** Reads the descriptor itself, because setting up the `process.stdin` stream is slow. */
async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for (let size = fstatSync(0).isCharacterDevice() ? 0 : 1; size > 0; ) {
    const chunk = Buffer.allocUnsafe(65_536);
    try {
      size = readSync(0, chunk);
    } catch {
      // A pipe that does not block has nothing yet, or Windows reports its end as an error.
      return Buffer.concat([...chunks, ...(await process.stdin.toArray())]);
    }
    chunks.push(chunk.subarray(0, size));
  }
  return Buffer.concat(chunks);
}

async function readEvent(): Promise<Record<string, unknown>> {
  const bytes = await readInput();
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
  const { policy, others, context } = await loadSettings(options, {
    cwd,
    session: textIn(event.session_id),
    transcript: textIn(event.transcript_path),
  });
  const request = { call: { tool, input }, context, cwd, home: homedir() };
  const { folders, known } = memoriesInReach(request, policy.folders, others);
  const { decision, message, ask } = judge({ ...request, policy: { ...policy, folders }, known });

  if (decision === "deny") {
    const question = UNASKED.includes(event.permission_mode) ? undefined : ask;
    const hookSpecificOutput = {
      hookEventName: "PreToolUse",
      permissionDecision: question ? "ask" : "deny",
      permissionDecisionReason: question ?? message,
    };
    print(JSON.stringify({ hookSpecificOutput }));
  } else if (message) print(JSON.stringify({ systemMessage: message }));
}
