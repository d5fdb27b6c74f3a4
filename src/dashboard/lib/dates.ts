import type { Fact } from './api.ts';

// Dates are shown in the server's time zone, which is the one in which it reads what is typed here.

export const DAY = 86_400_000;

type Time = string | number;

function formatsIn(timeZone: string): Record<'day' | 'short' | 'month' | 'clock' | 'iso', Intl.DateTimeFormat> {
  const format = (options: Intl.DateTimeFormatOptions, locale = 'en-GB'): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat(locale, { timeZone, ...options });
  return {
    day: format({ day: 'numeric', month: 'short', year: 'numeric' }),
    short: format({ day: 'numeric', month: 'short' }),
    month: format({ month: 'short', year: 'numeric' }),
    clock: format({ hour: '2-digit', minute: '2-digit' }),
    iso: format({ year: 'numeric', month: '2-digit', day: '2-digit' }, 'sv-SE'),
  };
}

let zone = 'UTC';
let formats = formatsIn(zone);

export function setZone(timezone: string): void {
  if (timezone !== zone) [zone, formats] = [timezone, formatsIn(timezone)];
}

export const day = (time: Time, timezone: string = zone): string =>
  (timezone === zone ? formats : formatsIn(timezone)).day.format(new Date(time));
export const shortDay = (time: Time): string => formats.short.format(new Date(time));
export const monthOf = (time: Time): string => formats.month.format(new Date(time));
export const clock = (time: Time): string => formats.clock.format(new Date(time));
export const moment = (time: Time): string => `${day(time)}, ${clock(time)}`;

/** As a date field holds it. */
export const isoDay = (time: Time): string => formats.iso.format(new Date(time));
export const today = (): string => isoDay(Date.now());

/** A date field's value, or any other time that a URL gave. */
export function named(time: string): string {
  const date = new Date(time);
  if (!/^\d{4}-\d\d-\d\d$/.test(time) || Number.isNaN(date.getTime())) return time;
  return date.toLocaleDateString('en-GB', { timeZone: 'UTC', dateStyle: 'long' });
}

const UTC_TIME = /(?<=\b(?:at|on|until|from) |, )\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?/g;

/** A sentence of the server's, with its times as the page writes them. */
export function withPlainTimes(text: string): string {
  return text.replace(UTC_TIME, (time) => {
    if (Number.isNaN(Date.parse(time))) return time;
    return time.length === 10 ? day(time, 'UTC') : moment(time);
  });
}

/** The month or the quarter that a date field's day lies in, as the server reads periods. */
export function spanAround(date: string | undefined, span: string | undefined): string | undefined {
  const [, year, month] = /^(\d{4})-(\d\d)-\d\d$/.exec(date ?? '') ?? [];
  if (year && span === 'month') return `${year}-${month}`;
  return year && span === 'quarter' ? `Q${Math.ceil(Number(month) / 3)} ${year}` : date;
}

/** The days of a window that the server used. Its end is the first moment after it. */
export function daysOf({ from, to }: { from?: string; to?: string }): string {
  const last = to && day(Date.parse(to) - 1);
  if (!from) return last ? `at any time up to ${last}` : 'at any time';
  if (!last) return `at any time from ${day(from)} on`;
  return day(from) === last ? `on ${last}` : `at any time from ${day(from)} to ${last}`;
}

/** For date fields, in which a slip of the finger gives the year 26. */
export const EARLIEST_DAY = '1970-01-01';
export const LATEST_DAY = '2199-12-31';

export function ago(time: Time): string {
  const days = Math.round((Date.parse(today()) - Date.parse(isoDay(time))) / DAY);
  if (days === 0) return 'today';
  if (days === 1) return 'yesterday';
  return days > 0 && days < 45 ? `${days} days ago` : day(time);
}

export function period({ validFrom, validTo }: Pick<Fact, 'validFrom' | 'validTo'>): string {
  if (validFrom === validTo) return 'never held';
  if (validTo && day(validTo) === day(validFrom)) return `${moment(validFrom)} – ${clock(validTo)}`;
  if (validTo) return `${day(validFrom)} – ${day(validTo)}`;
  return `${Date.parse(validFrom) > Date.now() + 60_000 ? 'from' : 'since'} ${day(validFrom)}`;
}

export function isOver({ validTo }: Fact): boolean {
  // A little ahead, since the server's clock is not the browser's.
  return validTo !== undefined && Date.parse(validTo) <= Date.now() + 60_000;
}
