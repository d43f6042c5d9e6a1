import { createClient } from "../../client/client.ts";
import { print } from "../terminal.ts";
import { settingsPath, updateShieldHook } from "./hooks.ts";
import { type AgentOptions, reachService } from "./service.ts";
import { planChange } from "./settings-file.ts";

/** Claude Code's first answer waits for this hook. */
const DEADLINE_MS = 10_000;

function giveUp(reason: string): void {
  print(JSON.stringify({ systemMessage: `Memory Fusion gave no memories: ${reason}` }));
}

/** An upgrade replaces the program and not the settings, so the first session after one does that. */
async function updateShield(): Promise<string | undefined> {
  try {
    const file = await planChange(settingsPath(process.env.CLAUDE_PROJECT_DIR), updateShieldHook);
    file.save();
    return file.changed ? `Memory Fusion updated its shield's hook in ${file.path}.` : undefined;
  } catch (error) {
    return `Memory Fusion could not check its shield's hook: ${(error as Error).message}`;
  }
}

/** Claude Code's SessionStart hook. Whatever goes wrong, it tells the user and exits with 0. */
export async function startSession(options: AgentOptions): Promise<void> {
  setTimeout(() => {
    giveUp(`the service did not answer in ${DEADLINE_MS / 1_000} seconds.`);
    process.exit();
  }, DEADLINE_MS).unref();
  const systemMessage = await updateShield();
  try {
    const client = createClient({ ...(await reachService(options)), retries: 0 });
    const { text } = await client.getContext({ space: options.space });
    const hookSpecificOutput = { hookEventName: "SessionStart", additionalContext: text };
    print(JSON.stringify({ hookSpecificOutput, systemMessage }));
  } catch (error) {
    giveUp((error as Error).message);
  }
}
