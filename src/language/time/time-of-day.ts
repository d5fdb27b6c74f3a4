import { millisecondsInMinute } from 'date-fns/constants';
import { type Interval, instant } from '../../timeline/intervals.ts';
import { type Fields, impossible } from './form.ts';
import { periodFrom } from './units.ts';
import { fromWall, WallDate } from './wall-clock.ts';

/** Hours from UTC of the zone names that RFC 2822 defines, and Central Europe's. */
const ZONE_HOURS: Readonly<Record<string, number>> = {
  est: -5,
  edt: -4,
  cst: -6,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
  cet: 1,
  cest: 2,
};

const OFFSET = String.raw`[+-]\d\d(?::?\d\d)?`;
export const ZONE = `(?<zone>(?:utc|gmt)?${OFFSET}|z|utc?|gmt|${Object.keys(ZONE_HOURS).join('|')})`;
// An hour needs minutes or am/pm after it to be a time.
export const CLOCK =
  String.raw`(?:(?<hour>\d\d?)(?=:\d\d| ?[ap](?:m\b|\.m\.))(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?)?` +
  '(?: ?(?<meridiem>[ap](?:m|\\.m\\.)))?|(?<noon>noon|midday|lunchtime))';
export const END_OF_DAY = 'eod|cob|midnight|(?:the )?(?:end|close) of (?:the )?(?:business|(?:working |business )?day)';
export const OPTIONAL_TIME = `(?:(?:t|,? (?:at )?)${CLOCK}(?: ?${ZONE})?)?`;

/** The whole day, or the instant in it if the fields give a time. */
export function dayOrInstant(day: WallDate, fields: Fields, zone: string): Interval {
  if (!hasTimeOfDay(fields)) return periodFrom(day, 'day', zone);
  const shown = day.getTime() + sinceMidnight(fields);
  return instant(fields.zone ? shown - offsetOf(fields.zone) : fromWall(new WallDate(shown), zone));
}

export function hasTimeOfDay(fields: Fields): boolean {
  return fields.hour !== undefined || fields.noon !== undefined;
}

function sinceMidnight({ hour = '12', minute = '0', second = '0', fraction = '', meridiem }: Fields): number {
  const hours = meridiem ? (Number(hour) % 12) + (meridiem.startsWith('p') ? 12 : 0) : Number(hour);
  if (hours > 23 || (meridiem && Number(hour) > 12) || Number(minute) > 59 || Number(second) > 59) {
    impossible('the time of day runs from 00:00 to 23:59:59', '2025-03-14T09:30:00Z');
  }
  return ((hours * 60 + Number(minute)) * 60 + Number(second)) * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'));
}

function offsetOf(zone: string): number {
  const [, sign, hours, minutes = '0'] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  if (!sign) return (ZONE_HOURS[zone] ?? 0) * 60 * millisecondsInMinute;
  if (Number(hours) > 23 || Number(minutes) > 59) impossible('no zone has that offset', '2025-03-14T09:30:00+01:00');
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * millisecondsInMinute;
}
