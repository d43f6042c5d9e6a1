import { fail } from "../../../base/core/errors.ts";
import { grouped } from "../../../base/core/limits.ts";
import { quoted } from "../../../base/core/text/fold.ts";
import { isObject } from "../../../base/core/text/json.ts";
import type { Decay } from "../metabolism/memory.ts";
import { dateIn, latestDate } from "./dates.ts";
import type { Fields, Findings } from "./findings.ts";

const DAY = 24 * 60 * 60 * 1000;

/** Chat messages and much else have `text` or `content`, so those count only beside these. */
const MARKS = ["hash", "user_id", "userId", "app_id", "app_name", "categories"];

function textOf(record: Fields): unknown {
  if ("memory" in record) return record.memory;
  if (isObject(record.data)) return record.data.memory;
  return MARKS.some((mark) => mark in record)
    ? (record.text ?? record.content ?? record.data)
    : undefined;
}

/** A lone `memory` beside other settings is more likely a size, as in a container's description. */
export function isMem0Record(value: unknown): value is Fields {
  if (!isObject(value)) return false;
  const text = textOf(value);
  return typeof text === "string" && !/^\d+(?:\.\d+)? ?[KMGT]?i?B?$/i.test(text);
}

/** Memories here have no last day, so one that expires is given the nearest rate of decay. */
function decayUntil(expiry: string, observed: string | undefined): Decay {
  const days = observed
    ? (Date.parse(expiry) - Date.parse(observed)) / DAY
    : Number.POSITIVE_INFINITY;
  if (days <= 1) return "EPHEMERAL";
  return days <= 30 ? "FAST_DECAY" : "SLOW_DECAY";
}

/** A reader for the records of one dump. */
export function mem0Reader(found: Findings): (record: unknown, where: string) => void {
  const [users, speakers] = [new Set<string>(), new Set<string>()];
  const areSeveral = (seen: Set<string>, person: unknown): boolean =>
    ["string", "number"].includes(typeof person) && seen.add(String(person)).size > 1;
  return (record, where) => {
    const text = isObject(record) ? textOf(record) : undefined;
    if (!isObject(record) || typeof text !== "string") {
      found.skip(where, "it has no memory text");
      return;
    }
    if (record.event === "DELETE" || record.state === "deleted" || record.state === "archived") {
      found.skip(where, "it was deleted or archived in mem0");
      return;
    }
    if (areSeveral(users, record.user_id ?? record.userId)) {
      const names = [...users].map((user) => quoted(user)).join(" and ");
      fail(
        "bad_request",
        `The dump holds the memories of several users, such as ${names}, and a space would show each the other's. Split it by user_id, and import each part into its own space.`,
      );
    }
    if (record.role !== "assistant" && areSeveral(speakers, record.actor_id ?? record.actorId))
      found.notice('Several people speak in the dump, so "I" and "User" may not be one person.');
    const observed_at = latestDate(record, found);
    const expiry = dateIn(record.expiration_date ?? record.expirationDate, found);
    if (expiry) found.notice("Expiry dates are not kept: those memories are set to decay instead.");
    found.add(where, text, {
      observed_at,
      expires_at: expiry,
      decay: expiry ? decayUntil(expiry, observed_at) : undefined,
    });
  };
}

export function noticeOtherPages(dump: Fields, held: number, found: Findings): void {
  const total = dump.count ?? dump.total;
  const more = typeof total === "number" && total > held;
  if (!more && !dump.next && !dump.previous) return;
  const share = more ? ` (${grouped(held)} of ${grouped(total)} memories)` : "";
  found.notice(`This dump is only one page${share}. Import the other pages too.`);
}
