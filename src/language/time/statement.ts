import { type Bounds, boundsOf } from './bounds.ts';
import type { Calendar } from './calendar.ts';
import { clauseAround } from './clause.ts';
import { textWithout, withoutCode } from './extents.ts';
import { unlessRefused } from './phrase-period.ts';
import { findPhrases, type Phrase } from './phrases.ts';
import { currentPeriod } from './units.ts';

export { findMentionedPeriods } from './mentions.ts';

export interface Validity {
  validFrom?: number;
  validTo?: number;
  /** The sentence without the phrases that gave these. */
  rest: string;
  /** Sentences for the writer, where the words left doubt about the dates. */
  assumed?: string[];
}

const MAX_PHRASES = 16;

/** When the fact that a sentence states holds. `calendar.now` is the time of its message. */
export function findValidity(sentence: string, calendar: Calendar): Validity {
  const prose = withoutCode(sentence);
  const used: Phrase[] = [];
  let bounds: Bounds = {};
  let seen = 0;
  for (const phrase of findPhrases(prose, calendar)) {
    if (++seen > MAX_PHRASES) break;
    const found = unlessRefused(() => boundsOf(phrase, clauseAround(prose, phrase), calendar));
    const merged = found && merge(bounds, found);
    if (!merged) continue;
    bounds = merged;
    used.push(phrase);
  }
  if (used.length === 0) return { rest: sentence };

  const { to } = bounds;
  // "We used Redis until March" gives no start. All it vouches for is the last day, which keeps it out of the present.
  const ended = to !== undefined && to <= calendar.now;
  const from = bounds.from ?? (ended ? currentPeriod('day', { ...calendar, now: to - 1 }).from : undefined);
  return {
    ...(from !== undefined && { validFrom: from }),
    ...(to !== undefined && { validTo: to }),
    rest: textWithout(sentence, used),
  };
}

/** Undefined when the second would restate an end, or leave no time between the two. */
function merge(first: Bounds, second: Bounds): Bounds | undefined {
  if (Object.keys(second).some((end) => end in first)) return undefined;
  const { from, to } = { ...first, ...second };
  return from !== undefined && to !== undefined && to <= from ? undefined : { ...first, ...second };
}
