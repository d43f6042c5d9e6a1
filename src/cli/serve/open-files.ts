import { spawnSync } from "node:child_process";
import { grouped } from "../../base/core/limits.ts";
import { warn } from "../terminal.ts";

const FILES_OF_AN_OBJECT = 3;

/** The rest is for connections, which take two each, and for objects that an alarm or a waiting reader keeps open. */
const SHARE_FOR_OBJECTS = 0.8;

const LOW_LIMIT = 8_192;

/** How many objects may be open at once, if the system limits that. Warns if it is few. */
export function roomForObjects(): number | undefined {
  if (process.platform === "win32") return undefined;
  const limit = Number(spawnSync("/bin/sh", ["-c", "ulimit -n"], { encoding: "utf8" }).stdout);
  if (!limit) return undefined;
  const room = Math.floor((limit * SHARE_FOR_OBJECTS) / FILES_OF_AN_OBJECT);
  if (limit < LOW_LIMIT) {
    warn(
      `The limit on open files is ${grouped(limit)}, which is too low for more than about ${grouped(room)} nodes and spaces in use at once. More will have to wait. Raise it with \`ulimit -n\` or LimitNOFILE.`,
    );
  }
  return room;
}
