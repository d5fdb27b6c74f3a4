import { tzOffset } from '@date-fns/tz';
import { millisecondsInDay, millisecondsInMinute } from 'date-fns/constants';

/**
 * What a clock on the wall shows, in no zone at all. date-fns works through a date's local fields, which follow the
 * process's zone; here they are the UTC fields, so arithmetic never meets anyone's daylight saving.
 */
export class WallDate extends Date {}

for (const field of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
  for (const access of ['get', 'set']) {
    const value: unknown = Reflect.get(Date.prototype, `${access}UTC${field}`);
    if (value) Object.defineProperty(WallDate.prototype, `${access}${field}`, { value });
  }
}

/** Midnight of a day; `month` counts from 1. Unlike `Date.UTC`, this leaves years under 100 alone. */
export function wallDate(year: number, month = 1, day = 1): WallDate {
  const date = new WallDate(0);
  date.setUTCFullYear(year, month - 1, day);
  return date;
}

export function toWall(at: number, zone: string): WallDate {
  return new WallDate(at + offsetAt(at, zone));
}

/** A time that the clocks repeat is its first occurrence; one that they skip moves forward by the gap. */
export function fromWall(wall: WallDate, zone: string): number {
  const shown = wall.getTime();
  const before = offsetAt(shown - millisecondsInDay, zone);
  if (offsetAt(shown - before, zone) === before) return shown - before;
  const after = offsetAt(shown + millisecondsInDay, zone);
  return offsetAt(shown - after, zone) === after ? shown - after : shown - before;
}

function offsetAt(at: number, zone: string): number {
  return zone === 'UTC' ? 0 : Math.round(tzOffset(zone, new Date(at)) * millisecondsInMinute);
}
