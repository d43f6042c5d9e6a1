// A memory outlives the day on which it was said, so "yesterday" has to become a date.
import { MONTHS, WEEKDAYS } from "./knowledge/units.ts";
import type { Language } from "./language.ts";

const COUNT = "(?:\\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)";
const SPAN = "(?:day|week|month|year)s?";
/** chrono is asked only about these phrases: given a whole sentence, it finds dates in "may march". */
const RELATIVE = new RegExp(
  `(?<![\\w-])(?:(\\w+) )??((?:the day (?:before|after) )?(?:yesterday|tomorrow)(?: (?:morning|afternoon|evening|night))?|today|tonight|last night|this (?:morning|afternoon|evening)|(?:last|next) (?:${WEEKDAYS.join("|")})|(?:last|next|this) (?:week|month|year)|${COUNT} ${SPAN} ago|in ${COUNT} ${SPAN})(?![\\w'’-])`,
  "gi",
);
const TAKES_A_DATE =
  /^(?:since|until|till|by|from|to|for|of|on|before|after|starting|about|around)$/i;

export function monthOf(date: Date): string {
  return `${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}

function dayOf(date: Date): string {
  return `${date.getUTCDate()} ${monthOf(date)}`;
}

/** As precise as the phrase was, and no more. */
function calendarForm(phrase: string, date: Date): [preposition: string, date: string] {
  if (/year/i.test(phrase)) return ["in", String(date.getUTCFullYear())];
  if (/month/i.test(phrase)) return ["in", monthOf(date)];
  if (!/week/i.test(phrase)) return ["on", dayOf(date)];
  const monday = new Date(date);
  monday.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  return ["in", `the week of ${dayOf(monday)}`];
}

/** `ahead` says that the statement is about the future, where "in 3 days" is a date and not a duration. */
export function withDates(
  language: Language,
  text: string,
  instant: number,
  ahead: boolean,
): string {
  return text.replace(
    RELATIVE,
    (whole: string, before: string | undefined, phrase: string, at: number) => {
      const opens = at === 0 && !before;
      const title = !opens && /^\p{Lu}/u.test(phrase);
      if (
        title ||
        /^(?:the|every|their|its|his|her|our|few|half)$/i.test(before ?? "") ||
        (/^in /i.test(phrase) && !ahead)
      )
        return whole;
      // From the 31st, a month back would overflow into the same month.
      const from = /month|year/i.test(phrase) ? new Date(instant).setUTCDate(15) : instant;
      const day = /^this (?:week|month|year)/i.test(phrase)
        ? new Date(from)
        : language.dayOf(phrase.replace(/^last night/i, "yesterday"), from);
      if (!day) return whole;
      const [preposition, date] = calendarForm(phrase, day);
      if (before) return `${before} ${TAKES_A_DATE.test(before) ? "" : `${preposition} `}${date}`;
      return `${opens ? preposition.replace(/^./, (letter) => letter.toUpperCase()) : preposition} ${date}`;
    },
  );
}
