import { type Command, Option } from "commander";
import { example, run } from "../options.ts";

function withSettings(command: Command): Command {
  const context = new Option("--context <kind>", "where the agent is working")
    .choices(["direct", "shared", "scheduled"])
    .default("direct");
  return command
    .option("--policy <file>", "the policy (default: shield.json in the data folder, if any)")
    .addOption(context)
    .option("--session <id>", "the chat's id, for trusted_sessions");
}

export function addShieldCommands(program: Command): void {
  withSettings(program.command("hook"))
    .description("judge a Claude Code tool call, as a PreToolUse hook")
    .addHelpText(
      "after",
      `
Reads the event on standard input. Prints a refusal, a question for the user, or nothing.
\`memory-fusion setup claude-code\` installs it, by its full path.

Example, in .claude/settings.json:
  {"hooks": {"PreToolUse": [{"matcher": "Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit",
    "hooks": [{"type": "command", "command": "memory-fusion hook || exit 2"}]}]}}`,
    )
    .action(run(async () => (await import("../shield/hook.ts")).runHook));

  withSettings(example(program.command("shield"), "shield --context scheduled"))
    .description("show the policy, the folders and the context that the hook would use here")
    .action(run(async () => (await import("../shield/status.ts")).showShield));
}
