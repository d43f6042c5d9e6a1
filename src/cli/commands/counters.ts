import { type Command, Option } from "commander";
import { RULES } from "../../counters/core/rules.ts";
import { duration, example, integer, names, rule, run } from "../options.ts";

function withRules(command: Command): Command {
  command
    .option("--basis <names>", "the dimensions, with commas between", names)
    .option(
      "--threshold <score>",
      "the score to reach; 0 makes a counter (default: the size of the basis, or 0 with a quota)",
      integer,
    );
  for (const [name, { meaning, examples }] of Object.entries(RULES)) {
    const help = `${meaning.charAt(0).toLowerCase()}${meaning.slice(1)}. Such as ${examples}`;
    command.option(`--${name.replaceAll("_", "-")} <rule>`, help, rule);
  }
  return command;
}

function addNodeCommands(program: Command): void {
  const node = example(program.command("node"), "node list").description(
    "declare, read and wait for durable nodes",
  );
  withRules(
    example(
      node.command("declare <name>"),
      "node declare 'release-*' --basis tests,review --min-sources review=2 --owner",
    ),
  )
    .description("declare or change a node; a name that ends in * is a template")
    .option("--replace", "give it exactly these rules, and drop any other, a template's too")
    .action(run(async () => (await import("../counters/nodes.ts")).declare));
  example(node.command("show <name>"), "node show release-42")
    .description("show a node's decision and totals; a gate exits 0 on ship and 1 on wait")
    .action(run(async () => (await import("../counters/nodes.ts")).showNode));
  example(node.command("wait <name>"), "node wait release-42 --timeout 30m")
    .description("wait for a node to ship; exits 1 if it has not by the time-out")
    .addOption(
      new Option("--timeout <time>", "how long to wait")
        .argParser(duration)
        .default(600_000, "10m"),
    )
    .action(run(async () => (await import("../counters/nodes.ts")).wait));
  example(node.command("list"), "node list", "node list --prefix usage-2026-11- --csv")
    .description("list the nodes and templates")
    .option("--prefix <text>", "only names that start with this")
    .addOption(
      new Option("--csv", "print each node's net totals, for a spreadsheet").conflicts("json"),
    )
    .action(run(async () => (await import("../counters/nodes.ts")).list));
  example(node.command("log <name>"), "node log release-42")
    .description("show a node's reports, changes of rules and changes of decision, newest first")
    .option("--limit <count>", "only this many entries", integer)
    .action(run(async () => (await import("../counters/history.ts")).log));
  example(node.command("days <name>"), "node days usage-2026-11-acme")
    .description("show a node's net totals at the end of each day on which it changed")
    .action(run(async () => (await import("../counters/history.ts")).days));
  example(node.command("seal <name>"), "node seal release-42 --owner")
    .description("close a node to reports, rules and revocations, for good")
    .action(run(async () => (await import("../counters/nodes.ts")).seal));
  example(node.command("delete <name>"), "node delete release-42 --owner")
    .description("erase a node on this replica, or remove a template")
    .action(run(async () => (await import("../counters/nodes.ts")).remove));
  example(node.command("revoke <name> <source>"), "node revoke release-42 flaky-bot --owner")
    .description("stop counting a source on a node, for good")
    .action(run(async () => (await import("../counters/nodes.ts")).revoke));
}

export function addFusionCommands(program: Command): void {
  withRules(
    example(
      program.command("fuse"),
      "fuse request.json",
      "fuse reports.jsonl --basis tests,review",
      "fuse reports.jsonl --node release-42",
    ),
  )
    .description("fuse a file of reports with no server, or send it to a node")
    .argument("<file>", "a JSON request, or JSON Lines of reports; - is standard input")
    .option("--node <name>", "send the reports to this durable node")
    .option("--idempotency-key <key>", "with --node: sent again with this key, they count once")
    .action(run(async () => (await import("../counters/fuse.ts")).fuseFile));
  addNodeCommands(program);
  example(
    program.command("sync"),
    "sync --owner --with https://eu.example.com --with-key $KEY --every 5s",
  )
    .description("bring nodes level with another service, both ways")
    .argument("[node]", "one node (default: all)")
    .requiredOption("--with <url>", "the other service")
    .addOption(
      new Option("--with-key <key>", "a replica or owner key there")
        .env("MEMORY_FUSION_WITH_KEY")
        .makeOptionMandatory(),
    )
    .addOption(
      new Option(
        "--all-tenants",
        "every tenant that both sides have; both keys are admin tokens",
      ).conflicts("tenant"),
    )
    .option("--every <time>", "keep going at this interval, through outages", duration)
    .action(run(async () => (await import("../counters/sync.ts")).syncWith));
}
