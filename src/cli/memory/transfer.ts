import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { hasCode, MemoryFusionError } from "../../base/core/errors.ts";
import { LIMITS } from "../../base/core/limits.ts";
import { counted } from "../../base/core/text/counted.ts";
import type { Client } from "../../client/client.ts";
import { MORE_PAGES } from "../../memory/core/space/arrivals.ts";
import type { ImportReply } from "../../memory/core/space/requests.ts";
import { connect } from "../connect.ts";
import { readText } from "../files.ts";
import { inline, joinLines, print, progress, shortTable, warn } from "../terminal.ts";
import type { InSpace } from "./daily.ts";

const MEMORY_FILE = /\.(md|markdown|txt|json|jsonl|ndjson|lisp)$/i;
const SKIPS_SHOWN = 10;

type Options = InSpace & { dryRun?: boolean };
type FileReply = ImportReply & { file: string; changes: string[] };

/** Links are not followed into folders, so a loop of them cannot trap the walk. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith(".") && entry.name !== "node_modules")
    .sort((a, b) => a.name.localeCompare(b.name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesIn(path);
      return MEMORY_FILE.test(entry.name) ? [path] : [];
    });
}

const isJsonLines = (lines: string[]): boolean => {
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  return (
    filled.length > 1 &&
    filled.slice(0, 2).every((line) => line.startsWith("{") && line.endsWith("}"))
  );
};

/** JSON Lines that are too much for one request go in halves. Blank lines keep their numbering. */
async function send(
  client: Client,
  options: Options,
  name: string,
  lines: string[],
  above = 0,
): Promise<ImportReply[]> {
  const content = "\n".repeat(above) + lines.join("\n");
  const divisible = isJsonLines(lines);
  try {
    if (!divisible || Buffer.byteLength(content) <= LIMITS.bodyBytes) {
      return [
        await client.importFile({ space: options.space, name, content, dry_run: options.dryRun }),
      ];
    }
  } catch (error) {
    if (!divisible || !hasCode(error, "too_large")) throw error;
  }
  const half = Math.ceil(lines.length / 2);
  const first = await send(client, options, name, lines.slice(0, half), above);
  progress(`${name}: line ${above + half}`);
  return [...first, ...(await send(client, options, name, lines.slice(half), above + half))];
}

function joined(file: string, parts: ImportReply[]): FileReply {
  const last = parts.at(-1) as ImportReply;
  const imported = parts.reduce((sum, part) => sum + part.imported, 0);
  const changes = parts.flatMap((part) => part.change ?? []);
  const skipped = parts.flatMap((part) => part.skipped);
  const notices = [...new Set(parts.flatMap((part) => part.notices))].filter(
    (notice) => last.more || notice !== MORE_PAGES,
  );
  return { file, ...last, imported, changes, skipped, notices };
}

function describe(
  { file, format, imported, skipped, notices, changes }: FileReply,
  dryRun?: boolean,
): string {
  const did = `${dryRun ? "would import" : "imported"} ${counted(imported, "memory", "memories")}`;
  const rows = skipped.map(({ where, reason }) => ["", `skipped ${where}:`, reason]);
  return joinLines([
    `${inline(file)} (${format}): ${did}${changes.length > 0 ? ` as ${changes.join(", ")}` : ""}`,
    shortTable(rows, SKIPS_SHOWN),
    ...notices.map((notice) => `  ${inline(notice)}`),
  ]);
}

export async function importPath(path: string, options: Options): Promise<void> {
  const client = await connect(options);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const files = isFolder ? filesIn(path) : [path];
  if (files.length === 0) throw new Error(`${path} holds no Markdown, text, JSON or Lisp files.`);
  const done: FileReply[] = [];
  const failed: { file: string; detail: string }[] = [];
  for (const [at, file] of files.entries()) {
    progress(`${file} (${at + 1} of ${files.length})`);
    try {
      const name = file === "-" ? "" : basename(resolve(file));
      const reply = joined(
        file,
        await send(client, options, name, (await readText(file)).split("\n")),
      );
      done.push(reply);
      // A backup that did not load whole must not pass for one that did.
      const damaged =
        reply.format === "memory-fusion" &&
        reply.skipped.some(({ where }) => where.startsWith("line"));
      if (reply.more || damaged) process.exitCode = 2;
      progress();
      if (!options.json) print(describe(reply, options.dryRun));
    } catch (error) {
      // One bad file in a folder does not hold up the rest; a bad key or a dead server does.
      const ofThisFile = !(error instanceof MemoryFusionError) || [400, 413].includes(error.status);
      if (!isFolder || !ofThisFile) throw error;
      failed.push({ file, detail: (error as Error).message });
      progress();
      warn(`${inline(file)}: ${(error as Error).message}`);
      process.exitCode = 2;
    }
  }
  const imported = done.reduce((sum, reply) => sum + reply.imported, 0);
  if (options.json)
    print(JSON.stringify(isFolder ? { imported, files: done, failed } : done[0], null, 2));
}

export async function exportSpace(options: InSpace): Promise<void> {
  for await (const page of (await connect(options)).pages("exportSpace", {
    space: options.space,
  })) {
    if (!process.stdout.isTTY) progress(`page ${page.page}`);
    print(JSON.stringify(page));
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
  progress();
}
