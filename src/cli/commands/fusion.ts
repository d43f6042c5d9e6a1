import { type Command, Option } from "commander";
import { duration, example, integer, names, rule, run } from "../options.ts";

const nodes = (): Promise<typeof import("../fusion/nodes.ts")> => import("../fusion/nodes.ts");

function withRules(command: Command): Command {
  return command
    .option("--basis <names>", "the dimensions, with commas between", names)
    .option("--threshold <score>", "the score to reach (default: the size of the basis)", integer)
    .option("--min-per-basis <rule>", "each dimension's least total: 1, or tests=3,docs=1", rule)
    .option("--min-sources <rule>", "sources in favour on each dimension: 2, or review=2", rule);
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
    .action(run(async () => (await nodes()).declare));
  example(node.command("show <name>"), "node show release-42")
    .description("show a node's decision and totals; exits 0 on ship and 1 on wait")
    .action(run(async () => (await nodes()).showNode));
  example(node.command("wait <name>"), "node wait release-42 --timeout 30m")
    .description("wait for a node to ship; exits 1 if it has not by the time-out")
    .addOption(
      new Option("--timeout <time>", "how long to wait")
        .argParser(duration)
        .default(600_000, "10m"),
    )
    .action(run(async () => (await nodes()).wait));
  example(node.command("list"), "node list")
    .description("list the nodes and templates")
    .action(run(async () => (await nodes()).list));
  example(node.command("revoke <name> <source>"), "node revoke release-42 flaky-bot --owner")
    .description("stop counting a source on a node, for good")
    .action(run(async () => (await nodes()).revoke));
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
    .action(run(async () => (await import("../fusion/fuse.ts")).fuseFile));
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
    .option("--every <time>", "keep going at this interval, through outages", duration)
    .action(run(async () => (await import("../fusion/sync.ts")).syncWith));
}
