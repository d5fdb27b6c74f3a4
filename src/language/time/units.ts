import { addDays } from 'date-fns/addDays';
import { addMonths } from 'date-fns/addMonths';
import { millisecondsInHour, millisecondsInMinute } from 'date-fns/constants';
import { startOfDay } from 'date-fns/startOfDay';
import { startOfISOWeek } from 'date-fns/startOfISOWeek';
import type { Interval } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { fromWall, toWall, type WallDate, wallDate } from './wall-clock.ts';

const MILLISECONDS = { second: 1000, minute: millisecondsInMinute, hour: millisecondsInHour };
const MONTHS = { month: 1, quarter: 3, half: 6, year: 12 };

type ClockUnit = keyof typeof MILLISECONDS;
export type DateUnit = 'day' | 'week' | keyof typeof MONTHS;
export type Unit = ClockUnit | DateUnit;

export function isDateUnit(unit: Unit): unit is DateUnit {
  return !(unit in MILLISECONDS);
}

export function addUnits(wall: WallDate, count: number, unit: DateUnit): WallDate {
  if (unit === 'day' || unit === 'week') return addDays(wall, unit === 'day' ? count : count * 7);
  return addMonths(wall, count * MONTHS[unit]);
}

export function startOfUnit(wall: WallDate, unit: DateUnit): WallDate {
  if (unit === 'day') return startOfDay(wall);
  if (unit === 'week') return startOfISOWeek(wall);
  return wallDate(wall.getFullYear(), wall.getMonth() - (wall.getMonth() % MONTHS[unit]) + 1);
}

export function periodFrom(start: WallDate, unit: DateUnit, zone: string, count = 1): Interval {
  return { from: fromWall(start, zone), to: fromWall(addUnits(start, count, unit), zone) };
}

/** The calendar day, week or other unit that holds `now`, or the one `offset` units on from it. */
export function currentPeriod(unit: DateUnit, { now, zone }: Calendar, offset = 0): Interval {
  return periodFrom(addUnits(startOfUnit(toWall(now, zone), unit), offset, unit), unit, zone);
}

/** Hours are elapsed time, while days keep the time of day across a change of the clocks. */
export function shiftNow(count: number, unit: Unit, { now, zone }: Calendar): number {
  if (!isDateUnit(unit)) return now + count * MILLISECONDS[unit];
  return fromWall(addUnits(toWall(now, zone), count, unit), zone);
}

/** What "two months ago" may loosely mean: the whole unit about that moment. */
export function periodAround(at: number, unit: Unit, zone: string): Interval {
  if (isDateUnit(unit)) return currentPeriod(unit, { now: at, zone });
  return { from: at - MILLISECONDS[unit] / 2, to: at + MILLISECONDS[unit] / 2 };
}
