import { nameProblem } from "../../base/core/input/names.ts";
import { LIMITS, tooLarge } from "../../base/core/limits.ts";
import { excerpt, longerThan, quoted } from "../../base/core/text/fold.ts";
import type { Client } from "../../client/client.ts";
import type { FuseReply } from "../../counters/core/fuse.ts";
import { isId } from "../../counters/core/records/slot.ts";
import { NOTHING_COUNTED, ReportsRefusedError } from "../../counters/core/refusal.ts";
import type { Report } from "../../counters/core/report.ts";
import { connect } from "../connect.ts";
import type { Common } from "../options.ts";
import { print, warn } from "../terminal.ts";
import { type CheckFlags, planCheck } from "./check.ts";
import { describe } from "./standing.ts";

interface Flags extends Common, CheckFlags {
  basis: string;
  id: string;
  text?: string;
  link?: string;
}

const EXIT_STATUS = { pass: 0, fail: 1, error: 2 } as const;

/** Refuses a mistake now, and not after a command that may run for an hour. */
function checkUsage(node: string, command: string[], flags: Flags): void {
  const dashes = process.argv.indexOf("--");
  // Without the dashes, a flag that was meant for the command could be taken for one of ours.
  if (command.length !== (dashes < 0 ? 0 : process.argv.length - dashes - 1)) {
    throw new Error("Give one node, and put -- between the flags and a command.");
  }
  const { basis, id, link = "" } = flags;
  for (const [what, name] of Object.entries({ "The node": node, "--basis": basis })) {
    const problem = nameProblem(name.trim());
    if (problem) throw new Error(`${what} ${problem}.`);
  }
  if (!isId(id)) throw new Error(`--id must have 1 to ${LIMITS.name} characters.`);
  // The log would cut a longer link short, and so break it.
  if (longerThan(link, LIMITS.link)) tooLarge("--link", LIMITS.link, "characters");
}

/**
 * When this process began, in milliseconds on the service's clock. As the attempt, it puts runs in
 * the order of their starts, whenever their reports arrive and whatever the runners' clocks say.
 */
async function startTime(client: Client): Promise<number> {
  const { time } = await client.whoami();
  return Math.floor(Date.parse(time) - performance.now());
}

/** A gate passes over a dimension that it does not have, but this job's verdict was meant to count. */
function checkRecorded({ ignored: [ignored], basis }: FuseReply): void {
  if (ignored?.reason === "stale_attempt") {
    warn(
      "The verdict was not recorded (stale_attempt): a run that began later has already reported.",
    );
  } else if (ignored?.reason === "off_basis") {
    const cause = `${quoted(ignored.basis ?? "")} is not among the node's dimensions: ${basis.join(", ")}`;
    throw new Error(`The verdict was not recorded (off_basis): ${cause}.`);
  }
}

export async function report(node: string, command: string[], flags: Flags): Promise<void> {
  checkUsage(node, command, flags);
  const check = planCheck(command, flags);
  const client = await connect(flags);
  const { outcome, text: found } = await check();
  const text = excerpt([flags.text, found].filter(Boolean).join("\n"), 2_000);
  // Standard output is the command's alone.
  const say = command.length > 0 ? warn : print;
  process.exitCode = EXIT_STATUS[outcome];
  const summary = text ? `${outcome}: ${text.replaceAll("\n", "\n  ")}` : outcome;
  if (outcome === "error") warn(summary);
  else if (!flags.json) say(summary);

  const { id, basis } = flags;
  const verdict = outcome === "pass" ? "pass" : "fail";
  const attempt = await startTime(client);
  const reports: Report[] = [{ id, attempt, basis, verdict, text, link: flags.link || undefined }];
  const reply = await client.fuseNode({ node, reports }).catch((error: unknown) => {
    if (error instanceof ReportsRefusedError) {
      const why = error.message.replace(NOTHING_COUNTED, "");
      error.message = `The verdict was not recorded (${error.reply.ignored[0]?.reason}). ${why}`;
    }
    throw error;
  });
  checkRecorded(reply);
  const { accepted: _, ...decision } = reply;
  say(flags.json ? JSON.stringify({ outcome, text, ...reply }, null, 2) : describe(decision));
}
