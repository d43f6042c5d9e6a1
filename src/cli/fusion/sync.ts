import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { operations } from "../../api/index.ts";
import { type Client, createClient } from "../../client/client.ts";
import { type SyncCursors, type SyncResult, sync } from "../../client/sync.ts";
import { pause } from "../../client/transport.ts";
import type { Role } from "../../core/access/grant.ts";
import { fail, MemoryFusionError } from "../../core/errors.ts";
import { isObject } from "../../core/text/json.ts";
import { findService } from "../connect.ts";
import { writePrivate } from "../files.ts";
import type { Common } from "../options.ts";
import { print, progress, table, warn } from "../terminal.ts";

interface Flags extends Common {
  with: string;
  withKey: string;
  every?: number;
}

/** Cursors only save time, so a file that cannot be read or written is no reason to stop. */
function cursorFile(folder: string, pair: string[]): { cursors: SyncCursors; save(): void } {
  const name = createHash("sha256").update(pair.join("\n")).digest("hex").slice(0, 16);
  const path = join(folder, "sync", `${name}.json`);
  let cursors: SyncCursors = {};
  try {
    const stored: unknown = JSON.parse(readFileSync(path, "utf8"));
    if (isObject(stored)) cursors = stored as SyncCursors;
  } catch {}
  return {
    cursors,
    save(): void {
      try {
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        writePrivate(path, cursors);
      } catch {}
    },
  };
}

function words({ nodes }: SyncResult): string {
  const rows = nodes.map(({ node, sent, received, definition_differs: differs }) => [
    node,
    `sent ${sent}`,
    `received ${received}`,
    differs ? "the two sides have different rules" : "",
  ]);
  return table(rows, "No nodes were synced.");
}

/** Asked first, since a wrong key would sync one way only, and its refusals do not say whose it is. */
async function checkKey(side: Client, whose: string): Promise<void> {
  const { role } = await side.whoami().catch((error: unknown) => {
    if (error instanceof MemoryFusionError && error.code === "unauthorized") {
      fail(error.code, `${whose}: ${error.message}`);
    }
    throw error;
  });
  const roles: readonly Role[] = operations.mergeNode.access;
  if (roles.includes(role)) return;
  fail("forbidden", `${whose}: a sync needs the role ${roles.join(" or ")}, not ${role}.`);
}

export async function syncWith(node: string | undefined, flags: Flags): Promise<void> {
  const here = await findService(flags);
  const there = { url: flags.with, key: flags.withKey };
  const [a, b] = [createClient(here), createClient(there)];
  const { cursors, save } = cursorFile(flags.data, [here.url, here.key, there.url, there.key]);

  async function round(): Promise<SyncResult> {
    await checkKey(a, `The key for ${here.url}`);
    await checkKey(b, "--with-key");
    let moved = 0;
    const onProgress = (name: string, changed: number): void => {
      moved += changed;
      progress(`${name}: ${moved} slots moved`);
    };
    return sync(a, b, { node, cursors, onProgress }).finally(() => {
      progress();
      save();
    });
  }
  const failures = ({ failed }: SyncResult): string =>
    failed.map((each) => `${each.node}: ${each.detail}`).join("\n");

  if (flags.every === undefined) {
    const result = await round();
    print(flags.json ? JSON.stringify(result, null, 2) : words(result));
    if (result.failed.length === 0) return;
    warn(failures(result));
    process.exitCode = 2;
    return;
  }

  for (let trouble = "", first = true; ; first = false) {
    let now: string;
    try {
      const result = await round();
      const nodes = result.nodes.filter((each) => first || each.sent + each.received > 0);
      const news = { ...result, nodes };
      if (first || nodes.length > 0) print(flags.json ? JSON.stringify(news) : words(news));
      now = failures(result);
    } catch (error) {
      if (!(error instanceof MemoryFusionError) || error.code !== "unavailable") throw error;
      now = `${error.message} Trying again.`;
    }
    if (now !== trouble) warn(now || "Back in sync.");
    trouble = now;
    await pause(flags.every);
  }
}
