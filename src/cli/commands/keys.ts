import type { Command } from "commander";
import { example, names, run } from "../options.ts";

const work = (): Promise<typeof import("../keys.ts")> => import("../keys.ts");

export function addKeyCommands(program: Command): void {
  const keys = example(program.command("keys"), "keys list --owner").description(
    "make, list and revoke keys",
  );
  example(keys.command("create"), "keys create ci --nodes 'release-*' --basis tests --owner")
    .description("make a key, and print it this once")
    .argument("<source>", "who the key speaks as")
    .option("--role <role>", "agent (default), owner, reader or replica")
    .option("--nodes <names>", "only these nodes: names, or prefixes ending in *", names)
    .option("--basis <names>", "only these dimensions", names)
    .option("--spaces <names>", "only these spaces: names, or prefixes ending in *", names)
    .option("--stores <names>", "only these stores: profile, notes", names)
    .option("--context <kind>", "direct (default), shared or scheduled")
    .option("--session <id>", "the chat that the key belongs to")
    .action(run(async () => (await work()).create));
  example(keys.command("list"), "keys list --owner")
    .description("list the keys, without their secrets")
    .action(run(async () => (await work()).list));
  example(keys.command("revoke <id>"), "keys revoke k_4f1c09a2b7d3 --owner")
    .description("revoke a key; what it has reported still counts")
    .action(run(async () => (await work()).revoke));
}
