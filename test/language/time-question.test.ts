import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findQuestionTime } from '../../src/language/time/question.ts';
import { calendar, calendars, show, showPeriod, timeTalk } from './time-support.ts';

const find = (query) => findQuestionTime(query, calendar);

describe('findQuestionTime', () => {
  test.each([
    ['which api cache did we use in April 2025?', '2025-04-01..2025-05-01', 'which api cache did we use?'],
    ['api cache before March 2025', '..2025-03-01', 'api cache'],
    ['cache after Q1 2025', '2025-04-01..', 'cache'],
    ['what changed since September?', '2025-09-01..', 'what changed?'],
    ['what is new since Friday', '2026-06-12..', 'what is new'],
    ['cache until March', '..2026-04-01', 'cache'],
    ['are deploys frozen until Friday?', '..2026-06-20', 'are deploys frozen?'],
    ['cache between March and May 2025', '2025-03-01..2025-06-01', 'cache'],
    ['cache between November and February', '2025-11-01..2026-03-01', 'cache'],
    ['cache from Jan to March 2025', '2025-01-01..2025-04-01', 'cache'],
    ['cache from November 2024 to February', '2024-11-01..2025-03-01', 'cache'],
    ['cache between 2023 and 2024', '2023-01-01..2025-01-01', 'cache'],
    ['cache between May 2025 and March 2025', '2025-03-01..2025-06-01', 'cache'],
    ['cache between March and now', '2026-03-01..2026-06-17T12:00:00.001', 'cache'],
    ['cache between 3 and 5 March', '2026-03-03..2026-03-06', 'cache'],
    ['incidents June 1-3, 2025', '2025-06-01..2025-06-04', 'incidents'],
    ['cache after March and before June', '2026-04-01..2026-06-01', 'cache and'],
    ['cache from March onwards', '2026-03-01..', 'cache'],
    ['As of 2026-03-01, which cache?', '2026-03-01..2026-03-02', 'which cache?'],
    ['what broke yesterday?', '2026-06-16..2026-06-17', 'what broke?'],
    ["yesterday's outage", '2026-06-16..2026-06-17', 'outage'],
    ['what did we ship on Monday', '2026-06-15..2026-06-16', 'what did we ship'],
    ['last week deploys', '2026-06-08..2026-06-15', 'deploys'],
    ['outages in the last 7 days', '2026-06-10T12:00..2026-06-17T12:00:00.001', 'outages'],
    ['cache two months ago', '2026-04-01..2026-05-01', 'cache'],
    ['cache in the last week of August 2023', '2023-08-21..2023-09-01', 'cache'],
    ['outages in last weekend before 10 April 2023', '..2023-04-10', 'outages in last weekend'],
    ['cache no later than March 2025', '..2025-04-01', 'cache'],
    ['cache not before March 2025', '2025-03-01..', 'cache'],
    ['cache on or after 3 March 2025', '2025-03-03..', 'cache'],
    ['cache in spring 2025', '2025-03-01..2025-06-01', 'cache'],
    ["cache in Mar '24", '2024-03-01..2024-04-01', 'cache'],
    ['cache in 2024-2025', '2024-01-01..2026-01-01', 'cache'],
    ['cache on 2025-03-25/26', '2025-03-25..2025-03-27', 'cache'],
    ['cache in the 3 months after January 2025', '2025-02-01..2025-05-01', 'cache'],
    ['cache before the third week of February 2025', '..2025-02-10', 'cache'],
    ['cache in March 2025 or later', '2025-03-01..', 'cache'],
    ['cache in March 2025 or earlier', '..2025-04-01', 'cache'],
    ['cache no sooner than March 2025', '2025-03-01..', 'cache'],
    ['cache not until March 2025', '2025-03-01..', 'cache'],
    ['cache ahead of March 2025', '..2025-03-01', 'cache'],
    ['cache pre-2025', '..2025-01-01', 'cache'],
    ['cache in the last quarter of 2025', '2025-10-01..2026-01-01', 'cache'],
    ['cache in the last two weeks of March 2025', '2025-03-17..2025-04-01', 'cache'],
    ['cache on the last day of March 2025', '2025-03-31..2025-04-01', 'cache'],
    ['cache in the second half of March 2025', '2025-03-16..2025-04-01', 'cache'],
    ["cache in Q1 '25", '2025-01-01..2025-04-01', 'cache'],
    ['cache in 2024/25', '2024-01-01..2026-01-01', 'cache'],
    ['cache in March/April 2025', '2025-03-01..2025-05-01', 'cache'],
    ['cache in the week of March 12, 2025', '2025-03-10..2025-03-17', 'cache'],
    ['cache in week 12 of 2025', '2025-03-17..2025-03-24', 'cache'],
    ['cache in the summer of last year', '2025-06-01..2025-09-01', 'cache'],
    ['cache this spring', '2026-03-01..2026-06-01', 'cache'],
    ['cache in winter 2024/25', '2024-12-01..2025-03-01', 'cache'],
    ['cache 2-3 months ago', '2026-03-01..2026-05-01', 'cache'],
    ['cache this time two years ago', '2024-06-17..2024-06-24', 'cache'],
    ['cache in early 2025', '2025-01-01..2025-05-02', 'cache'],
    ['cache before the end of March', '..2026-04-01', 'cache'],
    ['in 2024 which cache', '2024-01-01..2025-01-01', 'which cache'],
    ['what did we use in may?', '2026-05-01..2026-06-01', 'what did we use?'],
    ['what will we use in July?', '2026-07-01..2026-08-01', 'what will we use?'],
    ['who was on call on 8 May, 2023?', '2023-05-08..2023-05-09', 'who was on call?'],
    ['do you know what we used in March?', '2026-03-01..2026-04-01', 'do you know what we used?'],
    ['which switch did we use in March?', '2026-03-01..2026-04-01', 'which switch did we use?'],
    ['what had we decided as of March?', '2026-03-01..2026-04-01', 'what had we decided?'],
  ])('%s', (query, window, rest) => {
    const found = find(query);
    expect({ ...found, window: showPeriod(found.window) }).toEqual({ window, rest, phrase: expect.any(String) });
  });

  test.each([
    ['what did we decide about the cache between February and April 2025?', 'started', 'what did we about the cache?'],
    ['what was chosen last week', 'started', 'what was'],
    ['which tools did we drop in 2025?', 'ended', 'which tools did we?'],
    ['what did we stop using in March', 'ended', 'what did we using'],
  ])('%s asks what %s', (query, match, rest) => {
    expect(find(query)).toMatchObject({ match, rest });
  });

  test.each([
    ['what did we believe in March?', '2026-03-31', '2026-03-01..2026-04-01', 'what did we?'],
    ['what did the team know before March', '2026-02-28', '..2026-03-01', 'what did the team'],
    ['what did we know by March', '2026-03-31', '..2026-04-01', 'what did we'],
    ['api cache as known on 2025-03-15', '2025-03-15', '2025-03-15..2025-03-16', 'api cache'],
    ['what did we believe in March about January', '2026-03-31', '2026-01-01..2026-02-01', 'what did we'],
    ['what did we think about January in March', '2026-03-31', '2026-01-01..2026-02-01', 'what did we'],
    ['cache in January, as known on 1 June', '2026-06-01', '2026-01-01..2026-02-01', 'cache'],
  ])('%s asks what was known', (query, lastDay, window, rest) => {
    const found = find(query);
    expect([show(found.knownAt), showPeriod(found.window), found.rest]).toEqual([
      `${lastDay}T23:59:59.999`,
      window,
      rest,
    ]);
  });

  test('quotes the phrase as it was written', () => {
    expect(find('cache Between March and May 2025?').phrase).toBe('Between March and May 2025');
  });

  test.each([
    'may the api cache listen on port 2024?',
    'does it listen on 2024',
    'march the tests',
    'sat idle',
    'Sun JDK',
    'built on Sun JDK',
    'retry after 30s',
    'retry after 2000 ms',
    'cache for 24 hours',
    'tokens expire in 2 hours',
    '10.10.10.10',
    'v2.10',
    'in 2048 bytes',
    'ports from 2000 to 3000',
    'after 2000 requests',
    'Node 20',
    'Node 20 may break',
    'users logged in may see it',
    'ES2022',
    'in ES2022',
    'version 2024.1.2',
    '1/2 of the tests',
    'what is in 2025-03-14.md',
    'see notes/2025-03-14 and report-2025-03-14',
    'what does `since 2025-03-14` do',
    'model gpt-4o-2024-08-06',
    'tests run in H2 database',
    'what do we use now?',
    'can we deploy on Friday?',
    'do we deploy after 5pm',
    'what happens on the last day of the sprint',
    'how is Date.now() mocked',
    'what did we decide about caching',
  ])('finds no time in %j', (query) => {
    expect(find(query)).toBeUndefined();
  });

  test('refuses a bad date in a short question, and passes over one in a long prompt', () => {
    expect(() => find('cache on 03/04/2025?')).toThrow(/"03\/04\/2025" is ambiguous/);
    expect(() => find('cache before 2025-02-30')).toThrow(/2025-02-30/);
    expect(find('why does 2025-02-30 parse?')).toBeUndefined();
    expect(find(`${'some context. '.repeat(30)} It fails on 2025-02-30.`)).toBeUndefined();
  });

  test('takes verbs only from the sentence of the phrase', () => {
    expect(find('Stop guessing. Which cache did we use in March?').match).toBeUndefined();
  });

  test('gives a real window or a refusal for any text', () => {
    const property = fc.property(timeTalk, calendars, (query, someCalendar) => {
      try {
        const found = findQuestionTime(query, someCalendar);
        return !found || found.window.from < found.window.to;
      } catch (error) {
        return error.code === 'invalid';
      }
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
