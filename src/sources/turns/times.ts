import type { Clock } from '../source.ts';

export type TimeReading = { at: string | undefined } | { problem: string };

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MAX_LENGTH = 80;
/** An earlier number is a counter or a spreadsheet's day number, not an epoch time. */
const EARLIEST_EPOCH = Date.UTC(1990, 0);
const LATEST_EPOCH = Date.UTC(2200, 0);
const MILLISECONDS_PER_UNIT = [1000, 1, 1e-3, 1e-6];

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const DATE_FORMS = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?=t)/,
  /^(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<month>[a-z]{3,9})[ -](?<year>\d{4})/,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})/,
  /^(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.](?<year>\d{4})/,
];
const TIME_OF_DAY = /^(?:t|,? (?:at )?)(\d\d?):?(\d\d)(?::?(\d\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])m)?/;
const OFFSET = /^ ?\(?(?:z|utc|gmt)?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?\)?$/;

const FIX = 'write it as ISO 8601, such as 2025-03-14T09:30:00Z';

/** The instant in a timestamp field, or none for an empty one. Never guesses between day and month. */
export function readTime(value: unknown, clock: Clock): TimeReading {
  if (value === undefined || value === null) return { at: undefined };
  const isShort = typeof value === 'number' || (typeof value === 'string' && value.length <= MAX_LENGTH);
  const text = isShort ? String(value).trim().replace(/\s+/g, ' ').toLowerCase() : '?';
  if (text === '') return { at: undefined };
  const instant = /^\d+(?:\.\d+)?$/.test(text) ? fromEpoch(Number(text)) : fromText(text.replace(WEEKDAY, ''), clock);
  if (instant === 'ambiguous')
    return { problem: `the timestamp "${text}" may have the day or the month first; ${FIX}` };
  if (instant === undefined) return { problem: `the timestamp is not a date and time; ${FIX}` };
  return { at: new Date(instant).toISOString() };
}

function fromEpoch(count: number): number | undefined {
  const readings = MILLISECONDS_PER_UNIT.map((unit) => Math.round(count * unit));
  return readings.find((instant) => instant >= EARLIEST_EPOCH && instant < LATEST_EPOCH);
}

function fromText(text: string, clock: Clock): number | 'ambiguous' | undefined {
  const date = DATE_FORMS.map((form) => form.exec(text)).find(Boolean);
  if (!date?.groups) return undefined;
  const midnight = midnightOf(date.groups);
  if (typeof midnight !== 'number') return midnight;

  const rest = text.slice(date[0].length);
  if (rest === '') return clock(midnight);
  const time = TIME_OF_DAY.exec(rest);
  const sinceMidnight = time ? millisecondsOf(time) : undefined;
  if (!time || sinceMidnight === undefined) return undefined;
  if (time[0] === rest) return clock(midnight + sinceMidnight);

  const offset = OFFSET.exec(rest.slice(time[0].length));
  if (!offset || Number(offset[2]) > 14) return undefined;
  const minutes = Number(offset[2] ?? 0) * 60 + Number(offset[3] ?? 0);
  return midnight + sinceMidnight - (offset[1] === '-' ? -minutes : minutes) * 60_000;
}

function midnightOf(parts: Record<string, string | undefined>): number | 'ambiguous' | undefined {
  const [first, second] = [Number(parts.first), Number(parts.second)];
  if (first !== second && first <= 12 && second <= 12) return 'ambiguous';
  const day = parts.day ? Number(parts.day) : Math.max(first, second);
  const month = parts.month ? monthNumber(parts.month) : Math.min(first, second);
  const date = new Date(Date.UTC(Number(parts.year), month - 1, day));
  const exists = date.getUTCFullYear() === Number(parts.year) && date.getUTCMonth() === month - 1;
  return exists ? date.getTime() : undefined;
}

function monthNumber(month: string): number {
  return Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
}

function millisecondsOf([, hour, minute, second = '0', fraction = '', half]: RegExpExecArray): number | undefined {
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  return ((hours * 60 + Number(minute)) * 60 + Number(second)) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
}
