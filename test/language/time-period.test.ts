import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { checkZone } from '../../src/language/time/calendar.ts';
import { parsePeriod } from '../../src/language/time/period.ts';
import { calendar, calendars, showPeriod, timeTalk } from './time-support.ts';

const read = (text, zone = 'UTC') => showPeriod(parsePeriod(text, { ...calendar, zone }));

describe('parsePeriod', () => {
  afterEach(() => vi.unstubAllEnvs());

  test.each([
    [
      '@2025-03-14T09:30',
      ['2025-03-14T09:30:00Z', '2025-03-14t09:30z', '2025-03-14T10:30:00+01:00', ' 2025-03-14  09:30 '],
    ],
    [
      '@2025-03-14T09:30',
      ['2025-03-14 04:30:00 -0500', '2025-03-14T11:30+02', '2025-03-14 09:30 UTC', '14 March 2025 at 9:30am'],
    ],
    [
      '@2025-03-14T09:30',
      ['Fri, 14 Mar 2025 10:30:00 +0100', 'Fri, 14 Mar 2025 09:30:00 GMT', '14 Mar 2025 04:30 EST'],
    ],
    ['@2025-03-14T09:30', ['Fri Mar 14 10:30:00 2025 +0100', 'Fri Mar 14 09:30:00 UTC 2025']],
    ['@2025-03-14T09:30', ['Fri Mar 14 2025 10:30:00 GMT+0100 (Central European Standard Time)']],
    ['@2025-03-31T09:30:00.123', ['2025-03-31T09:30:00.123Z', '2025-03-31T09:30:00.123999999Z']],
    ['@2025-03-14T09:30:00.500', ['2025-03-14T09:30:00.5Z', '2025-03-14T09:30:00,5']],
    ['2025-01-01..2026-01-01', ['2025', 'last year']],
    [
      '2025-04-01..2025-05-01',
      ['2025-04', '2025/4', '04/2025', 'April 2025', 'apr 2025', 'APRIL,  2025', 'April last year'],
    ],
    ['2025-04-14..2025-04-15', ['2025-04-14', '2025/04/14', '14 April 2025', 'April 14, 2025', '14th of April 2025']],
    [
      '2025-04-14..2025-04-15',
      ['Apr. 14th 2025', '14-Apr-2025', 'Monday, 14 April 2025', '14.04.2025', '14 April, 2025'],
    ],
    ['2024-01-09..2024-01-10', ['9th January 2024']],
    ['2025-12-25..2025-12-26', ['25/12/2025', '12/25/2025', '25 December', 'Dec 25']],
    ['2025-03-03..2025-03-04', ['03/03/2025']],
    ['2024-02-29..2024-03-01', ['2024-02-29', '29 February']],
    ['2025-04-01..2025-07-01', ['Q2 2025', '2025-Q2', '2025q2', 'the second quarter of 2025']],
    ['2025-01-01..2025-07-01', ['H1 2025', '2025-H1']],
    ['2025-03-10..2025-03-17', ['2025-W11']],
    ['2024-12-30..2025-01-06', ['2025-W01']],
    ['2020-12-28..2021-01-04', ['2020-W53']],
    ['2026-03-01..2026-04-01', ['March', 'last March', 'this March']],
    ['2026-06-01..2026-07-01', ['June', 'this month']],
    ['2025-06-01..2025-07-01', ['last June']],
    ['2025-09-01..2025-10-01', ['Sept.', 'sep', 'Sept. 2025']],
    ['@2026-06-17T12:00', ['now', 'NOW']],
    ['2026-06-17..2026-06-18', ['today', 'Wednesday']],
    ['2026-06-16..2026-06-17', ['Yesterday', 'last Tuesday', 'a day ago']],
    ['@2026-06-16T15:00', ['yesterday at 3pm']],
    ['2026-06-18..2026-06-19', ['tomorrow', 'in 1 day']],
    ['2026-06-08..2026-06-15', ['last   week']],
    ['2026-06-15..2026-06-22', ['this week']],
    ['2026-07-01..2026-10-01', ['next quarter']],
    ['2026-06-12..2026-06-13', ['last Friday', 'Friday', 'Friday last week']],
    ['2026-06-10..2026-06-11', ['last Wednesday', 'one week ago']],
    ['2026-06-22..2026-06-23', ['next Monday']],
    ['2026-06-13..2026-06-15', ['last weekend']],
    ['2026-06-14..2026-06-15', ['3 days ago', 'three days ago']],
    ['@2026-06-17T10:00', ['2 hours ago', '120 mins ago']],
    ['2026-05-18T12:00..2026-06-17T12:00:00.001', ['last 30 days', 'the past 30 days']],
    ['9999-01-01..+010000-01-01', ['9999']],
  ])('reads %s from %j', (period, spellings) => {
    for (const text of spellings) expect(read(text), text).toBe(period);
  });

  test.each([
    ['2025-03-30', 'Europe/Berlin', '2025-03-29T23:00..2025-03-30T22:00'],
    ['2025-10-26', 'Europe/Berlin', '2025-10-25T22:00..2025-10-26T23:00'],
    ['2025-03-30 02:30', 'Europe/Berlin', '@2025-03-30T01:30'],
    ['2025-10-26 02:30', 'Europe/Berlin', '@2025-10-26T00:30'],
    ['2025-03-09 02:30', 'Europe/Berlin', '@2025-03-09T01:30'],
    ['2025-03-14T09:30:00Z', 'Europe/Berlin', '@2025-03-14T09:30'],
    ['2025-09-07', 'America/Santiago', '2025-09-07T04:00..2025-09-08T03:00'],
    ['2025-03', 'Asia/Kathmandu', '2025-02-28T18:15..2025-03-31T18:15'],
    ['today', 'Pacific/Kiritimati', '2026-06-17T10:00..2026-06-18T10:00'],
  ])('reads %s in %s, whatever the zone of the process', (text, zone, period) => {
    for (const processZone of ['UTC', 'America/New_York', 'Asia/Tokyo']) {
      vi.stubEnv('TZ', processZone);
      expect(read(text, zone)).toBe(period);
    }
  });

  test.each([
    ['03/04/2025', /ambiguous.*2025-04-03.*2025-03-04/],
    ['03/04/25', /ambiguous/],
    ['2025-02-30', /28 days.*2025-02-28/],
    ['2025-02-29T10:00:00Z', /28 days/],
    ['31 April 2025', /30 days/],
    ['2025-13', /no month 13/],
    ['2025-13-01T10:00:00Z', /no month 13/],
    ['13/13/2025', /no month 13/],
    ['2025-03-00T10:00:00Z', /31 days/],
    ['2025-03-14T25:00:00Z', /time of day/],
    ['25:00', /time of day/],
    ['2025-03-14T10:00:00+25:00', /offset/],
    ['Q5 2025', /Q1 to Q4/],
    ['2025-W53', /no week 53/],
    ['last sprint', /such as/],
    ['March 2025 or so', /such as/],
    ['', /such as/],
    ...['0026', '0026-03-14', '0026-03-14T09:30:00Z', '14 March 0202', '1026-03', '2926-03-14'].map((text) => [
      text,
      /1900 and 2200/,
    ]),
  ])('refuses %j', (text, reason) => {
    expect(() => read(text)).toThrow(reason);
    expect(() => read(text)).toThrow(`"${text}"`);
  });

  test('gives a period or a refusal for any text', () => {
    const property = fc.property(timeTalk, calendars, (text, someCalendar) => {
      try {
        const period = parsePeriod(text, someCalendar);
        return Number.isInteger(period.from) && period.from < period.to;
      } catch (error) {
        return error.code === 'invalid';
      }
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

test('checkZone refuses what is not a zone, and says what is', () => {
  for (const zone of ['UTC', 'Europe/Berlin']) expect(() => checkZone(zone)).not.toThrow();
  for (const zone of ['Bogus/Zone', '']) expect(() => checkZone(zone)).toThrow(/Europe\/Berlin/);
});
