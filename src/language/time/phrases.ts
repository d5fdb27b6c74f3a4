import type { Calendar } from './calendar.ts';
import type { Extent } from './extents.ts';
import { type Preposition, prepositionBefore } from './prepositions.ts';
import { fieldsOf, type Reading, readAt, recurs } from './reading.ts';
import { CLOCK, END_OF_DAY, hasTimeOfDay, ZONE } from './time-of-day.ts';
import { COUNT, MONTH_NAME, pattern, WEEKDAY_NAME } from './vocabulary.ts';

/** A time as prose gives it, such as "the end of March". */
export interface Time extends Extent {
  readonly reading: Reading;
  /** Set by "the start of" or "the end of". */
  readonly edge?: 'start' | 'end';
  /** Set by "early", "mid" or "late". `narrowed` gives that part of the period. */
  readonly part?: 'early' | 'mid' | 'late';
}

/** A time or a range of two, with the words that lead to it: "since March", "between 3 May and Friday". */
export interface Phrase extends Extent {
  readonly preposition: Preposition;
  readonly time: Time;
  readonly rangeEnd?: Time;
  readonly possessive: boolean;
}

const OPENING_WORDS =
  `${MONTH_NAME}|${WEEKDAY_NAME}|${COUNT}|in|the|day|right|now|noon|today|tonight|yesterday|tomorrow|this|last|past|` +
  'previous|current|next|coming|first|second|third|fourth|early|earlier|mid|middle|late|later|start|beginning|end|' +
  'rest|half|month|quarter|year|lunchtime|midday|midnight|eo[dwmy]|cob|close';
// Only a filter, which spares the grammar most words and anything inside a longer name.
const OPENING = String.raw`(?<![\w\u00c0-\u024f./\\@#$=+-]|\w:)(?:[qh]?\d|(?:${OPENING_WORDS})\b)`;
const QUALIFIER = pattern(
  '(?:the )?(?:(?<start>start|beginning)|(?<end>end|rest)|middle|(?:first|second|third|fourth|last) week(?:end)?) of |' +
    '(?:early|mid|late|earlier|later)(?:-| in | )',
  'y',
);
/** A time of day before its day: "noon tomorrow", "5pm on Friday", "EOD Monday". */
const TIME_THEN_DAY = pattern(`(?:${CLOCK}(?: ?${ZONE})?|(?<end>${END_OF_DAY})),? (?:on )?`, 'y');
const RANGE_JOINT = pattern(' (?:to|until|till|through|thru|(?<list>and|or)|-) | ?[–—] ?', 'y');
/** "16 to 20 June" and "June 16-20", where one end borrows the other's month. */
const DAYS_THEN_MONTH = pattern(String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?(?: (?:to|and|until|through) | ?[-–] ?)`, 'y');
const MONTH_THEN_DAYS = pattern(
  String.raw`(?<month>${MONTH_NAME}) (?<day>\d\d?)(?:st|nd|rd|th)?(?: (?:to|and|until|through) | ?[-–] ?)` +
    String.raw`(?<lastDay>\d\d?)(?:st|nd|rd|th)?(?<year>,? \d{4})?(?![\w%]|[-./:]\w| ?[ap]m\b| ${MONTH_NAME}\b)`,
  'y',
);
const ONWARDS = pattern(String.raw` (?:onwards?|forwards?|on(?! the\b| an?\b))\b`, 'y');
const POSSESSIVE = /['’]s\b/y;
const OPENINGS = pattern(OPENING, 'g');

/** The time phrases of a text without code, in order. It is lazy, so stopping early saves the rest of the scan. */
export function* findPhrases(prose: string, calendar: Calendar): Generator<Phrase> {
  let done = 0;
  for (
    let found = matchAt(OPENINGS, prose, 0);
    found;
    found = matchAt(OPENINGS, prose, found.index + found[0].length)
  ) {
    const { index } = found;
    if (index < done) continue;
    const phrase = phraseAt(prose, index, done);
    if (!phrase) continue;
    // Even a rejected reading is passed over whole, lest its tail be taken for a time.
    done = phrase.time.end;
    if (!isTimeInProse(phrase, prose, calendar)) continue;
    done = phrase.end;
    yield phrase;
  }
}

function phraseAt(prose: string, index: number, floor: number): Phrase | undefined {
  const days = dayRangeAt(prose, index);
  const time = days?.[0] ?? timeAt(prose, index);
  if (!time) return undefined;
  const { preposition, start } = prepositionBefore(prose, index, floor);
  if (days && / and /.test(prose.slice(index, days[1].end)) && preposition === 'none') return undefined;
  const rangeEnd = days?.[1] ?? rangeEndAt(prose, time, preposition);
  const end = (rangeEnd ?? time).end;
  const onwards = preposition === 'from' && !rangeEnd ? matchAt(ONWARDS, prose, end) : null;
  const possessive = matchAt(POSSESSIVE, prose, end);
  return {
    start,
    end: end + ((onwards ?? possessive)?.[0].length ?? 0),
    preposition: onwards ? 'starting' : preposition,
    time,
    rangeEnd,
    possessive: possessive !== null,
  };
}

function timeAt(prose: string, start: number): Time | undefined {
  return timeThenDayAt(prose, start) ?? qualifiedTimeAt(prose, start);
}

function timeThenDayAt(prose: string, start: number): Time | undefined {
  const clock = matchAt(TIME_THEN_DAY, prose, start);
  const day = clock && readAt(prose, start + clock[0].length);
  if (!day || !['day', 'weekday'].includes(day.form.kind) || hasTimeOfDay(day.fields)) return undefined;
  const end = start + clock[0].length + day.text.length;
  if (clock.groups?.end) return { start, end, reading: day, edge: 'end' };
  return { start, end, reading: { ...day, fields: { ...day.fields, ...fieldsOf(clock) } } };
}

function qualifiedTimeAt(prose: string, start: number): Time | undefined {
  const qualifier = matchAt(QUALIFIER, prose, start);
  const index = start + (qualifier?.[0].length ?? 0);
  const reading = readAt(prose, index);
  if (!reading) return undefined;
  const edge = (['start', 'end'] as const).find((name) => qualifier?.groups?.[name]);
  const part = /^(?:the\s+)?(early|mid|late(?!r))/i.exec(qualifier?.[0] ?? '')?.[1]?.toLowerCase() as Time['part'];
  return { start, end: index + reading.text.length, reading, edge, part };
}

function rangeEndAt(prose: string, first: Time, preposition: Preposition): Time | undefined {
  const joint = matchAt(RANGE_JOINT, prose, first.end);
  if (!joint || ['before', 'after', 'until', 'through', 'by'].includes(preposition)) return undefined;
  if (joint.groups?.list && !['between', 'in', 'on', 'during'].includes(preposition)) return undefined;
  const last = timeAt(prose, first.end + joint[0].length);
  // In "in March and now", the second half is another clause.
  return joint.groups?.list && preposition !== 'between' && last?.reading.form.kind !== first.reading.form.kind
    ? undefined
    : last;
}

function dayRangeAt(prose: string, start: number): [Time, Time] | undefined {
  const days = matchAt(MONTH_THEN_DAYS, prose, start);
  if (days?.groups) {
    const { month, day, lastDay, year = '' } = days.groups;
    const [first, last] = [day, lastDay].map((number) => readAt(`${month} ${number}${year}`, 0));
    const extent = { start, end: start + days[0].length };
    return first && last
      ? [
          { ...extent, reading: first },
          { ...extent, reading: last },
        ]
      : undefined;
  }
  const opening = matchAt(DAYS_THEN_MONTH, prose, start);
  const last = opening && timeAt(prose, start + opening[0].length);
  const day = opening?.groups?.day;
  if (!last || !/^[a-z]/.test(last.reading.fields.month ?? '')) return undefined;
  if (!(Number(day) < Number(last.reading.fields.day))) return undefined;
  return [{ ...last, start, reading: { ...last.reading, fields: { ...last.reading.fields, day } } }, last];
}

/** At `index` for a sticky pattern, and from there on for a global one. */
function matchAt(sought: RegExp, text: string, index: number): RegExpExecArray | null {
  sought.lastIndex = index;
  return sought.exec(text);
}

const EARLIEST_BARE_YEAR = 1970;
const FURTHEST_YEARS_AHEAD = 20;
const LOOK_AHEAD = 40;

/** "In March" is a time; "on March" and "for 2024" usually are not. */
const NOT_BEFORE_LONG_PERIODS: readonly Preposition[] = ['none', 'on', 'at', 'for'];
const NOT_BEFORE_DAYS: readonly Preposition[] = ['none', 'in', 'about'];
/** Names of months and days that are also everyday words, or people. */
const HOMONYM = /^(?:may|march|jan|mar|dec|oct|sep|mon|wed|sat|sun)\.?$/;
const FIRST_NAME = /^(?:jan|april|may|june)$/i;
const CLAUSE_GOES_ON = pattern(
  String.raw`^(?! ?\w)|^\s*\n|^ (?:and|or|but|to|until|till|through|when|while|because|so|then|on|onwards?|in|at|for|` +
    'of|about|with|as|before|after|that|what|which|who|why|how|where|we|i|you|they|it|he|she|the|a|an|our|all|there|' +
    String.raw`is|are|was|were|did|do|does|has|have|had|will|use)\b`,
);
/** A unit or a plural after a number shows that it counts something. */
const COUNTED_THING = pattern(
  String.raw`^ (?:[kmgt]i?b|[nmu]?s|px|bit|byte|sec|[km]?hz|x|rpm|people|\w{2,}(?<![sui])s)\b`,
);
/** "The last day of the sprint" and "the next week after that" do not count from now. */
const ANCHORED_ELSEWHERE = pattern(String.raw`^ (?:of (?:the|each|every|a|an)|before|after)\b`);

/** Tells a time from words and numbers that only look like one: "sat idle", "in 2048 bytes", "step 2 may fail". */
function isTimeInProse(phrase: Phrase, prose: string, calendar: Calendar): boolean {
  const { time, rangeEnd, preposition } = phrase;
  const last = rangeEnd ?? time;
  const following = prose.slice(last.end, last.end + LOOK_AHEAD);
  if (![time, last].every((end) => hasLikelyYear(end, calendar))) return false;
  if (last.reading.fields.step && /^the/i.test(last.reading.text) && ANCHORED_ELSEWHERE.test(following)) return false;
  if (endsInBareNumber(last) && !CLAUSE_GOES_ON.test(following) && COUNTED_THING.test(following)) return false;
  // "The 3rd attempt" and "the 1st of each month" are no dates.
  if (last.reading.fields.dayOfMonth)
    return preposition !== 'none' && CLAUSE_GOES_ON.test(following) && !/^\s+of\b/i.test(following);
  if (isHomonym(last) && !isPlainMonth(last) && !CLAUSE_GOES_ON.test(following)) return false;
  if (speaksForItself(time) || (rangeEnd && speaksForItself(rangeEnd))) return true;
  const { kind } = time.reading.form;
  if (preposition === 'by' && FIRST_NAME.test(time.reading.text)) return false;
  if (preposition === 'between' && !rangeEnd) return false;
  return !(kind === 'year' || kind === 'period' ? NOT_BEFORE_LONG_PERIODS : NOT_BEFORE_DAYS).includes(preposition);
}

function hasLikelyYear({ reading: { form, fields } }: Time, { now }: Calendar): boolean {
  if (!fields.year || !/^\d/.test(fields.year)) return true;
  if (form.kind !== 'year') return /^(?:19|20)/.test(fields.year);
  const year = Number(fields.year);
  return year >= EARLIEST_BARE_YEAR && year <= new Date(now).getUTCFullYear() + FURTHEST_YEARS_AHEAD;
}

function endsInBareNumber(time: Time): boolean {
  const { reading } = time;
  return reading.form.kind === 'year' || (recurs(reading) && isHomonym(time) && /\d$/.test(reading.text));
}

function isHomonym({ reading }: Time): boolean {
  const { year, month, weekday, day, part } = reading.fields;
  if (year || (day && /[A-Z]|\d[a-z]/.test(reading.text))) return false;
  // H1 and H2 are also headings and a database.
  return part === 'h' || (HOMONYM.test(month ?? weekday ?? '') && !/\b(?:March|May)\b/.test(reading.text));
}

/** A preposition settles "march" and "jan", but not "users logged in may see it". */
function isPlainMonth({ reading: { fields } }: Time): boolean {
  return fields.month !== undefined && fields.month !== 'may' && fields.day === undefined;
}

/** Whether it is a time even with no preposition before it. */
function speaksForItself(time: Time): boolean {
  const { reading } = time;
  const qualified = time.end - time.start > reading.text.length;
  if (reading.form.kind === 'year') return qualified;
  if (recurs(reading)) return qualified || (reading.fields.day !== undefined && !isHomonym(time));
  // 2024.1.2 may be a version, and 1/2000 a ratio.
  const numericPeriod = reading.form.kind === 'period' && reading.text.includes('/');
  return reading.fields.mark !== '.' && !numericPeriod;
}
