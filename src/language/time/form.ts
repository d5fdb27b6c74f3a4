import { HithertoError } from '../../shared/errors.ts';
import type { Interval } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { pattern } from './vocabulary.ts';

/** Which occurrence "March" or "Friday" means. One that is under way always counts. */
export type Lean = 'past' | 'future' | 'nearest';

/** The named groups of a form's pattern, in lower case. */
export type Fields = Readonly<Record<string, string | undefined>>;

export type Kind =
  | 'day' // 2025-03-14, 14 March, yesterday; with a time of day, an instant
  | 'weekday' // a bare Friday
  | 'clock' // a bare 5pm
  | 'period' // March, Q2 2025, last week
  | 'year'
  | 'distance' // 3 days ago
  | 'delay' // in 3 days
  | 'stretch' // the last 30 days
  | 'now';

/** One way to write a time. */
export interface Form {
  readonly kind: Kind;
  readonly pattern: RegExp;
  readonly resolve: (fields: Fields, calendar: Calendar, lean: Lean) => Interval;
}

export function form(kind: Kind, source: string, resolve: Form['resolve']): Form {
  // The look-ahead keeps out the start of a longer name, such as 2025-03-14.md or march_madness.
  return { kind, pattern: pattern(`(?:${source})(?![\\w%(=\\u00c0-\\u024f]|[-./:@\\\\]\\w)`, 'y'), resolve };
}

/** Refuses the time being read. The message lacks its subject, which `resolveReading` supplies. */
export function refuse(problem: string): never {
  throw new HithertoError('invalid', problem);
}

export function impossible(reason: string, example: string): never {
  return refuse(`is not a real time: ${reason}. Write one such as "${example}".`);
}

/** Picks among the occurrences of something that recurs; `occurrence(0)` is the one in the current cycle. */
export function pickOccurrence(occurrence: (cycle: number) => Interval, now: number, lean: Lean): Interval {
  const current = occurrence(0);
  const past = current.from <= now ? current : occurrence(-1);
  if (lean === 'past') return past;
  const future = current.to > now ? current : occurrence(1);
  return lean === 'future' || future.from - now <= now - past.to ? future : past;
}
