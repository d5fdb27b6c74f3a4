import type { Interval } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { clauseAround } from './clause.ts';
import { withoutCode } from './extents.ts';
import { loosePeriodOf, unlessRefused } from './phrase-period.ts';
import { findPhrases } from './phrases.ts';

const MAX_PERIODS = 8;
/** Bounds the work on a text that repeats a few dates, or is full of bad ones. */
const MAX_PHRASES = 200;

/** The first few distinct periods that a message mentions, read from its own time. */
export function findMentionedPeriods(text: string, calendar: Calendar): Interval[] {
  const prose = withoutCode(text);
  const periods = new Map<string, Interval>();
  let seen = 0;
  for (const phrase of findPhrases(prose, calendar)) {
    if (['now', 'clock', 'delay'].includes(phrase.time.reading.form.kind) && !phrase.rangeEnd) continue;
    const { lean } = clauseAround(prose, phrase);
    const implied = { since: 'past', until: lean === 'past' ? 'past' : 'future' } as const;
    const { preposition } = phrase;
    const direction = preposition === 'since' || preposition === 'until' ? implied[preposition] : lean;
    const period = unlessRefused(() => loosePeriodOf(phrase, calendar, direction));
    if (period) periods.set(`${period.from}/${period.to}`, period);
    if (periods.size === MAX_PERIODS || ++seen === MAX_PHRASES) break;
  }
  return [...periods.values()];
}
