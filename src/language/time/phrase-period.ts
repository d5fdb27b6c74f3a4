import { millisecondsInDay } from 'date-fns/constants';
import { HithertoError } from '../../shared/errors.ts';
import type { Interval } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import type { Lean } from './form.ts';
import type { Phrase, Time } from './phrases.ts';
import { recurs, resolveReading } from './reading.ts';
import { currentPeriod, periodAround } from './units.ts';
import { unitOf } from './vocabulary.ts';

/** The period that a phrase names, leaving its preposition aside. Throws for an impossible or ambiguous date. */
export function periodOf({ time, rangeEnd }: Phrase, calendar: Calendar, lean: Lean): Interval {
  if (!rangeEnd) return resolveReading(time.reading, calendar, lean);
  const [first, last] = endsOfRange(time, rangeEnd, calendar, lean);
  const range = { from: startOf(time, first), to: endOf(rangeEnd, last) };
  return range.from < range.to ? range : { from: Math.min(first.from, last.from), to: Math.max(first.to, last.to) };
}

/** As `periodOf`, but "two months ago" is that whole month: people round, and a window filters. */
export function loosePeriodOf(phrase: Phrase, calendar: Calendar, lean: Lean): Interval {
  const period = periodOf(phrase, calendar, lean);
  const { form, fields } = phrase.time.reading;
  if (phrase.rangeEnd || form.kind !== 'distance') return period;
  return periodAround(period.from, unitOf(fields.unit ?? ''), calendar.zone);
}

/** Where "since" and "before" cut. */
export function startOf({ edge }: Time, period: Interval): number {
  return edge === 'end' ? period.to : period.from;
}

/** Where "after" and "through" cut. */
export function endOf({ edge }: Time, period: Interval): number {
  return edge === 'start' ? period.from : period.to;
}

const PARTS = { early: [0, 1 / 3], mid: [1 / 3, 2 / 3], late: [2 / 3, 1], start: [0, 1 / 6], end: [5 / 6, 1] } as const;

/** The whole days of a week, month or year that "late" or "the end of" picks out. */
export function narrowed({ part, edge }: Time, period: Interval, { zone }: Calendar): Interval {
  const name = part ?? edge;
  const length = period.to - period.from;
  if (!name || length < 6 * millisecondsInDay) return period;
  const midnightAt = (share: number): number => currentPeriod('day', { now: period.from + share * length, zone }).from;
  return { from: midnightAt(PARTS[name][0]), to: midnightAt(PARTS[name][1]) };
}

/** Undefined where `read` meets an impossible or ambiguous date. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof HithertoError) return undefined;
    throw error;
  }
}

/** An end without a year takes the occurrence nearest to the other end, on its own side. */
function endsOfRange(start: Time, end: Time, calendar: Calendar, lean: Lean): [Interval, Interval] {
  if (recurs(end.reading) && !recurs(start.reading)) {
    const first = resolveReading(start.reading, calendar, lean);
    return [first, resolveReading(end.reading, { ...calendar, now: first.from }, 'future')];
  }
  const last = resolveReading(end.reading, calendar, lean);
  const now = recurs(start.reading) ? last.to - 1 : calendar.now;
  return [resolveReading(start.reading, { ...calendar, now }, 'past'), last];
}
