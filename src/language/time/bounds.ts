import { millisecondsInDay } from 'date-fns/constants';
import { contains, type Interval } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import type { Clause } from './clause.ts';
import type { Lean } from './form.ts';
import { endOf, narrowed, periodOf } from './phrase-period.ts';
import type { Phrase } from './phrases.ts';
import { recurs } from './reading.ts';
import { currentPeriod } from './units.ts';
import { MONTH_NAME, pattern } from './vocabulary.ts';

export interface Bounds extends Partial<Interval> {
  /** Stands in for a start that was not given. */
  readonly earliestKnown?: number;
}

const JUST_GONE_BY = 120 * millisecondsInDay;
/** After these a bare time is a value: "we moved the release to 3 May". */
const TAKES_A_VALUE = /^(?:to|is|are|was|were|be|of|the|than)$/;
const OPENS_RANGE = pattern(`^(?:${MONTH_NAME}|\\d{4})$`);
const PARTICIPLE = /^(?:\w{2,}ed|frozen|valid|mandatory|available|applies|apply)$/;

/** The ends of a fact's validity that one phrase gives; undefined where the time is only part of what is said. */
export function boundsOf(phrase: Phrase, clause: Clause, calendar: Calendar): Bounds | undefined {
  const { preposition, time, rangeEnd } = phrase;
  const { kind } = time.reading.form;
  const routine = kind === 'weekday' || kind === 'clock';
  if (clause.subordinate || phrase.possessive || clause.covers || isRoutine(phrase, clause)) return undefined;

  const leaning = clause.lean === 'nearest' ? leanOfPresentTense(phrase, calendar) : clause.lean;
  const read = (lean: Lean = leaning): Interval => periodOf(phrase, calendar, lean);
  if (rangeEnd) return rangeBounds(phrase, clause, read(), calendar);
  switch (preposition) {
    case 'since':
      return { from: startFrom(phrase, read('past'), calendar) };
    case 'starting':
      return { from: startFrom(phrase, read(), calendar) };
    case 'asOf':
      return { from: startFrom(phrase, read(clause.lean), calendar) };
    case 'from': {
      // "Use the dump from 1 March" names a thing; nothing comes from a day that is still ahead.
      const ahead =
        (!routine || (kind === 'weekday' && clause.suspends)) &&
        read().from > calendar.now &&
        (clause.endsWithTime || clause.lean === 'future');
      const dates = clause.opensWithTime || PARTICIPLE.test(clause.previousWord) || clause.lean === 'future' || ahead;
      return dates ? { from: startFrom(phrase, read(), calendar) } : undefined;
    }
    case 'after':
      return !routine && (clause.opensWithTime || clause.lean === 'future') ? { from: endOf(time, read()) } : undefined;
    case 'until':
    case 'through':
      if (clause.deniesPast || (clause.schedules && preposition === 'until')) return undefined;
      return describesObject(phrase, clause) ? undefined : untilBounds(phrase, clause, calendar);
    case 'for':
    case 'during':
      // "We moved over a year ago."
      if (kind === 'distance') return eventBounds(phrase, clause, read(), calendar);
      return lastingBounds(phrase, clause, read(), calendar);
    case 'none':
    case 'in':
    case 'on':
    case 'at':
      return eventBounds(phrase, clause, read(), calendar);
    default:
      return undefined;
  }
}

/** "The picker allows dates until 2030", "we archived the logs until May" and "we used ports from 2000 to 2020". */
function describesObject({ time }: Phrase, clause: Clause): boolean {
  if (clause.suspends || clause.forbids) return false;
  // The second half of a range: "June through November", "ports 2000 through 2020".
  if (OPENS_RANGE.test(clause.previousWord)) return true;
  const isYear = time.reading.fields.year !== undefined;
  return (
    clause.happenedOnce || (isYear && /^(?:dates|data|ports|ids|numbers|codes|records|rows)$/.test(clause.previousWord))
  );
}

/** Whether the time comes round again, as in "support answers until 6pm" and "deploys run from Monday to Friday". */
function isRoutine({ time: { reading, edge }, rangeEnd }: Phrase, clause: Clause): boolean {
  const { kind } = reading.form;
  const endsAnyUnit = edge === 'end' && reading.fields.unit !== undefined && !reading.fields.step;
  if (!recurs(reading) && !endsAnyUnit) return false;
  if (clause.repeats) return true;
  if (clause.lean !== 'nearest') return false;
  const isTemporary = (clause.suspends || clause.forbids) && !clause.habitual;
  if (rangeEnd) {
    const isOnce = isTemporary && kind === 'weekday';
    return (kind === 'weekday' || kind === 'clock') && recurs(rangeEnd.reading) && !isOnce;
  }
  if (kind === 'clock') return !isTemporary;
  return clause.permits && !isTemporary && reading.fields.month === undefined;
}

/** The present tense looks ahead ("we switch on 1 January"), unless the date has only just gone by. */
function leanOfPresentTense(phrase: Phrase, calendar: Calendar): Lean {
  if (['weekday', 'clock'].includes(phrase.time.reading.form.kind)) return 'future';
  return calendar.now - periodOf(phrase, calendar, 'past').to < JUST_GONE_BY ? 'past' : 'future';
}

/** "From today" starts with the message: what was said earlier that day still came first. */
function startFrom({ time }: Phrase, period: Interval, calendar: Calendar): number {
  const from = time.edge === 'end' && period.to > calendar.now ? period.to : narrowed(time, period, calendar).from;
  const today = currentPeriod('day', calendar);
  return period.from === today.from && period.to === today.to && from === period.from ? calendar.now : from;
}

/** A past that has ended gives no start. All it vouches for is the last day, month or year, by the unit that it names. */
function untilBounds(phrase: Phrase, clause: Clause, calendar: Calendar): Bounds {
  // What "we froze deploys" or "we raised the limit" began still lasts, if its end is near.
  const isNear = periodOf(phrase, calendar, 'future').from - calendar.now < JUST_GONE_BY;
  const lean = clause.lean !== 'past' || clause.suspends || (clause.changes && isNear) ? 'future' : 'past';
  const period = periodOf(phrase, calendar, lean);
  const to = endUntil(phrase, period, lean, calendar);
  if (to > calendar.now) return { to };
  const days = (period.to - period.from) / millisecondsInDay;
  const unit = days > 360 ? 'year' : days > 27 ? 'month' : 'day';
  return { to, earliestKnown: currentPeriod(unit, { ...calendar, now: to - 1 }).from };
}

/**
 * A named day is included, so "until Friday" ends as Saturday begins: lifting a freeze early is the worse mistake.
 * A longer period is not ("until March", "until next week"), unless it is under way or follows "through".
 */
function endUntil({ preposition, time }: Phrase, period: Interval, lean: Lean, calendar: Calendar): number {
  const { now } = calendar;
  if (period.to - period.from === 1) return period.from;
  const part = time.part && narrowed(time, period, calendar);
  if (part && part.to > now !== (lean === 'past')) return part.to;
  if (contains(period, now)) return lean === 'past' ? now : period.to;
  const long = ['period', 'year'].includes(time.reading.form.kind);
  return long && preposition === 'until' && !time.edge ? period.from : endOf(time, period);
}

function rangeBounds(phrase: Phrase, clause: Clause, period: Interval, calendar: Calendar): Bounds | undefined {
  // "We moved the launch from 3 May to 10 May" and "the offsite is from 3 to 5 May" state dates.
  if (clause.schedules || TAKES_A_VALUE.test(clause.previousWord) || describesObject(phrase, clause)) return undefined;
  if (clause.habitual && recurs(phrase.time.reading)) return undefined;
  if (clause.changes && !clause.suspends && clause.lean !== 'future' && phrase.preposition === 'from') return undefined;
  if (!['from', 'between', 'since', 'starting'].includes(phrase.preposition) && !clause.suspends) return undefined;
  // After a noun, a range describes that noun ("invoices from 2015 to 2019"), unless the sentence is about a period.
  const datesSentence = clause.suspends || clause.opensWithTime || PARTICIPLE.test(clause.previousWord);
  const namesDays = phrase.time.reading.form.kind === 'day' && !/[^sui]s$/.test(clause.previousWord);
  if (!datesSentence && !namesDays && clause.lean === 'nearest' && phrase.preposition !== 'since') return undefined;
  const startsToday = period.from === currentPeriod('day', calendar).from && period.to > calendar.now;
  const endsAtInstant = phrase.rangeEnd?.reading.fields.hour !== undefined;
  // "From March until now" does not say that it has stopped.
  if (phrase.rangeEnd?.reading.form.kind === 'now' && clause.lean !== 'past') return { from: period.from };
  return { from: startsToday ? calendar.now : period.from, to: endsAtInstant ? period.to - 1 : period.to };
}

/** "For the next two weeks", "for the rest of the day", "frozen during December". */
function lastingBounds(phrase: Phrase, clause: Clause, period: Interval, calendar: Calendar): Bounds | undefined {
  const { reading, edge } = phrase.time;
  if (clause.schedules) return undefined;
  if (reading.form.kind === 'stretch') {
    if (period.from === calendar.now)
      return phrase.preposition === 'for' || clause.suspends ? { to: period.to } : undefined;
    // "We have used it for the last two years" dates a habit; "show logs for the last 30 days" does not.
    return clause.lean === 'past' && phrase.preposition === 'for' ? { from: period.from } : undefined;
  }
  if (reading.form.kind === 'now') return undefined;
  if (phrase.preposition === 'for' && contains(period, calendar.now) && !recurs(reading) && !reading.fields.year) {
    return edge || clause.opensWithTime || clause.endsWithTime ? { to: period.to } : undefined;
  }
  return suspensionBounds(phrase, clause, period, calendar);
}

/** "Deploys are frozen next week". Without a year or a "next", it may be every Friday or every December. */
function suspensionBounds({ time }: Phrase, clause: Clause, period: Interval, { now }: Calendar): Bounds | undefined {
  if (!clause.suspends || clause.habitual || period.to - period.from === 1 || period.to <= now) return undefined;
  if (recurs(time.reading) && clause.lean !== 'future') return undefined;
  return period.from > now ? period : { to: period.to };
}

/** A time with no preposition of its own, or "in" or "on", counts only when it dates a change. */
function eventBounds(phrase: Phrase, clause: Clause, period: Interval, calendar: Calendar): Bounds | undefined {
  const { reading } = phrase.time;
  const { kind } = reading.form;
  // "No deploys today", but not "do not use the dump from yesterday".
  const isBanned = clause.forbids && phrase.preposition === 'none' && clause.endsWithTime;
  if (clause.suspends || isBanned) return suspensionBounds(phrase, { ...clause, suspends: true }, period, calendar);
  if (clause.schedules || ['now', 'clock', 'stretch'].includes(kind)) return undefined;
  // A bare date may be a name, as in "API version 2025-03-14"; a bare "yesterday" is not.
  const named = (reading.fields.year !== undefined || recurs(reading)) && !clause.opensWithTime;
  if (phrase.preposition === 'none' && (named || TAKES_A_VALUE.test(clause.previousWord))) return undefined;

  const datesDecision = clause.opensWithTime || /^(?:decided|agreed|settled)$/.test(clause.previousWord);
  if (clause.decides && (datesDecision || !recurs(reading))) {
    const decided = periodOf(phrase, calendar, 'past');
    if (decided.from <= calendar.now) return { from: contains(decided, calendar.now) ? calendar.now : decided.from };
  }
  if (!clause.changes || (clause.habitual && recurs(reading))) return undefined;
  // "We upgrade on Friday" may be a routine, and "we drop idle connections in 5 minutes" a setting.
  if (clause.lean === 'nearest' && (kind === 'weekday' || kind === 'delay')) return undefined;
  if (clause.lean === 'past' && period.from > calendar.now) return undefined;
  // A change "this week" is known to be in force only now, and must not slip behind what it replaced.
  const when = narrowed(phrase.time, period, calendar);
  return {
    from:
      contains(when, calendar.now) || (clause.lean === 'past' && when.from > calendar.now) ? calendar.now : when.from,
  };
}
