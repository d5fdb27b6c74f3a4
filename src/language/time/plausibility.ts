import type { Calendar } from './calendar.ts';
import type { Phrase, Time } from './phrases.ts';
import type { Preposition } from './prepositions.ts';
import { recurs } from './reading.ts';
import { pattern } from './vocabulary.ts';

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
export function isTimeInProse(phrase: Phrase, prose: string, calendar: Calendar): boolean {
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
