import fc from 'fast-check';
import { DAWN, FOREVER } from '../../src/timeline/intervals.ts';

/** Wednesday 17 June 2026, at noon. */
export const calendar = { now: Date.parse('2026-06-17T12:00:00Z'), zone: 'UTC' };

/** ISO 8601 in UTC without the trailing zeros; nothing for an open end. */
export function show(at?: number) {
  if (at === undefined || at === DAWN || at === FOREVER) return '';
  return new Date(at).toISOString().replace(/(T00:00)?:00\.000Z$|(\.000)?Z$/, '');
}

export function showPeriod({ from, to }: { from?: number; to?: number }) {
  return from !== undefined && to === from + 1 ? `@${show(from)}` : `${show(from)}..${show(to)}`;
}

const WORDS = `we did will moved decided believe is frozen in on since until from to between and before after for the
  as of known last next this end rest ago days weeks year month 0 1 3 29 31 9999 0000 2025 2026 February May march Dec.
  Friday sat today now yesterday 5pm 25:00 noon Q2 Q9 H1 2025-W53 2025-02-30 03/04/2025 2026-06-17 - , . \` 's`;

/** Soups of the grammar's own words, which reach far deeper than random characters do. */
export const timeTalk = fc.oneof(
  { weight: 9, arbitrary: fc.array(fc.constantFrom(...WORDS.split(/\s+/)), { maxLength: 9 }).map((w) => w.join(' ')) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
);

export const calendars = fc.record({
  now: fc.integer({ min: Date.parse('2000-01-01'), max: Date.parse('2040-01-01') }),
  zone: fc.constantFrom('UTC', 'Europe/Berlin', 'America/Santiago', 'Asia/Kathmandu', 'Australia/Lord_Howe'),
});
