import { getDaysInMonth } from 'date-fns/getDaysInMonth';
import type { Interval } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { type Fields, type Form, form, impossible, type Lean, pickOccurrence, refuse } from './form.ts';
import { CLOCK, dayOrInstant, OPTIONAL_TIME, ZONE } from './time-of-day.ts';
import { addUnits, type DateUnit, periodFrom, startOfUnit } from './units.ts';
import { MONTH_NAME, monthNumber, stepOf, WEEKDAY_NAME } from './vocabulary.ts';
import { toWall, type WallDate, wallDate } from './wall-clock.ts';

const MONTH = `(?<month>${MONTH_NAME})`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>\d{4})`;
const OPTIONAL_YEAR = String.raw`(?:(?:, ?| of | |-)(?<year>\d{4}|(?:last|this|next) year))?`;
const OPTIONAL_WEEKDAY = `(?:${WEEKDAY_NAME},? )?`;
const PART_OF_YEAR = String.raw`(?<part>[qh])(?<number>\d)`;
const ORDINALS = ['first', 'second', 'third', 'fourth'];
const A_LEAP_YEAR = 2000;

/** Times that name their place in the calendar. */
export const DATED_FORMS: readonly Form[] = [
  form('day', String.raw`${YEAR}(?<mark>[-/.])(?<month>\d\d?)\k<mark>(?<day>\d\d?)${OPTIONAL_TIME}`, day),
  form('day', String.raw`(?<a>\d\d?)(?<mark>[-/.])(?<b>\d\d?)\k<mark>${YEAR}${OPTIONAL_TIME}`, eitherOrder),
  form('day', String.raw`\d\d?/\d\d?/\d\d`, () =>
    refuse('is ambiguous: any of its numbers could be the year. Write it as year-month-day, such as "2025-03-14".'),
  ),
  // With no year, only a preposition tells it from a fraction or a version.
  form('day', String.raw`(?<=(?:till?|through|since) )(?<a>\d\d?)/(?<b>\d\d?)`, eitherOrder),
  form('day', `the first of ${MONTH}${OPTIONAL_YEAR}`, (fields, ...rest) => day({ ...fields, day: '1' }, ...rest)),
  // As git log and date(1) print it, with the year after the time.
  form('day', `${OPTIONAL_WEEKDAY}${MONTH} ${DAY} ${CLOCK} ${YEAR}(?: ${ZONE})?`, day),
  form('day', `${OPTIONAL_WEEKDAY}${MONTH} ${DAY} ${CLOCK} ${ZONE} ${YEAR}`, day),
  form('day', `${OPTIONAL_WEEKDAY}(?:the )?${DAY}(?: of |\\.? |-)?${MONTH}${OPTIONAL_YEAR}${OPTIONAL_TIME}`, day),
  form('day', `${OPTIONAL_WEEKDAY}${MONTH} (?:the )?${DAY}${OPTIONAL_YEAR}${OPTIONAL_TIME}`, day),
  form('period', String.raw`${YEAR}[-/](?<month>\d\d?)`, month),
  form('period', String.raw`(?<month>\d\d?)/${YEAR}`, month),
  form('period', `${MONTH}${OPTIONAL_YEAR}`, month),
  form('period', `${YEAR}(?:-| )?${PART_OF_YEAR}`, partOfYear),
  form('period', `${PART_OF_YEAR}${OPTIONAL_YEAR}`, partOfYear),
  form(
    'period',
    String.raw`(?:the )?(?<number>${ORDINALS.join('|')}) (?<part>quarter|half) (?:of )?(?<year>\d{4}|(?:last|this|next) year)`,
    partOfYear,
  ),
  form('period', String.raw`${YEAR}(?:-| )?w(?<number>\d\d?)`, isoWeek),
  form('year', YEAR, (fields, { zone }) => periodFrom(wallDate(Number(fields.year)), 'year', zone)),
];

/** Resolves in the year that the fields give, or else in the one that `lean` picks. */
function yearly({ year }: Fields, calendar: Calendar, lean: Lean, inYear: (year: number) => Interval): Interval {
  if (year && /^\d/.test(year)) return inYear(Number(year));
  const thisYear = toWall(calendar.now, calendar.zone).getFullYear();
  if (year) return inYear(thisYear + stepOf(year));
  return pickOccurrence((cycle) => inYear(thisYear + cycle), calendar.now, lean);
}

function day(fields: Fields, calendar: Calendar, lean: Lean): Interval {
  const [monthOfYear, dayOfMonth] = [monthNumber(fields.month ?? ''), Number(fields.day)];
  if (!fields.year && monthOfYear === 2 && dayOfMonth === 29) return leapDay(fields, calendar, lean);
  return yearly(fields, calendar, lean, (year) =>
    dayOrInstant(realDate(year, monthOfYear, dayOfMonth), fields, calendar.zone),
  );
}

function leapDay(fields: Fields, { now, zone }: Calendar, lean: Lean): Interval {
  const cycles = Math.floor((toWall(now, zone).getFullYear() - A_LEAP_YEAR) / 4);
  const occurrence = (cycle: number): Interval =>
    dayOrInstant(realDate(A_LEAP_YEAR + 4 * (cycles + cycle), 2, 29), fields, zone);
  return pickOccurrence(occurrence, now, lean);
}

function eitherOrder(fields: Fields, calendar: Calendar, lean: Lean): Interval {
  const [a = '', b = ''] = [fields.a, fields.b].map((digits) => digits?.padStart(2, '0'));
  if (a !== b && [a, b].every((digits) => Number(digits) >= 1 && Number(digits) <= 12)) {
    const year = fields.year ?? toWall(calendar.now, calendar.zone).getFullYear();
    const readings = `${year}-${b}-${a} (day first) or ${year}-${a}-${b} (month first)`;
    refuse(`is ambiguous: it could be ${readings}. Write the one you mean in that form.`);
  }
  return day(Number(b) > 12 ? { ...fields, month: a, day: b } : { ...fields, month: b, day: a }, calendar, lean);
}

function month(fields: Fields, calendar: Calendar, lean: Lean): Interval {
  const monthOfYear = monthNumber(fields.month ?? '');
  return yearly(fields, calendar, lean, (year) => periodFrom(realDate(year, monthOfYear, 1), 'month', calendar.zone));
}

function partOfYear(fields: Fields, calendar: Calendar, lean: Lean): Interval {
  const unit: DateUnit = fields.part?.startsWith('q') ? 'quarter' : 'half';
  const number = ORDINALS.indexOf(fields.number ?? '') + 1 || Number(fields.number);
  if (number < 1 || number > (unit === 'quarter' ? 4 : 2)) {
    impossible('a year has the quarters Q1 to Q4 and the halves H1 and H2', 'Q2 2025');
  }
  return yearly(fields, calendar, lean, (year) =>
    periodFrom(addUnits(wallDate(year), number - 1, unit), unit, calendar.zone),
  );
}

function isoWeek(fields: Fields, { zone }: Calendar): Interval {
  const year = Number(fields.year);
  const monday = addUnits(startOfUnit(wallDate(year, 1, 4), 'week'), Number(fields.number) - 1, 'week');
  // A week belongs to the year of its Thursday.
  if (addUnits(monday, 3, 'day').getFullYear() !== year) impossible(`${year} has no week ${fields.number}`, '2025-W11');
  return periodFrom(monday, 'week', zone);
}

function realDate(year: number, monthOfYear: number, dayOfMonth: number): WallDate {
  if (monthOfYear < 1 || monthOfYear > 12) impossible(`there is no month ${monthOfYear}`, '2025-03-14');
  const date = wallDate(year, monthOfYear, dayOfMonth);
  if (date.getDate() === dayOfMonth) return date;
  const days = getDaysInMonth(wallDate(year, monthOfYear));
  return impossible(`that month has ${days} days`, wallDate(year, monthOfYear, days).toISOString().slice(0, 10));
}
