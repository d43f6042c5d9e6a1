// "Yesterday" means the speaker's yesterday, so the time of an observation keeps its UTC offset.
import * as z from "zod";
import { toTimestamp } from "../../../base/core/input/fields.ts";

const OFFSET = /(?<=:\d\d(?:\.\d+)? ?)([+-])(\d\d):?(\d\d)$/;

/** In milliseconds east of UTC. */
export function utcOffsetOf(time = ""): number {
  const [, sign, hours = 0, minutes = 0] = OFFSET.exec(time.trim()) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** An instant as an ISO 8601 time, at an offset in milliseconds east of UTC. */
export function atOffset(instant: number, offset: number): string {
  const local = new Date(instant + offset).toISOString();
  const zone = (offset < 0 ? "-" : "+") + new Date(Math.abs(offset)).toISOString().slice(11, 16);
  return offset === 0 ? local : local.replace("Z", zone);
}

/** Like `timestamp`, but it is not turned into UTC. */
export const localTimestamp = z
  .string()
  .refine((value) => toTimestamp(value) !== undefined, {
    message: "must be an ISO 8601 date or time, such as 2026-04-16 or 2026-04-16T12:00:00+02:00",
  })
  .overwrite((value) => {
    const utc = toTimestamp(value);
    return utc ? atOffset(Date.parse(utc), utcOffsetOf(value)) : value;
  });
