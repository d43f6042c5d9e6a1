#!/usr/bin/env node
import { CommanderError } from "commander";
import { MemoryFusionError } from "../base/core/errors.ts";
import type { Common } from "./options.ts";
import { program } from "./program.ts";
import { print, progress, warn } from "./terminal.ts";

function nextStep(error: MemoryFusionError, options: Common): string {
  const storedKey = !options.key && !process.env.MEMORY_FUSION_KEY;
  if (error.code === "forbidden" && storedKey && !options.owner) return " Add --owner.";
  if (error.code === "forbidden" && !storedKey && options.owner) {
    return ` --owner has no effect while ${options.key ? "--key" : "MEMORY_FUSION_KEY"} gives the key.`;
  }
  if (error.code === "unavailable" && error.cause) {
    return " Is it running? Start it with `memory-fusion serve`, or check the address.";
  }
  return "";
}

/** Tells the user, and gives the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  progress();
  const options = program.opts<Common>();
  const refusal = error instanceof MemoryFusionError ? error : undefined;
  const message = error instanceof Error ? error.message : String(error);
  const detail = refusal ? message + nextStep(refusal, options) : message;
  if (options.json)
    print(JSON.stringify({ error: refusal?.code ?? "bad_request", detail }, null, 2));
  warn(detail);
  return refusal?.code === "shield_refused" ? 1 : 2;
}

process.stdout.on("error", ({ code }: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early. A full disk must not pass for a backup.
  if (code === "EPIPE") process.exit();
  warn(`Cannot write the output (${code}).`);
  process.exit(2);
});
await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
