import { DAWN, DAY, FOREVER, type Interval, intersect } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import type { Extent } from './extents.ts';
import { type Fields, pickOccurrence } from './form.ts';
import { parsePeriod } from './period.ts';
import { addUnits, currentPeriod, type DateUnit, periodAround, periodFrom, shiftNow } from './units.ts';
import { COUNT, countOf, MONTH_NAME, pattern } from './vocabulary.ts';
import { toWall, wallDate } from './wall-clock.ts';

// Loose ways to name a period, which only a question may use. A window can be generous, as the reply states it;
// the start of a fact cannot.

interface LooseForm {
  readonly pattern: RegExp;
  resolve(fields: Fields, calendar: Calendar): Interval;
}

const ORDINALS = ['first', 'second', 'third', 'fourth'];
/** The first month of each season, in the northern hemisphere. */
const SEASONS: Record<string, number> = { spring: 3, summer: 6, autumn: 9, fall: 9, winter: 12 };
const SEASON = `(?<season>${Object.keys(SEASONS).join('|')})`;
const UNIT = '(?<unit>day|week|month|quarter|year)';
const YEAR = String.raw`(?:(?:19|20)\d\d|['’]\d\d|(?:last|this) year)`;
const OF_YEAR = `(?:,? (?:of )?${YEAR})?`;
const PERIOD = `(?:(?:${MONTH_NAME}|q[1-4]|h[12])${OF_YEAR}|${YEAR}|(?:last|this) (?:month|quarter))`;
const DAY_OF_MONTH = String.raw`\d\d?(?:st|nd|rd|th)?`;
const DATE = String.raw`\d{4}-\d\d-\d\d|(?:(?:the )?${DAY_OF_MONTH} (?:of )?${MONTH_NAME}|${MONTH_NAME} ${DAY_OF_MONTH})${OF_YEAR}`;
const AFTER_IN = String.raw`(?<=\b(?:in|during|over) )`;

const FORMS: readonly LooseForm[] = [
  loose(
    `(?:the )?(?<place>${ORDINALS.join('|')}|last|final|latter) (?:(?<count>${COUNT}) )?` +
      `(?<unit>day|week|month|quarter|half)s? (?:of|in) (?<period>${PERIOD})`,
    partOf,
  ),
  loose(`(?:the )?week (?<edge>of|starting|beginning|commencing|ending) (?:on )?(?<day>${DATE})`, weekAround),
  loose(String.raw`week (?<week>\d\d?),? (?:of )?(?<year>\d{4})`, ({ week, year }, calendar) =>
    parsePeriod(`${year}-W${week}`, calendar),
  ),
  loose(String.raw`(?<side>pre|post)(?:-| )(?<period>(?:${MONTH_NAME} )?20\d\d)`, ({ side, period }, calendar) => {
    const { from, to } = periodNamed(period, calendar);
    return side === 'pre' ? { from: DAWN, to: from } : { from: to, to: FOREVER };
  }),
  loose(`(?<first>${MONTH_NAME})[-/](?<last>${MONTH_NAME}${OF_YEAR})`, ({ first, last }, calendar) => {
    const { to } = periodNamed(last, calendar);
    return { from: periodNamed(first, { ...calendar, now: to - 1 }).from, to };
  }),
  loose(
    String.raw`(?<period>(?:(?:${MONTH_NAME}|q[1-4]|h[12]) |(?<=\b(?:in|during|since|before|after) ))['’]\d\d)(?!['’])`,
    ({ period }, calendar) => periodNamed(period, calendar),
  ),
  loose(String.raw`(?:the )?winter (?:of )?(?<year>20\d\d)[-/](?:20)?\d\d`, ({ year }, { zone }) =>
    seasonOf('winter', Number(year), zone),
  ),
  loose(`(?:the )?${SEASON} (?:of )?(?<year>${YEAR})`, ({ season = '', year }, calendar) => {
    const number = toWall(periodNamed(year, calendar).from, calendar.zone).getFullYear();
    // The winter of a year is the one that has its January.
    return seasonOf(season, number - Number(season === 'winter'), calendar.zone);
  }),
  // "In Spring" and "the fall back" are not seasons.
  loose(`(?:(?<step>last|this)|${AFTER_IN}the) ${SEASON}(?! (?:back|boot|framework|app))`, latestSeason),
  loose(String.raw`${AFTER_IN}(?<period>(?<year>20\d\d)[-/](?<last>20\d\d|1[3-9]|[2-9]\d))`, (fields, calendar) => {
    const { period, year = '', last = '' } = fields;
    // "2025-13" is a slip, and is refused as one.
    if (last.length === 2 && Number(`20${last}`) !== Number(year) + 1) return periodNamed(period, calendar);
    return spanning(year, last.padStart(4, '20'), calendar);
  }),
  loose(String.raw`(?<month>\d{4}-\d\d)-(?<day>\d\d)/(?<last>\d\d)`, ({ month, day, last }, calendar) =>
    spanning(`${month}-${day}`, `${month}-${last}`, calendar),
  ),
  loose(`(?:about |around )?(?:this|the same) time (?:last|(?<count>${COUNT})) ${UNIT}(?:s? ago)?`, anniversary),
  loose(`(?<count>${COUNT}) ${UNIT}s? ago today`, anniversary),
  loose(
    `(?:between )?(?<count>${COUNT})(?: (?:to|or|and) | ?[-–] ?)(?<most>${COUNT}) ${UNIT}s ago`,
    ({ count, most, unit }, calendar) => {
      const ends = [count, most].map((amount) => currentPeriod(unit as DateUnit, calendar, -countOf(amount)));
      return { from: Math.min(...ends.map(({ from }) => from)), to: Math.max(...ends.map(({ to }) => to)) };
    },
  ),
  lastStretch('fortnight', 2, 'week'),
  lastStretch('half(?:-| )(?:a )?year', 6, 'month'),
  lastStretch('year and a half', 18, 'month'),
  loose('year(?:-| )to(?:-| )date', (_, calendar) => currentPeriod('year', calendar)),
  loose(`the ${UNIT} before last(?! (?:week|month|quarter|year|night|${MONTH_NAME}))`, ({ unit }, calendar) =>
    currentPeriod(unit as DateUnit, calendar, -2),
  ),
];
const NAMES_MONTH = pattern(String.raw`\b${MONTH_NAME}\b`);
const NAMES_YEAR = pattern(YEAR);

export interface LoosePeriod extends Extent {
  /** It lies in a month of no given year. */
  readonly isYearless: boolean;
  /** Throws for an impossible date. */
  read(): Interval;
}

export function findLoosePeriods(prose: string, calendar: Calendar): LoosePeriod[] {
  const found: LoosePeriod[] = [];
  for (const form of FORMS) {
    if (prose.search(form.pattern) < 0) continue;
    for (const { 0: text, index: start, groups = {} } of prose.matchAll(form.pattern)) {
      const end = start + text.length;
      if (found.some((other) => other.start < end && start < other.end)) continue;
      const fields = Object.fromEntries(Object.entries(groups).map(([name, value]) => [name, value?.toLowerCase()]));
      const isYearless = NAMES_MONTH.test(text) && !NAMES_YEAR.test(text);
      found.push({ start, end, isYearless, read: () => form.resolve(fields, calendar) });
    }
  }
  return found;
}

function loose(source: string, resolve: LooseForm['resolve']): LooseForm {
  return { pattern: pattern(String.raw`(?<![\w./-])${source}(?![\w/-]|\.\w)`, 'g'), resolve };
}

function lastStretch(name: string, count: number, unit: DateUnit): LooseForm {
  return loose(`(?:the )?(?:last|past) ${name}`, (_, calendar) => ({
    from: shiftNow(-count, unit, calendar),
    to: calendar.now + 1,
  }));
}

function periodNamed(text: string | undefined, calendar: Calendar): Interval {
  return parsePeriod((text ?? '').replace(/['’]/, '20'), calendar);
}

/** "The second week of May", "the last two months of 2025". */
function partOf({ place = '', count, unit: name, period: text }: Fields, calendar: Calendar): Interval {
  const { zone } = calendar;
  const period = periodNamed(text, calendar);
  const index = ORDINALS.indexOf(place);
  if (name === 'half') {
    const isYear = period.to - period.from > 360 * DAY;
    const middle = periodAround((period.from + period.to) / 2, isYear ? 'month' : 'day', zone).from;
    return index === 0 ? { from: period.from, to: middle } : { from: middle, to: period.to };
  }
  const [unit, size] = [name as DateUnit, countOf(count)];
  const [edge, steps] = index < 0 ? [period.to, -size] : [period.from, index * size];
  const part = periodFrom(addUnits(toWall(edge, zone), steps, unit), unit, zone, size);
  // Some count sevens from the 1st and some count calendar weeks, so it covers both.
  const whole = { from: periodAround(part.from, unit, zone).from, to: periodAround(part.to - 1, unit, zone).to };
  const inside = intersect(whole, period);
  return inside.from < inside.to ? inside : period;
}

function weekAround({ edge, day }: Fields, calendar: Calendar): Interval {
  const { zone } = calendar;
  const { from } = periodNamed(day, calendar);
  if (edge === 'of') return periodAround(from, 'week', zone);
  return periodFrom(addUnits(toWall(from, zone), edge === 'ending' ? -6 : 0, 'day'), 'week', zone);
}

/** "This time last year" is about that week, and "this time last week" that day. */
function anniversary({ count, unit }: Fields, calendar: Calendar): Interval {
  const at = shiftNow(-countOf(count), unit as DateUnit, calendar);
  return periodAround(at, unit === 'week' || unit === 'day' ? 'day' : 'week', calendar.zone);
}

/** "Last summer" is over, and "the summer" has at least begun. "This summer" is the nearest. */
function latestSeason({ step, season = '' }: Fields, { now, zone }: Calendar): Interval {
  const today = toWall(now, zone);
  const year = today.getFullYear() - Number(season === 'winter' && today.getMonth() < 11);
  const inCycle = (cycle: number): Interval => seasonOf(season, year + cycle, zone);
  if (step === 'last') return [0, -1, -2].map(inCycle).find(({ to }) => to <= now) as Interval;
  return pickOccurrence(inCycle, now, step ? 'nearest' : 'past');
}

function seasonOf(season: string, year: number, zone: string): Interval {
  return periodFrom(wallDate(year, SEASONS[season]), 'month', zone, 3);
}

function spanning(first: string, last: string, calendar: Calendar): Interval {
  const [a, b] = [parsePeriod(first, calendar), parsePeriod(last, calendar)];
  return { from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) };
}
