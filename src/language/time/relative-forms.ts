import { type Interval, instant } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { type Fields, type Form, form, type Lean, pickOccurrence } from './form.ts';
import { CLOCK, dayOrInstant, END_OF_DAY, OPTIONAL_TIME, ZONE } from './time-of-day.ts';
import {
  addUnits,
  currentPeriod,
  type DateUnit,
  isDateUnit,
  periodFrom,
  shiftNow,
  startOfUnit,
  type Unit,
} from './units.ts';
import {
  COUNT,
  countOf,
  daysAfterMonday,
  MONTH_NAME,
  monthNumber,
  stepOf,
  UNIT_NAME,
  unitOf,
  WEEKDAY_NAME,
} from './vocabulary.ts';
import { toWall, type WallDate, wallDate } from './wall-clock.ts';

const STEP = '(?:this (?=past|coming))?(?<step>last|previous|past|this|current|next|coming)';
const AMOUNT = `(?<count>${COUNT}) (?<unit>${UNIT_NAME})s?`;
const WEEKDAY = `(?<weekday>${WEEKDAY_NAME})`;
const PART_OF_DAY = '(?: (?:morning|afternoon|evening|night))?';
const CALENDAR_UNIT = '(?<unit>week|month|quarter|year)';
const SATURDAY = 5;
/** Each unit that people halve, as a number of smaller ones. */
const HALVES: Readonly<Record<string, [number, string]>> = {
  year: [12, 'month'],
  month: [30, 'day'],
  week: [7, 'day'],
};
const HALVED = Object.keys(HALVES).join('|');

/** Times that count from the moment of speaking. */
export const RELATIVE_FORMS: readonly Form[] = [
  form('now', '(?:right )?now', (_, { now }) => instant(now)),
  namedDay('(?:the )?day before yesterday', -2),
  namedDay('(?:the )?day after tomorrow', 2),
  namedDay('yesterday|last night', -1),
  namedDay('(?:earlier )?today|tonight|this (?:morning|afternoon|evening)', 0),
  namedDay('tomorrow', 1),
  form('distance', `${AMOUNT} (?:ago|back(?! ?\\w))`, (fields, calendar) => distant(fields, calendar, -1)),
  form('distance', 'a fortnight ago', (_, calendar) => distant({ count: '2', unit: 'week' }, calendar, -1)),
  form(
    'distance',
    `(?:(?<count>${COUNT}) and a half (?<unit>${HALVED})s|half an? (?<half>${HALVED})) ago`,
    halfDistant,
  ),
  form('distance', `(?<count>${COUNT}) (?<unit>${HALVED})s? and a half ago`, halfDistant),
  form('distance', `${AMOUNT} from (?:now|today)`, (fields, calendar) => distant(fields, calendar, 1)),
  form('delay', `in ${AMOUNT}`, (fields, calendar) => distant(fields, calendar, 1)),
  form('stretch', `(?:the )?(?<step>last|past|previous|next|coming) ${AMOUNT}`, stretch),
  form('stretch', '(?:the |(?=past|last hour))(?<step>last|past|next) (?<unit>hour|day|week|month|year)', stretch),
  form('day', `${WEEKDAY},? (?:of )?(?<week>last|this|next) week${OPTIONAL_TIME}`, weekdayOfWeek),
  form('day', `${STEP} ${WEEKDAY}${PART_OF_DAY}${OPTIONAL_TIME}`, weekday),
  form('weekday', `${WEEKDAY}${PART_OF_DAY}${OPTIONAL_TIME}`, weekday),
  form('period', `${STEP} (?<month>${MONTH_NAME})(?!,? \\d)`, steppedMonth),
  form('period', `${STEP} weekend`, weekend),
  form('period', `(?:the )?${STEP} ${CALENDAR_UNIT}`, ({ step = '', unit }, calendar) =>
    currentPeriod(unit as DateUnit, calendar, stepOf(step)),
  ),
  // Only as the object of a qualifier: "the end of the month".
  form(
    'period',
    '(?<=(?:end|rest|start|beginning) of )(?:the )?(?<unit>day|week|month|quarter|year)',
    ({ unit }, calendar) => currentPeriod(unit as DateUnit, calendar),
  ),
  form(
    'day',
    String.raw`(?:${WEEKDAY_NAME},? )?the (?<dayOfMonth>[12]?\d|3[01])(?:st|nd|rd|th)${OPTIONAL_TIME}`,
    dayOfMonth,
  ),
  form('day', 'eo(?<unit>[wmy])', ({ unit = '' }, calendar) =>
    lastDayOf(unit === 'm' ? 'month' : unitOf(unit), calendar),
  ),
  form('day', `(?<=(?:till?|through) )${CALENDAR_UNIT}(?:-| )end`, ({ unit }, calendar) =>
    lastDayOf(unit as Unit, calendar),
  ),
  form('clock', END_OF_DAY, (_, calendar) => instant(currentPeriod('day', calendar).to - 1)),
  form('clock', `${CLOCK}(?: ?${ZONE})?`, (fields, calendar, lean) =>
    pickOccurrence((cycle) => dayOrInstant(dayFromToday(cycle, calendar), fields, calendar.zone), calendar.now, lean),
  ),
];

function namedDay(names: string, offset: number): Form {
  return form('day', `(?:${names})${PART_OF_DAY}${OPTIONAL_TIME}`, (fields, calendar) =>
    dayOrInstant(dayFromToday(offset, calendar), fields, calendar.zone),
  );
}

function dayFromToday(days: number, { now, zone }: Calendar): WallDate {
  return addUnits(startOfUnit(toWall(now, zone), 'day'), days, 'day');
}

function dayOfWeek(days: number, weeks: number, { now, zone }: Calendar): WallDate {
  return addUnits(startOfUnit(toWall(now, zone), 'week'), weeks * 7 + days, 'day');
}

/** "3 hours ago" is an instant; "3 days ago" and "2 weeks ago" are whole days. */
function distant({ count, unit: name = '' }: Fields, calendar: Calendar, direction: number): Interval {
  const unit = unitOf(name);
  const at = shiftNow(direction * countOf(count), unit, calendar);
  return isDateUnit(unit) ? currentPeriod('day', { ...calendar, now: at }) : instant(at);
}

function halfDistant({ count, unit, half }: Fields, calendar: Calendar): Interval {
  const [size = 1, smaller] = HALVES[unit ?? half ?? ''] ?? [];
  const whole = half ? 0 : countOf(count);
  return distant({ count: String(Math.round((whole + 0.5) * size)), unit: smaller }, calendar, -1);
}

function lastDayOf(unit: Unit, calendar: Calendar): Interval {
  return currentPeriod('day', { ...calendar, now: currentPeriod(unit as DateUnit, calendar).to - 1 });
}

/** "The 31st" passes over a month that has none. */
function dayOfMonth(fields: Fields, { now, zone }: Calendar, lean: Lean): Interval {
  const [today, day] = [toWall(now, zone), Number(fields.dayOfMonth) || 1];
  const inMonth = (cycle: number): WallDate => wallDate(today.getFullYear(), today.getMonth() + 1 + cycle, day);
  const occurrence = (cycle: number): Interval =>
    dayOrInstant(inMonth(inMonth(cycle).getDate() === day ? cycle : cycle + (cycle < 0 ? -1 : 1)), fields, zone);
  return pickOccurrence(occurrence, now, lean);
}

function stretch({ step = '', count, unit = '' }: Fields, calendar: Calendar): Interval {
  const { now } = calendar;
  const farEnd = shiftNow(stepOf(step) * countOf(count), unitOf(unit), calendar);
  return farEnd > now ? { from: now, to: farEnd } : { from: farEnd, to: now + 1 };
}

/** "Last" and "next" skip an occurrence that is under way; "this" stays in the current week or year. */
function stepped(step: string, now: number, occurrence: (cycle: number) => Interval): Interval {
  const current = occurrence(0);
  if (stepOf(step) < 0 && current.to > now) return occurrence(-1);
  return stepOf(step) > 0 && current.from <= now ? occurrence(1) : current;
}

function weekday(fields: Fields, calendar: Calendar, lean: Lean): Interval {
  const { now, zone } = calendar;
  const days = daysAfterMonday(fields.weekday ?? '');
  const occurrence = (cycle: number): Interval => periodFrom(dayOfWeek(days, cycle, calendar), 'day', zone);
  const leans = !fields.step || (fields.step === 'this' && lean === 'future');
  const day = leans ? pickOccurrence(occurrence, now, lean) : stepped(fields.step ?? '', now, occurrence);
  return dayOrInstant(startOfUnit(toWall(day.from, zone), 'day'), fields, zone);
}

function weekdayOfWeek(fields: Fields, calendar: Calendar): Interval {
  const day = dayOfWeek(daysAfterMonday(fields.weekday ?? ''), stepOf(fields.week ?? ''), calendar);
  return dayOrInstant(day, fields, calendar.zone);
}

function weekend({ step = '' }: Fields, calendar: Calendar): Interval {
  return stepped(step, calendar.now, (cycle) =>
    periodFrom(dayOfWeek(SATURDAY, cycle, calendar), 'day', calendar.zone, 2),
  );
}

function steppedMonth({ step = '', month = '' }: Fields, { now, zone }: Calendar): Interval {
  const year = toWall(now, zone).getFullYear();
  return stepped(step, now, (cycle) => periodFrom(wallDate(year + cycle, monthNumber(month)), 'month', zone));
}
