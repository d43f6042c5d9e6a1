// Minutes, hours, days and months as a node's time zone has them. Times are milliseconds since 1970.

export const PERIODS = ["minute", "hour", "day", "month"] as const;
export type Per = (typeof PERIODS)[number];

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** From one time, up to but not including another. */
export interface Span {
  from: number;
  to: number;
}

export const ALL_TIME: Span = { from: 0, to: Date.UTC(10_000, 0) };

export const isIn = ({ from, to }: Span, at: number): boolean => from <= at && at < to;

export interface Calendar {
  time_zone?: string | undefined;
  period_start?: number | undefined;
}

const mod = (value: number, by: number): number => ((value % by) + by) % by;

/** Asking `Intl` takes microseconds, and a batch has thousands of times, so the answers are kept. */
const zones = new Map<string, { format: Intl.DateTimeFormat; offsets: Map<number, number> }>();
const OFFSETS_KEPT = 4_000;

function askOffset(timeZone: string, at: number): number {
  const zone = zones.get(timeZone) ?? {
    format: new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }),
    offsets: new Map<number, number>(),
  };
  zones.set(timeZone, zone);
  const known = zone.offsets.get(at);
  if (known !== undefined) return known;
  const [, sign, hours = 0, minutes = 0] = /GMT(.)(\d\d):(\d\d)/.exec(zone.format.format(at)) ?? [];
  const offset = (sign === "+" ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE) + 0;
  if (zone.offsets.size >= OFFSETS_KEPT) zone.offsets.clear();
  zone.offsets.set(at, offset);
  return offset;
}

/** How far the zone's clocks are ahead of UTC. No zone changes that twice in a day. */
function offsetAt({ time_zone }: Calendar, at: number): number {
  if (time_zone === undefined || time_zone === "UTC") return 0;
  const day = at - mod(at, DAY);
  const offset = askOffset(time_zone, day);
  return offset === askOffset(time_zone, day + DAY) ? offset : askOffset(time_zone, at);
}

/** An IANA name. A bare offset is not one, and would miss summer time. */
export function isTimeZone(name: string): boolean {
  try {
    return /^[a-z]/i.test(name) && Number.isFinite(askOffset(name, 0));
  } catch {
    return false;
  }
}

/** When the zone's clocks first show a time, which is given as if in UTC, or jump past it. */
export function instantOf(calendar: Calendar, shown: number): number {
  const [before, after] = [offsetAt(calendar, shown - DAY), offsetAt(calendar, shown + DAY)];
  const fits = (offset: number): boolean => offsetAt(calendar, shown - offset) === offset;
  return shown - (fits(before) || !fits(after) ? before : after);
}

/** Nearly every report asks about the same month as the one before it. */
let lastMonth: { day: number; span: Span } | undefined;

function monthOf({ period_start: day = 1 }: Calendar, shown: number): Span {
  if (lastMonth?.day === day && isIn(lastMonth.span, shown)) return lastMonth.span;
  const date = new Date(shown);
  const start = (month: number): number =>
    Math.min(
      Date.UTC(date.getUTCFullYear(), month, day),
      Date.UTC(date.getUTCFullYear(), month + 1, 0),
    );
  const month = date.getUTCMonth() - (shown < start(date.getUTCMonth()) ? 1 : 0);
  lastMonth = { day, span: { from: start(month), to: start(month + 1) } };
  return lastMonth.span;
}

/** The window that a time falls in. With no `per`, that is all time. */
export function windowOf(calendar: Calendar, per: Per | undefined, at: number): Span {
  if (per === undefined) return ALL_TIME;
  if (per === "minute") return { from: at - mod(at, MINUTE), to: at - mod(at, MINUTE) + MINUTE };
  const offset = offsetAt(calendar, at);
  const shown = at + offset;
  if (per === "hour") {
    const from = at - mod(shown, HOUR);
    // Where summer time is half an hour, one hour is that much shorter.
    return { from: from + mod(offsetAt(calendar, from) - offset, HOUR), to: from + HOUR };
  }
  const day = shown - mod(shown, DAY);
  const { from, to } = per === "day" ? { from: day, to: day + DAY } : monthOf(calendar, shown);
  return { from: instantOf(calendar, from), to: instantOf(calendar, to) };
}

/** RFC 3339, as the zone's clocks show it. */
export function formatTime(calendar: Calendar, at: number): string {
  const offset = offsetAt(calendar, at);
  const shown = new Date(at + offset).toISOString();
  if (offset === 0) return shown;
  const ahead = new Date(Math.abs(offset)).toISOString().slice(11, 16);
  return `${shown.slice(0, -1)}${offset < 0 ? "-" : "+"}${ahead}`;
}

/** RFC 3339 and what databases export. In a query, the `+` of a zone may arrive as a space. */
const TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d|60)(?:\.(\d+))?)? ?(?:Z|UTC|([+ -])([01]\d|2[0-3])(?::?([0-5]\d))?))?$/i;

export const A_TIME = "a time with its zone, such as 2026-11-05T14:30:00Z, or a date";

/** A date stands for the start of that day in the calendar's zone. A time with no zone is not guessed at. */
export function readTime(calendar: Calendar, text: string): number | undefined {
  const parts = TIME.exec(text.trim());
  if (!parts) return undefined;
  const [, year, month, day, hour, minute, second, fraction = "", sign, hours, minutes] = parts;
  const date = Date.UTC(Number(year), Number(month) - 1, Number(day));
  // `Date` would roll 30 February over into March, and take the year 70 for 1970.
  if (Number(year) < 100 || new Date(date).getUTCMonth() !== Number(month) - 1) return undefined;
  if (hour === undefined) return instantOf(calendar, date);
  const offset = (sign === "-" ? -1 : 1) * (Number(hours ?? 0) * 60 + Number(minutes ?? 0));
  const ms = Math.min(Number(second ?? 0), 59) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
  return date + Number(hour) * HOUR + (Number(minute) - offset) * MINUTE + ms;
}
