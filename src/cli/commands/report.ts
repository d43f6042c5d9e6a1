import { type Command, Option } from "commander";
import { example, run } from "../options.ts";

export function addReportCommand(program: Command): void {
  example(
    program.command("report"),
    "report release-42 --basis tests -- npm test",
    "report release-42 --basis tests --id linux --junit 'results/*.xml' -- npm test",
    "report release-42 --basis review --fail --text 'The migration loses rows'",
  )
    .summary("send a check's verdict to a node; exits 0 on a pass and 1 on a failure")
    .description(
      "Send a check's verdict to a node, in place of this job's earlier one.\nExit status: 0 pass, 1 failure, 2 nothing was checked or nothing was recorded.",
    )
    .usage("<node> --basis <name> [options] [-- command...]")
    .argument("<node>", "the node")
    .argument("[command...]", "after --, a command that must exit 0, and write any files named")
    .requiredOption("--basis <name>", "the dimension")
    .option("--pass", "report a pass")
    .option("--fail", "report a failure")
    .option("--junit <files...>", "judge these JUnit XML files, folders or quoted patterns")
    .option("--sarif <files...>", "judge these SARIF files, folders or quoted patterns")
    .addOption(
      new Option(
        "--fail-on <level>",
        "with --sarif, go by level alone: fail on this or a higher one",
      ).choices(["error", "warning", "note"]),
    )
    .option("--id <id>", "tells the jobs of one source apart", "verdict")
    .option("--text <text>", "a remark, kept in the log")
    .option("--link <url>", "where to read more, kept in the log")
    .action(run(async () => (await import("../counters/report.ts")).report));
}
