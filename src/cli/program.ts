import { Command } from "commander";
import { VERSION } from "../base/core/version.ts";
import { addKeyCommands, addTenantCommands, addWebhookCommands } from "./commands/access.ts";
import { addAgentCommands } from "./commands/agents.ts";
import { addFusionCommands } from "./commands/counters.ts";
import { addMemoryCommands } from "./commands/memory.ts";
import { addReportCommand } from "./commands/report.ts";
import { addServiceCommands } from "./commands/serve.ts";
import { addShieldCommands } from "./commands/shield.ts";
import { defaultDataFolder } from "./data-folder.ts";
import { example } from "./options.ts";

/** Every command and flag. A later release may add to them, but not remove or narrow any. */
export const program = new Command("memory-fusion")
  .description(
    "The checkpoint between AI agents and their shared memory.\nExit status: 0 done or ship, 1 wait or refused, 2 any other error.",
  )
  .version(VERSION)
  .option("--url <url>", "the service (else MEMORY_FUSION_URL, else the one in --data)")
  .option("--key <key>", "the key (else MEMORY_FUSION_KEY, else the agent key in --data)")
  .option("--data <folder>", "the data folder", defaultDataFolder())
  .option("--owner", "use the owner key in --data")
  .option("--tenant <name>", "act as this tenant's owner, with the admin token as the key")
  .option("--json", "print JSON, for programs")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help for the flags and an example.")
  .exitOverride();
example(program, "serve", "node wait release-42");

addServiceCommands(program);
addAgentCommands(program);
addFusionCommands(program);
addReportCommand(program);
addMemoryCommands(program);
addKeyCommands(program);
addTenantCommands(program);
addWebhookCommands(program);
addShieldCommands(program);
