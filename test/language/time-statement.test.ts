import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findMentionedPeriods, findValidity } from '../../src/language/time/statement.ts';
import { calendar, calendars, showPeriod, timeTalk } from './time-support.ts';

describe('findValidity', () => {
  test.each([
    ['We moved the job queue to RabbitMQ yesterday.', '2026-06-16..', 'We moved the job queue to RabbitMQ.'],
    ['We have been using Postgres 16 since 15 February.', '2026-02-15..', 'We have been using Postgres 16.'],
    ['Since September, we use pnpm.', '2025-09-01..', 'we use pnpm.'],
    ['Deploys are frozen until Friday.', '..2026-06-20', 'Deploys are frozen.'],
    ['Do not deploy until Wednesday.', '..2026-06-18', 'Do not deploy.'],
    ['Deploys are frozen until 5pm.', '..2026-06-17T17:00', 'Deploys are frozen.'],
    ['We use Redis until March.', '..2027-03-01', 'We use Redis.'],
    ['We use Redis through August.', '..2026-09-01', 'We use Redis.'],
    ['We use Redis until the end of the month.', '..2026-07-01', 'We use Redis.'],
    ['We used Redis until March.', '2026-02-28..2026-03-01', 'We used Redis.'],
    ['We use Valkey starting next Monday.', '2026-06-22..', 'We use Valkey.'],
    ['We use Valkey starting in two weeks.', '2026-07-01..', 'We use Valkey.'],
    ['We use Valkey from 1 July.', '2026-07-01..', 'We use Valkey.'],
    ['From 1 July, reviews need two approvals.', '2026-07-01..', 'reviews need two approvals.'],
    ['We use Valkey starting 1 January.', '2027-01-01..', 'We use Valkey.'],
    ['We use Valkey effective 1 June.', '2026-06-01..', 'We use Valkey.'],
    ['Deploys are frozen between 20 December and 5 January.', '2026-12-20..2027-01-06', 'Deploys are frozen.'],
    ['We switched last week after Redis crashed.', '2026-06-08..', 'We switched after Redis crashed.'],
    ['After 1 July, use Valkey.', '2026-07-02..', 'use Valkey.'],
    ['As of 2026-03-01 the limit is 50.', '2026-03-01..', 'the limit is 50.'],
    ['We switched to Vitest two weeks ago.', '2026-06-03..', 'We switched to Vitest.'],
    ['We switched from Jest to Vitest in March.', '2026-03-01..', 'We switched from Jest to Vitest.'],
    ['We switched to Vitest on 1 July.', '2025-07-01..', 'We switched to Vitest.'],
    ['We will switch to Vitest on 1 March.', '2027-03-01..', 'We will switch to Vitest.'],
    ["We're moving to Vitest on Monday.", '2026-06-22..', "We're moving to Vitest."],
    ['We decided on Monday to use pnpm.', '2026-06-15..', 'We decided to use pnpm.'],
    ['We decided to switch to pnpm on 1 July.', '2026-07-01..', 'We decided to switch to pnpm.'],
    ['Deploys are frozen for the next two weeks.', '..2026-07-01T12:00', 'Deploys are frozen.'],
    ['Use the mirror for the rest of the week.', '..2026-06-22', 'Use the mirror.'],
    ['Deploys are frozen next week.', '2026-06-22..2026-06-29', 'Deploys are frozen.'],
    ['Deploys are frozen from June 16 to June 20.', '2026-06-16..2026-06-21', 'Deploys are frozen.'],
    ['Deploys are frozen 22-26 June.', '2026-06-22..2026-06-27', 'Deploys are frozen.'],
    ['Deploys will be frozen from 20 December to 5 January.', '2026-12-20..2027-01-06', 'Deploys will be frozen.'],
    ['Starting tomorrow, use the mirror until Friday.', '2026-06-18..2026-06-20', 'use the mirror.'],
    ['From now on, use pnpm.', '2026-06-17T12:00..', 'use pnpm.'],
    ['As of today we use pnpm.', '2026-06-17T12:00..', 'we use pnpm.'],
    ['We switched to pnpm today.', '2026-06-17T12:00..', 'We switched to pnpm.'],
    ['We switched to pnpm this week.', '2026-06-17T12:00..', 'We switched to pnpm.'],
  ])('%s', (sentence, period, rest) => {
    const found = findValidity(sentence, calendar);
    expect([showPeriod({ from: found.validFrom, to: found.validTo }), found.rest]).toEqual([period, rest]);
  });

  test.each([
    'The certificate expires on 1 July',
    'We deploy on Fridays',
    'never deploy on Friday',
    'Deploys are frozen on Friday',
    'The release is on 3 May',
    'We decided to release on 3 May',
    'We moved the release to 3 May',
    'We moved the release from 3 May to 10 May',
    'The release is postponed until 3 July',
    'The offsite is from 3 to 5 July',
    'Support works from Monday to Friday',
    'Never merge after 5pm',
    'Use the dump from 1 March',
    'Logs are kept for 30 days',
    'The dashboard shows errors for the last 7 days',
    'We switched to Valkey because Redis crashed yesterday',
    "We reverted yesterday's change",
    'We did not switch until March',
    'We now use pnpm',
    'We changed the API version to 2025-03-14',
    'We pinned the API version 2025-03-14',
    'Run `git log --since yesterday` first',
    'We use Redis since 2025-02-30',
  ])('finds no validity in %j', (sentence) => {
    expect(findValidity(sentence, calendar)).toEqual({ rest: sentence });
  });

  test('counts days in the zone', () => {
    const { validFrom } = findValidity('We moved to Valkey yesterday', { ...calendar, zone: 'Asia/Tokyo' });
    expect(validFrom).toBe(Date.parse('2026-06-16T00:00:00+09:00'));
  });

  test('never throws, and never ends a fact before it starts', () => {
    const property = fc.property(timeTalk, calendars, (sentence, someCalendar) => {
      const { validFrom = someCalendar.now, validTo = Infinity } = findValidity(sentence, someCalendar);
      return Number.isInteger(validFrom) && validFrom < validTo;
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

describe('findMentionedPeriods', () => {
  test.each([
    ['It broke yesterday, and last week too.', ['2026-06-16..2026-06-17', '2026-06-08..2026-06-15']],
    ['I saw it last Friday and on 15 February.', ['2026-06-12..2026-06-13', '2026-02-15..2026-02-16']],
    ['It began in March 2024, or two months ago.', ['2024-03-01..2024-04-01', '2026-04-01..2026-05-01']],
    ['Slow since September.', ['2025-09-01..2025-10-01']],
    ['It was fine. We will ship on Monday.', ['2026-06-22..2026-06-23']],
    ['The build crashed on Thursday.', ['2026-06-11..2026-06-12']],
    ['Yesterday, yes, yesterday.', ['2026-06-16..2026-06-17']],
    ['Now it may fail on 2025-02-30 or in `2025-03-14`.', []],
  ])('%s', (text, periods) => {
    expect(findMentionedPeriods(text, calendar).map(showPeriod)).toEqual(periods);
  });

  test('stops at eight', () => {
    const text = Array.from({ length: 20 }, (_, day) => `${day + 1} March 2025`).join('; ');
    expect(findMentionedPeriods(text, calendar)).toHaveLength(8);
  });

  test('never throws, and gives only bounded periods', () => {
    const property = fc.property(timeTalk, calendars, (text, someCalendar) =>
      findMentionedPeriods(text, someCalendar).every(({ from, to }) => from < to && to - from < 1e15),
    );
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
