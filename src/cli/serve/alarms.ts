// workerd opens every object whose alarm is due at the same moment, and dies if that takes more
// files than it may open. After a stop, any number may be due. So before it starts, they are spread
// out in the table in which it keeps their times. Its version is pinned, and a test holds this.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { filesOf } from "./damage.ts";
import { withDatabase } from "./sqlite.ts";

/** An object stays open for ten seconds after its alarm. */
const OPEN_MS = 12_000;

/** Requests keep the rest of the room; see `durable/base/room.ts`. */
const SHARE_FOR_ALARMS = 0.6;

/** About how long workerd takes to start. */
const START_MS = 1_000;

const KINDS = ["tenants", "nodes", "spaces"];

type Alarm = { id: string; due: number; path: string };

function readAlarms(path: string): Alarm[] {
  const select = "SELECT actor_id AS id, scheduled_time / 1000000 AS due FROM _cf_ALARM";
  const rows = withDatabase(path, (database) => database.all<Alarm>(select));
  return rows.map((row) => ({ ...row, path }));
}

function writeAlarms(path: string, alarms: Alarm[]): void {
  const update = "UPDATE _cf_ALARM SET scheduled_time = ? * 1000000 WHERE actor_id = ?";
  withDatabase(path, (database) => {
    database.run("BEGIN");
    for (const { id, due } of alarms) database.run(update, [BigInt(Math.ceil(due)), id]);
    database.run("COMMIT");
  });
}

/**
 * Delays alarms so that they fit in the room for open objects. Gives the time by which those that are
 * overdue have rung and their objects are closed, or 0 if they are too few to matter.
 */
export function spreadAlarms(objects: string, room: number): number {
  const share = room * SHARE_FOR_ALARMS;
  const [tenants = 0, ...members] = KINDS.map((kind) => filesOf(objects, kind).length);
  if (members.reduce((sum, count) => sum + count, tenants) <= room) return 0;
  const paths = KINDS.map((kind) => join(objects, kind, "metadata.sqlite")).filter(existsSync);
  const alarms = paths.flatMap(readAlarms).sort((a, b) => a.due - b.due);
  // A node's alarm opens its tenant too.
  const gap = OPEN_MS / Math.max(share - tenants, share / 2);
  const start = Date.now() + START_MS;
  const delayed: Alarm[] = [];
  let [free, overdue] = [start, 0];
  for (const alarm of alarms) {
    if (alarm.due < free) delayed.push({ ...alarm, due: free });
    if (alarm.due <= start + overdue * gap) overdue++;
    free = Math.max(free, alarm.due) + gap;
  }
  for (const path of paths) {
    writeAlarms(
      path,
      delayed.filter((alarm) => alarm.path === path),
    );
  }
  return overdue > room / 10 ? start + overdue * gap + OPEN_MS : 0;
}
