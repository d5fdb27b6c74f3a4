import { type Interval, intersect } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import type { Extent } from './extents.ts';
import { type Fields, pickOccurrence } from './form.ts';
import { parsePeriod } from './period.ts';
import { addUnits, currentPeriod, type DateUnit, periodAround, periodFrom, shiftNow } from './units.ts';
import { MONTH_NAME, monthNumber, pattern } from './vocabulary.ts';
import { toWall, wallDate } from './wall-clock.ts';

// Loose ways to name a period, which only a question may use. A window can be generous, as the reply states it;
// the start of a fact cannot.

interface LooseForm {
  readonly pattern: RegExp;
  resolve(fields: Fields, calendar: Calendar): Interval;
}

const WEEKS = ['first', 'second', 'third', 'fourth'];
/** The first month of each season, in the northern hemisphere. */
const SEASONS: Record<string, number> = { spring: 3, summer: 6, autumn: 9, fall: 9, winter: 12 };
const SEASON = `(?<season>${Object.keys(SEASONS).join('|')})`;
const MONTH = `(?<month>${MONTH_NAME})`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d|['’]\d\d)`;
const UNIT = '(?<unit>week|month|quarter|year)';

const FORMS: readonly LooseForm[] = [
  loose(`(?:the )?(?<week>${WEEKS.join('|')}|last|final) week (?:of|in) ${MONTH}(?:,? ${YEAR})?`, weekOfMonth),
  loose(String.raw`${MONTH} (?<year>['’]\d\d)`, monthOf),
  loose(`(?:the )?${SEASON} (?:of )?${YEAR}`, ({ season = '', year = '' }, { zone }) =>
    // The winter of a year is the one that has its January.
    seasonOf(season, yearOf(year) - Number(season === 'winter'), zone),
  ),
  loose(`last ${SEASON}`, ({ season = '' }, { now, zone }) => {
    const seasons = [0, 1, 2].map((back) => seasonOf(season, toWall(now, zone).getFullYear() - back, zone));
    return seasons.find(({ to }) => to <= now) as Interval;
  }),
  loose(String.raw`(?<=\b(?:in|during|over) )(?<year>20\d\d)[-/](?<last>20\d\d)`, ({ year, last }, calendar) =>
    spanning(`${year}`, `${last}`, calendar),
  ),
  loose(String.raw`(?<month>\d{4}-\d\d)-(?<day>\d\d)/(?<last>\d\d)`, ({ month, day, last }, calendar) =>
    spanning(`${month}-${day}`, `${month}-${last}`, calendar),
  ),
  loose(`(?:about |around )?this time last ${UNIT}`, ({ unit }, calendar) =>
    periodAround(shiftNow(-1, unit as DateUnit, calendar), unit === 'week' ? 'day' : 'week', calendar.zone),
  ),
  loose(`the ${UNIT} before last(?! (?:week|month|quarter|year|night|${MONTH_NAME}))`, ({ unit }, calendar) =>
    currentPeriod(unit as DateUnit, calendar, -2),
  ),
];

export interface LoosePeriod extends Extent {
  /** Throws for an impossible date. */
  read(): Interval;
}

export function findLoosePeriods(prose: string, calendar: Calendar): LoosePeriod[] {
  const found: LoosePeriod[] = [];
  for (const form of FORMS) {
    for (const { 0: text, index: start, groups = {} } of prose.matchAll(form.pattern)) {
      const end = start + text.length;
      if (found.some((other) => other.start < end && start < other.end)) continue;
      const fields = Object.fromEntries(Object.entries(groups).map(([name, value]) => [name, value?.toLowerCase()]));
      found.push({ start, end, read: () => form.resolve(fields, calendar) });
    }
  }
  return found;
}

function loose(source: string, resolve: LooseForm['resolve']): LooseForm {
  return { pattern: pattern(String.raw`(?<![\w./-])${source}(?![\w/-]|\.\w)`, 'g'), resolve };
}

function yearOf(text: string): number {
  return text.length === 4 ? Number(text) : 2000 + Number(text.slice(1));
}

function monthOf({ month = '', year }: Fields, { now, zone }: Calendar): Interval {
  const inYear = (number: number): Interval => periodFrom(wallDate(number, monthNumber(month)), 'month', zone);
  if (year) return inYear(yearOf(year));
  return pickOccurrence((cycle) => inYear(toWall(now, zone).getFullYear() + cycle), now, 'past');
}

/** Some count sevens from the 1st and some count calendar weeks, so it covers both. */
function weekOfMonth(fields: Fields, calendar: Calendar): Interval {
  const { zone } = calendar;
  const month = monthOf(fields, calendar);
  const place = WEEKS.indexOf(fields.week ?? '');
  const start =
    place < 0 ? addUnits(toWall(month.to, zone), -1, 'week') : addUnits(toWall(month.from, zone), place, 'week');
  const days = periodFrom(start, 'week', zone);
  const weeks = { from: periodAround(days.from, 'week', zone).from, to: periodAround(days.to - 1, 'week', zone).to };
  return intersect(weeks, month);
}

function seasonOf(season: string, year: number, zone: string): Interval {
  return periodFrom(wallDate(year, SEASONS[season]), 'month', zone, 3);
}

function spanning(first: string, last: string, calendar: Calendar): Interval {
  const [a, b] = [parsePeriod(first, calendar), parsePeriod(last, calendar)];
  return { from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) };
}
