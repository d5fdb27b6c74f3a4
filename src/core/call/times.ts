import type { Calendar } from '../../language/time/calendar.ts';
import { parsePeriod } from '../../language/time/period.ts';
import { findQuestionTime, type QuestionTime } from '../../language/time/question.ts';
import { findLoosePeriods } from '../../language/time/question-forms.ts';
import { HithertoError } from '../../shared/errors.ts';
import { CLOCK_SKEW_MS } from '../../shared/limits.ts';
import { DAWN, FOREVER, type Interval, instant, isEmpty } from '../../timeline/intervals.ts';
import type { Match } from '../../timeline/view.ts';
import { quote, refuse } from './arguments.ts';

function naming<T>(argument: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof HithertoError ? new HithertoError(error.code, `${argument}: ${error.message}`) : error;
  }
}

function periodOf(argument: string, text: string, calendar: Calendar): Interval {
  return naming(argument, () => parsePeriod(text, calendar));
}

/** A window may also be given loosely, as "spring 2025". */
function loosePeriodOf(argument: string, text: string, calendar: Calendar): Interval {
  const loose = findLoosePeriods(text, calendar).find(({ start, end }) => end - start === text.length);
  return loose ? naming(argument, loose.read) : periodOf(argument, text, calendar);
}

export function startOf(argument: string, text: string | undefined, calendar: Calendar): number | undefined {
  return text === undefined ? undefined : periodOf(argument, text, calendar).from;
}

/** When something was said. A client's clock may be a little ahead of ours. */
export function learnedAtOf(argument: string, text: string | undefined, calendar: Calendar): number {
  const at = startOf(argument, text, calendar) ?? calendar.now;
  if (at > calendar.now + CLOCK_SKEW_MS) {
    refuse(
      `${argument}: ${quote(text)} is in the future. Give the time at which it was said, or leave it out for now.`,
    );
  }
  return Math.min(at, calendar.now);
}

const LENGTH = /^(\d{1,5}) ?([hdw])(?:ours?|ays?|eeks?)?$/i;
const HOURS: Record<string, number> = { h: 1, d: 24, w: 168 };

/** A length from now, or a period's start. */
export function expiryOf(argument: string, text: string | undefined, calendar: Calendar): number | undefined {
  const [, amount, unit = ''] = LENGTH.exec(text ?? '') ?? [];
  const hours = Number(amount) * (HOURS[unit.toLowerCase()] ?? 0);
  const at = amount ? calendar.now + hours * 3_600_000 : startOf(argument, text, calendar);
  if (at !== undefined && at <= calendar.now)
    refuse(`${argument}: ${quote(text)} is not in the future. Give a later time.`);
  return at;
}

/** The period's last moment; nothing is known later than now. */
export function knownAtOf(text: string | undefined, calendar: Calendar): number | undefined {
  return text === undefined ? undefined : Math.min(periodOf('knownAt', text, calendar).to - 1, calendar.now);
}

export interface TimeArguments {
  readonly query?: string;
  readonly at?: string;
  readonly before?: string;
  readonly after?: string;
  readonly between?: readonly string[];
  readonly knownAt?: string;
  readonly match?: Match;
}

export interface Asked {
  /** Set only if the caller asked about a time. */
  readonly window?: Interval;
  readonly knownAt?: number;
  readonly match: Match;
  /** The query without its time phrase. */
  readonly words: string;
}

/**
 * What a read asks about: by its time arguments, or failing those by a time phrase in its query.
 * `starts` says when the facts began whose ids stand in for a time.
 */
export function askedBy(input: TimeArguments, calendar: Calendar, starts?: ReadonlyMap<string, number>): Asked {
  const window = windowOf(input, calendar, starts);
  const knownAt = knownAtOf(input.knownAt, calendar);
  const phrase = phraseOf(input.query ?? '', calendar, window !== undefined);
  const words = phrase?.rest ?? input.query ?? '';
  if (window || !phrase) return { window, knownAt, match: input.match ?? 'held', words };
  return {
    window: phrase.window,
    knownAt: knownAt ?? (phrase.knownAt === undefined ? undefined : Math.min(phrase.knownAt, calendar.now)),
    match: input.match ?? phrase.match ?? 'held',
    words,
  };
}

/** It refuses nothing, and leaves that to `askedBy`. */
export function withoutTimePhrase(query: string, calendar: Calendar): string {
  return phraseOf(query, calendar, true)?.rest ?? query;
}

function phraseOf(query: string, calendar: Calendar, overruled: boolean): QuestionTime | undefined {
  try {
    return naming('query', () => findQuestionTime(query, calendar));
  } catch (error) {
    // With a time argument the phrase decides nothing, so it need not be readable.
    if (overruled && error instanceof HithertoError) return undefined;
    throw error;
  }
}

function windowOf(
  { at, before, after, between }: TimeArguments,
  calendar: Calendar,
  starts?: ReadonlyMap<string, number>,
): Interval | undefined {
  const read = (argument: string, text: string): Interval => {
    const start = starts?.get(text);
    return start === undefined ? loosePeriodOf(argument, text, calendar) : instant(start);
  };
  const given = Object.entries({ at, between, before, after }).flatMap(([name, value]) => (value ? [name] : []));
  if (given.length > 1 && (at || between)) refuse(`${given.join(' and ')} each set the window. Give only one.`);
  if (at) return read('at', at);
  if (between) {
    const [first, last] = between.map((text) => read('between', text)) as [Interval, Interval];
    if (first.from >= last.to)
      refuse(`between: ${quote(between[0])} is after ${quote(between[1])}. Put the earlier first.`);
    return { from: first.from, to: last.to };
  }
  if (given.length === 0) return undefined;
  const window = {
    from: after ? read('after', after).to : DAWN,
    to: before ? read('before', before).from : FOREVER,
  };
  if (isEmpty(window)) {
    refuse(`No time lies after ${quote(after)} and before ${quote(before)}. Use between to include both periods.`);
  }
  return window;
}
