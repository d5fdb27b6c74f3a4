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
    ['We used Redis until March.', '2026-02-01..2026-03-01', 'We used Redis.'],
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
    expect({ ...findValidity(sentence, calendar), assumed: undefined }).toEqual({ rest: sentence });
  });

  const periodOf = (sentence: string) => {
    const { validFrom, validTo } = findValidity(sentence, calendar);
    return showPeriod({ from: validFrom, to: validTo });
  };

  test.each([
    'The archive holds invoices from 2015 to 2019.',
    'We keep invoices from 2015 to 2019 in the archive bucket.',
    'The report covers orders from January to March.',
    'The fiscal year runs from April to March.',
    'The fiscal year runs from 1 April to 31 March.',
    'The school term is from September to June.',
    'Orders can be edited until 5pm.',
    'Orders can be edited until midnight.',
    'Support answers until 6pm.',
    'The shop is open until 18:00.',
    'Staging is read-only until Friday, every week.',
    'Staging is down until 6am on Sundays.',
    'Test user ids run from 2001 to 2020.',
    'We use ports between 2000 and 2020.',
    'Use ports between 2000 and 2040.',
    'Workers use ids up to 2030.',
    'Customer numbers from 1990 to 2030 are reserved.',
    'Invoices from 2015 to 2019 are in cold storage.',
    'Orders placed between 2019 and 2021 have no tax field.',
    'Data until 2022 lives in the old warehouse.',
    'Records created between March and May need a backfill.',
    'We imported invoices from 2015 to 2019.',
    'We migrated the orders from 2018 to 2020 into the warehouse.',
    'We use Postgres; we used MySQL until 2023.',
    'We use Postgres (MySQL until 2023).',
    'We use Postgres, but until 2023 we used MySQL.',
    'We used MySQL until 2023, and now we use Postgres.',
    'We used MySQL until 2023 but use Postgres now.',
    'Until 2023 we used MySQL; today it is Postgres.',
    'The rate limit was 100 until May and is 200 now.',
    'The limit is 100 until July and 200 after that.',
    'We use Postgres, which was unsupported until 2021.',
    'Timesheets can be changed until the 25th.',
    'Timesheets are open until the 25th of each month.',
    'Expenses can be filed until the end of the month.',
    'Retry on the 3rd attempt.',
    'Accounts are locked for 15 minutes after five failures.',
    'Abusive IPs are blocked for 10 minutes.',
    'Logs are kept for 30 days.',
    'Tokens are valid for two weeks.',
    'Do not cache responses for 5 minutes or longer.',
    'Peak season lasts from November to January.',
    'Summer hours apply from June to August every year.',
    'The sprint goes until Friday each week.',
    'The script used to seed the database is seed.sh.',
    'The helper used to have retries but now fails fast.',
    'A token is used to sign requests.',
    'The outage in March was caused by DNS.',
    'We used a mutex to fix the race.',
    'The founder was Ana.',
    'Previously merged commits must not be amended.',
    'Files previously stored in S3 are in GCS.',
    'Initially the flag is off.',
    'Deploys are frozen until 03/04/2027.',
  ])('lets %j stand, since its date is not its own', (sentence) => expect(periodOf(sentence)).toBe('..'));

  test.each([
    ['The bug was introduced in 2023.', '2023-01-01..'],
    ['The project was started in 2019.', '2019-01-01..'],
    ['Python 2 was deprecated in 2020.', '2020-01-01..'],
    ['In 2023 the cache was Redis.', '2023-01-01..2024-01-01'],
    ['Last year the gateway timeout was 10 s.', '2025-01-01..2026-01-01'],
    ['We used Heroku in the first half of 2025.', '2025-01-01..2025-07-01'],
    ['We ran on Heroku until the end of 2023.', '2023-01-01..2024-01-01'],
    ['We used Heroku until March.', '2026-02-01..2026-03-01'],
    ['We used Heroku from 2019 to 2022.', '2019-01-01..2023-01-01'],
    ['Priya owned billing until last month.', '2026-04-01..2026-05-01'],
    ['Until 2023, we used MySQL.', '2022-01-01..2023-01-01'],
    ['The cache was Redis between 2020 and 2022.', '2020-01-01..2023-01-01'],
    ['Back in 2021 we deployed by hand.', '2021-01-01..2022-01-01'],
    ['Deploys are frozen until noon tomorrow.', '..2026-06-18T12:00'],
    ['Never merge to main until noon tomorrow.', '..2026-06-18T12:00'],
    ['Deploys are frozen until 5pm on Friday.', '..2026-06-19T17:00'],
    ['Deploys are frozen until 9am Monday.', '..2026-06-22T09:00'],
    ['Deploys are frozen until 17:00 CET tomorrow.', '..2026-06-18T16:00'],
    ['Deploys are frozen until tomorrow at noon.', '..2026-06-18T12:00'],
    ['Deploys are frozen until tomorrow morning.', '..2026-06-19'],
    ['Deploys are frozen until end of day tomorrow.', '..2026-06-19'],
    ['Deploys are frozen till EOD tomorrow.', '..2026-06-19'],
    ['Deploys are frozen until EOD.', '..2026-06-17T23:59:59.999'],
    ['Deploys are frozen until the end of the day.', '..2026-06-18'],
    ['Deploys are frozen until COB Friday.', '..2026-06-20'],
    ['Deploys are frozen until midnight.', '..2026-06-17T23:59:59.999'],
    ['Deploys are frozen until midnight tonight.', '..2026-06-18'],
    ['Deploys are frozen until EOW.', '..2026-06-22'],
    ['Deploys are frozen until mid-July.', '..2026-07-21'],
    ['Deploys are frozen until the middle of July.', '..2026-07-21'],
    ['Deploys are frozen until late June.', '..2026-07-01'],
    ['Deploys are frozen until early August.', '..2026-08-11'],
    ['Deploys are frozen until the 25th.', '..2026-06-26'],
    ['Deploys are frozen until the 31st.', '..2026-08-01'],
    ['Deploys are frozen until Friday the 26th.', '..2026-06-27'],
    ['Deploys are frozen for two weeks.', '..2026-07-01T12:00'],
    ['Deploys are frozen for a week.', '..2026-06-24T12:00'],
    ['Deploys are frozen for 48 hours.', '..2026-06-19T12:00'],
    ['Deploys are frozen for a fortnight.', '..2026-07-01T12:00'],
    ['Deploys are frozen for two weeks starting Monday.', '2026-06-22..2026-07-06'],
    ['From Monday, deploys are frozen for two weeks.', '2026-06-22..2026-07-06'],
    ['We are freezing deploys for two weeks.', '..2026-07-01T12:00'],
    ['Merges are paused for 3 days.', '..2026-06-20T12:00'],
    ['No deploys for 3 days.', '..2026-06-20T12:00'],
    ['Use the mirror for another week.', '..2026-06-24T12:00'],
    ['Ana is on call for the next 3 days.', '..2026-06-20T12:00'],
    ['Ana is on leave for two months.', '..2026-08-17T12:00'],
    ['Deploys are frozen until Friday; use the hotfix branch.', '..2026-06-20'],
    ['Do not deploy until 5pm.', '..2026-06-17T17:00'],
    ['We use the mirror from 1 July to 5 July.', '2026-07-01..2026-07-06'],
    ['We have used pnpm since the 3rd.', '2026-06-03..'],
    ['We have been on pnpm for three months.', '2026-03-17T12:00..'],
    ['We have run on Fly for the past two years.', '2024-06-17T12:00..'],
    ["We've used pnpm for two years now.", '2024-06-17T12:00..'],
    ['We switched to pnpm a year and a half ago.', '2024-12-17..'],
    ['We switched to pnpm half a year ago.', '2025-12-17..'],
    ['We switched to pnpm two and a half years ago.', '2023-12-17..'],
    ['We switched to pnpm at the end of March.', '2026-03-26..'],
    ['We switched to pnpm in late May.', '2026-05-21..'],
    ['We switched to pnpm in mid-2024.', '2024-05-02..'],
    ['We switched to pnpm on the 3rd.', '2026-06-03..'],
    ['We have used pnpm since late 2024.', '2024-09-01..'],
    ['We switched to pnpm at the start of the year.', '2026-01-01..'],
    ['We switched to pnpm end of last year.', '2025-11-01..'],
  ])('dates %j %s', (sentence, period) => expect(periodOf(sentence)).toBe(period));

  test.each([
    'The database used to be MySQL.',
    'We used to deploy on Heroku.',
    'We once used MySQL.',
    'Previously, the timeout was 10 s.',
    'The API originally ran on Heroku.',
    'Billing used to run on EC2.',
    'Ana used to own billing.',
  ])('files %j as history, and says so', (sentence) => {
    expect(findValidity(sentence, calendar)).toMatchObject({
      validTo: calendar.now,
      rest: sentence,
      assumed: [expect.stringMatching(/history/)],
    });
  });

  test.each([
    ['Deploys are frozen until 03/04/2027.', /ambiguous.*2027-04-03.*2027-03-04/],
    ['We use Redis since 2025-02-30.', /not a real time/],
    ['Support answers until 6pm.', /"until 6pm" was read as part of the fact.*validTo/],
    ['Abusive IPs are blocked for 10 minutes.', /"for 10 minutes" was read as part of the fact/],
    ['We used Redis until March.', /gives no start/],
  ])('says what it assumed of %j', (sentence, note) => {
    expect(findValidity(sentence, calendar).assumed).toEqual([expect.stringMatching(note)]);
  });

  test.each([
    'Deploys are frozen for two weeks.',
    'Deploys are frozen until the 25th.',
    'In 2023 the cache was Redis.',
  ])('leaves %j whole for its claim key', (sentence) => expect(findValidity(sentence, calendar).rest).toBe(sentence));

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
