import { type Interval, instant } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { readAt, refusal, resolveReading } from './reading.ts';

// Date.parse rolls 30 February over into March, so days that some months lack are checked separately.
const ISO_INSTANT = /^\d{4}-\d\d-(\d\d)T(?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d{3})?(?:Z|[+-]\d\d:\d\d)$/;
const DAYS_IN_EVERY_MONTH = 28;
/** The zone's name that mail headers and `Date.toString` add after the offset. */
const ZONE_COMMENT = /(?<=[+-]\d{4}) \([^()]{1,60}\)$/;
/** A year outside these is a slip, such as 0026 for 2026. The year 9999 is the customary way to write "never". */
const [EARLIEST, LATEST, NEVER] = [Date.UTC(1900, 0, 1), Date.UTC(2201, 0, 1), Date.UTC(9998, 11, 31)];
const EXAMPLES = '"2025-03-14T09:30:00Z", "2025-03-14", "March 2025", "Q2 2025", "yesterday" or "last 30 days"';

/**
 * Reads a time argument as the period it names; an instant `t` is `[t, t + 1)`.
 * Without a year, a date means its most recent occurrence.
 */
export function parsePeriod(text: string, calendar: Calendar): Interval {
  const at = parseIsoInstant(text);
  const period = Number.isNaN(at) ? parseByGrammar(text, calendar) : instant(at);
  if (period.to > EARLIEST && (period.from < LATEST || period.from >= NEVER)) return period;
  throw refusal(text, 'is not between the years 1900 and 2200. Check the year, and write all four of its digits.');
}

function parseByGrammar(text: string, calendar: Calendar): Interval {
  const tidied = text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(ZONE_COMMENT, '')
    .replace(/(?<=[a-z])\.$/i, '');
  const reading = readAt(tidied, 0);
  if (reading?.text !== tidied) throw refusal(text, `is not a known form of time. Write one such as ${EXAMPLES}.`);
  return resolveReading(reading, calendar, 'past');
}

/** The common case, without the grammar. NaN leaves the text to the grammar. */
function parseIsoInstant(text: string): number {
  const day = Number(ISO_INSTANT.exec(text)?.[1]);
  const exists = day <= DAYS_IN_EVERY_MONTH || (day <= 31 && new Date(text.slice(0, 10)).getUTCDate() === day);
  return exists ? Date.parse(text) : Number.NaN;
}
