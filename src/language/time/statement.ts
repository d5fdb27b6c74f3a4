import { HithertoError } from '../../shared/errors.ts';
import type { Interval } from '../../timeline/intervals.ts';
import { clausesOf, tenseOf, verbsIn } from '../tense.ts';
import { type Bounds, boundsOf } from './bounds.ts';
import type { Calendar } from './calendar.ts';
import { type Clause, clauseAround } from './clause.ts';
import { type Extent, textWithout, withoutCode } from './extents.ts';
import { loosePeriodOf, periodOf, unlessRefused } from './phrase-period.ts';
import { findPhrases, type Phrase } from './phrases.ts';
import { shiftNow } from './units.ts';
import { COUNT, countOf, pattern, UNIT_NAME, unitOf } from './vocabulary.ts';

export interface Validity {
  validFrom?: number;
  validTo?: number;
  /** The sentence without the dates that gave these. Its claim key is made from this. */
  rest: string;
  /** Sentences for the writer, where the words left doubt about the dates. */
  assumed?: string[];
}

const MAX_PHRASES = 16;
/** How long a fact is taken to have held when all it says is that it is over. */
const MOMENT = 1000;

/**
 * When the fact that a sentence states holds. `calendar.now` is the time of its message.
 * An end takes a fact out of recall, so a date that may belong to something else sets none.
 */
export function findValidity(sentence: string, calendar: Calendar): Validity {
  const prose = withoutCode(sentence);
  const quoted = ({ start, end }: Extent): string => JSON.stringify(sentence.slice(start, end));
  const used: Phrase[] = [];
  const assumed: string[] = [];
  let bounds: Bounds = {};
  let seen = 0;
  for (const phrase of findPhrases(prose, calendar)) {
    if (++seen > MAX_PHRASES) break;
    try {
      const clause = clauseAround(prose, phrase);
      const found = boundsOf(phrase, clause, calendar);
      const merged = found && datesTheFact(found, phrase, clause, prose, calendar) && merge(bounds, found);
      const past = merged ? undefined : pastPeriodOf(phrase, clause, prose, calendar);
      bounds = merged || (past && merge(bounds, past)) || bounds;
      if (merged) used.push(phrase);
      else if (!past && looksLikeEnd(phrase, clause)) assumed.push(notAnEnd(quoted(phrase)));
    } catch (error) {
      if (!(error instanceof HithertoError)) throw error;
      if (phrase.preposition !== 'none') assumed.push(`No date was taken from the text: ${error.message}`);
    }
  }
  const length = bounds.to === undefined ? LENGTH.exec(prose) : null;
  if (length) bounds = { ...lengthBounds(length, prose, bounds.from, calendar, assumed), ...bounds };
  if (bounds.to === undefined && tenseOf(sentence) === 'former' && (bounds.from ?? 0) < calendar.now)
    bounds = { ...bounds, to: calendar.now };

  const unread = bounds.to === undefined && assumed.length === 0 && UNREAD_END.exec(prose);
  if (unread) assumed.push(`No end was taken from ${JSON.stringify(unread[0])}. If you know the day, give validTo.`);

  const { to } = bounds;
  const isOver = to !== undefined && to <= calendar.now;
  const from = bounds.from ?? (isOver ? (bounds.earliestKnown ?? to - MOMENT) : undefined);
  if (isOver) assumed.push(bounds.from === undefined ? `${HISTORY} ${NO_START}` : HISTORY);
  // Stored claim keys were made with a bare "the 25th" left in, as with a length or the period of a past state.
  const dates = used.filter(({ time }) => !time.reading.fields.dayOfMonth);
  return {
    ...(from !== undefined && { validFrom: from }),
    ...(to !== undefined && { validTo: to }),
    rest: dates.length === 0 ? sentence : textWithout(sentence, dates),
    ...(assumed.length > 0 && { assumed }),
  };
}

/** An end that the calendar does not settle: "until the end of the sprint", "until Christmas", "until 25.06". */
const UNREAD_END =
  /\b[Uu]ntil (?:(?:the )?(?:end|start) of|after|at least|next|\d|[A-Z][a-z]+(?=[.,;]|$))(?:[^.,;]|\.\d){0,40}/;
const HISTORY = 'Read as history: it no longer holds, so only a question about the past finds it.';
const NO_START = 'The text gives no start; give validFrom and validTo if you know them.';

function notAnEnd(phrase: string): string {
  return `${phrase} was read as part of the fact, not as its end. If the fact ends then, give validTo.`;
}

function looksLikeEnd({ preposition, rangeEnd }: Phrase, clause: Clause): boolean {
  if (clause.schedules || clause.changes || clause.deniesPast || clause.repeats) return false;
  return preposition === 'until' || preposition === 'through' || (rangeEnd !== undefined && preposition !== 'none');
}

const GOES_ON_AFTER = /\b(?:after that|afterwards?|thereafter|then|from then on)\b/i;

/** Whether bounds that one clause gives are those of the whole statement. */
function datesTheFact({ to }: Bounds, phrase: Phrase, clause: Clause, prose: string, { now }: Calendar): boolean {
  const clauses = clausesOf(prose);
  const own = clauses.findLast(({ start }) => start <= phrase.start);
  const othersHold = clauses.some((other) => other !== own && other.tense === 'present');
  // "We use Postgres; we used MySQL until 2023."
  if (othersHold && own?.tense !== 'present') return false;
  // "Orders placed since May have no tax id", and "it reads the format that we used until 2023".
  const verbs = verbsIn(prose.replace(/\bbecause\b.*/i, ''));
  const nearest = verbs.findLast(({ start }) => start < phrase.start);
  const isAside = nearest?.tense === 'past' || nearest?.tense === 'participle';
  if (isAside && verbs.some(({ tense }) => tense === 'present' || tense === 'change')) return false;
  if (to === undefined) return true;
  if ((othersHold && own !== clauses[0]) || GOES_ON_AFTER.test(prose.slice(phrase.end))) return false;
  if (to > now) return !/^up\s+to\s+\d{4}$/i.test(prose.slice(phrase.start, phrase.end));
  // What is said in the present tense, or of a change, has not ended already.
  return own?.tense !== 'present' || clause.suspends || clause.opensWithTime;
}

/** "In 2023 the cache was Redis" and "we used Heroku last year" held then. */
function pastPeriodOf(phrase: Phrase, clause: Clause, prose: string, calendar: Calendar): Interval | undefined {
  const isLong = ['period', 'year'].includes(phrase.time.reading.form.kind);
  const isWhen = ['in', 'during', 'none'].includes(phrase.preposition) && !phrase.possessive;
  if (!isLong || !isWhen || clause.subordinate || !(clause.opensWithTime || clause.endsWithTime)) return undefined;
  const period = tenseOf(prose) === 'present' || clause.changes ? undefined : periodOf(phrase, calendar, 'past');
  return period && period.to <= calendar.now ? period : undefined;
}

const LENGTH = pattern(
  String.raw`\bfor (?:about |over |almost |nearly |(?<past>the (?:past|last) ))?(?<further>another |a further )?(?<half>half )?(?:(?<count>${COUNT})(?: |(?<=\d)))?(?<more>more )?` +
    String.raw`(?<unit>${UNIT_NAME}|fortnight|(?<=\d)[hd])s?(?<andHalf> and a half)?\b(?! (?:after|before|when|if|following|per|on|at a time)\b)`,
);
/** "Accounts are locked for 15 minutes" is a policy as likely as it is news. */
const MAY_BE_POLICY =
  /^(?:an?|new|idle|inactive|\w+ed) |\b(?:accounts|users|ips|addresses|clients|keys|tokens|requests) are\b/i;

/** "Frozen for two weeks" ends then, and "we have used it for a year" began then. "Kept for 30 days" is a setting. */
function lengthBounds(
  { 0: words, index, groups = {} }: RegExpExecArray,
  prose: string,
  from: number | undefined,
  calendar: Calendar,
  assumed: string[],
): Bounds {
  const { count, unit: name = '', past, further, more, half, andHalf } = groups;
  const clause = clauseAround(prose, { start: index, end: index + words.length });
  if (!(count ?? further ?? past) || clause.subordinate || clause.repeats || clause.covers) return {};
  const isFortnight = /^fortnight/i.test(name);
  const unit = isFortnight ? 'week' : unitOf(name.toLowerCase());
  const amount = half ? 0 : countOf(count?.toLowerCase()) * (isFortnight ? 2 : 1);
  const shifted = (direction: number, now: number): number => {
    const by = (units: number): number => shiftNow(direction * units, unit, { ...calendar, now });
    return (half ?? andHalf) ? Math.round((by(amount) + by(amount + 1)) / 2) : by(amount);
  };
  const goesOn = (further ?? more) !== undefined;
  if (clause.perfect && !goesOn)
    return clause.changes && !/\bbeen\b/.test(prose) ? {} : { from: shifted(-1, calendar.now) };
  if (past) return {};
  const isConditional = /\b(?:after|if|when|whenever|once|on failure)\b/i.test(prose);
  const to = shifted(1, from ?? calendar.now);
  if (
    to === (from ?? calendar.now) ||
    isConditional ||
    !(clause.suspends || clause.forbids || clause.temporary || goesOn)
  )
    return {};
  const isBrief = unit === 'second' || (unit === 'minute' && (clause.forbids || /\bare\b/.test(prose)));
  if (!goesOn && (MAY_BE_POLICY.test(prose) || isBrief || clause.habitual || !(clause.endsWithTime || from))) {
    assumed.push(notAnEnd(JSON.stringify(words)));
    return {};
  }
  return { to };
}

/** Undefined when the second would restate an end, or leave no time between the two. */
function merge(first: Bounds, second: Bounds): Bounds | undefined {
  if (Object.keys(second).some((end) => end in first)) return undefined;
  const { from, to } = { ...first, ...second };
  return from !== undefined && to !== undefined && to <= from ? undefined : { ...first, ...second };
}

const MAX_PERIODS = 8;
/** Bounds the work on a text that repeats a few dates, or is full of bad ones. */
const MAX_MENTIONS = 200;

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
    if (periods.size === MAX_PERIODS || ++seen === MAX_MENTIONS) break;
  }
  return [...periods.values()];
}
