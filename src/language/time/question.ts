import { DAWN, FOREVER, type Interval, intersect, isEmpty } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { type Extent, textWithout, withoutCode } from './extents.ts';
import type { Lean } from './form.ts';
import { endOf, loosePeriodOf, narrowed, periodOf, startOf, unlessRefused } from './phrase-period.ts';
import { findPhrases, type Phrase } from './phrases.ts';
import { type Preposition, prepositionBefore } from './prepositions.ts';
import {
  asks,
  findBeliefVerb,
  findMatchVerb,
  type Sentence,
  sentenceAround,
  tenseOfQuestion,
} from './question-cues.ts';
import { findLoosePeriods } from './question-forms.ts';
import { recurs } from './reading.ts';
import { shiftNow } from './units.ts';
import { COUNT, countOf, pattern, UNIT_NAME, unitOf } from './vocabulary.ts';

export interface QuestionTime {
  window?: Interval;
  knownAt?: number;
  match?: 'started' | 'ended';
  /** The words that were read as the time, for the reply to quote. */
  phrase: string;
  /** The query without those words, and without the verb that set `match` or `knownAt`. */
  rest: string;
}

/** A time phrase of a question, with the window that it sets. */
interface Clue extends Extent {
  readonly preposition: Preposition;
  readonly window: Interval;
  readonly sentence: Sentence;
  readonly hasYear: boolean;
  /** It is a month, or a day of one, in no given year. */
  readonly isYearless: boolean;
}

/** A phrase that is not yet read. `timeStart` is where its preposition ends. */
interface Mention extends Omit<Clue, 'window' | 'sentence'> {
  readonly timeStart: number;
  readonly isAgo: boolean;
  read(sentence: Sentence): Period | undefined;
}

/** `start` and `end` are where "before" and "after" cut, and `loose` is what the phrase covers by itself. */
interface Period {
  readonly from: number;
  readonly start: number;
  readonly end: number;
  readonly loose: Interval;
  readonly isRange?: boolean;
}

/** A longer query is a pasted prompt, where a bad date is more likely data than a slip worth reporting. */
const MAX_STRICT_LENGTH = 300;
const MAX_PHRASES = 200;
const NEVER_ROUTINE: readonly Preposition[] = ['since', 'until', 'asOf', 'known'];
const LOOK_BEHIND = 40;

// Words before a phrase that change its window.
const INCLUSIVE = pattern(String.raw`\b(?:on|in|at) or $`);
const NEGATED = pattern(String.raw`\bnot? $`);
const AT_MOST = pattern(String.raw`\b(?:(?<!\bnot? )(?:less|fewer) than|under|within|at most|not? more than) $`);
const AT_LEAST = pattern(String.raw`\b(?:more than|longer than|over|at least|not? (?:less|fewer) than) $`);
/** Prepositions that only a question may use. */
const LEADING = pattern(String.raw`\b(?:(?<before>sooner than|ahead of|leading up to)|(?<!\bthe )following) $`);
const AND_BEYOND = pattern(
  String.raw`^,? (?:or|and) (?:(?<earlier>earlier|before)|later|after|afterwards|since|onwards?|beyond)(?! ?\w)`,
);
const STRETCH = pattern(
  String.raw`\b(?:(?:in|within|during) )?(?:the (?:(?<count>${COUNT}) )?|within (?<within>${COUNT}) )(?<unit>${UNIT_NAME})s? $`,
);

/** The time that a question asks about. Throws if a short one puts a bad date after a preposition. */
export function findQuestionTime(query: string, calendar: Calendar): QuestionTime | undefined {
  const clues = findClues(withoutCode(query), calendar);
  const sentence = clues[0]?.sentence;
  if (!sentence) return undefined;

  const belief = findBeliefVerb(sentence);
  const known =
    clues.find((clue) => clue.preposition === 'known') ??
    (belief && clues.find((clue) => clue.preposition !== 'about' && clue.window.to < FOREVER));
  const others = clues.filter((clue) => clue !== known);
  const asked = narrowest(others.length > 0 ? others : clues);
  const window = asked.map((clue) => clue.window).reduce(intersect);
  // "What had we decided as of March" asks what stood then, whenever it began.
  const verb = asked.some((clue) => ['asOf', 'known'].includes(clue.preposition)) ? undefined : findMatchVerb(sentence);

  const used = clues.filter((clue) => clue === known || asked.includes(clue));
  const verbs = [verb, known && belief].filter((extent): extent is Extent => extent !== undefined);
  return {
    window,
    ...(known && { knownAt: known.window.to - 1 }),
    ...(verb && { match: verb.match }),
    phrase: used.map(({ start, end }) => query.slice(start, end)).join(' '),
    rest: textWithout(query, [...used, ...verbs]),
  };
}

/** Whether the question's time is a month, or a day of one, with no year. */
export function isYearless(query: string, calendar: Calendar): boolean {
  const clues = findClues(withoutCode(query), calendar);
  return clues.length > 0 && clues.every((clue) => clue.isYearless);
}

/** The usable phrases of the first sentence that has any. */
function findClues(prose: string, calendar: Calendar): Clue[] {
  const clues: Clue[] = [];
  for (const mention of mentionsIn(prose, calendar)) {
    if (mention.start >= (clues[0]?.sentence.end ?? prose.length)) break;
    const sentence = sentenceAround(prose, mention);
    // The dates in a pasted log or a description of a task are not what is asked about.
    if (prose.length >= MAX_STRICT_LENGTH && !asks(prose, sentence)) continue;
    const read = (): Period | undefined => mention.read(sentence);
    const strict = prose.length < MAX_STRICT_LENGTH && mention.preposition !== 'none';
    const period = strict ? read() : unlessRefused(read);
    if (period) clues.push({ ...mention, ...windowOf(mention, period, prose, calendar), sentence });
  }
  return clues;
}

/** In order. Where a loose form and the grammar read the same words, the loose form has the more of them. */
function mentionsIn(prose: string, calendar: Calendar): Mention[] {
  const mentions: Mention[] = [];
  let rest = prose;
  for (const { start, end, isYearless, read } of findLoosePeriods(prose, calendar).slice(0, MAX_PHRASES)) {
    rest = `${rest.slice(0, start)}${'_'.repeat(end - start)}${rest.slice(end)}`;
    const marks = { timeStart: start, isAgo: false, hasYear: !isYearless, isYearless };
    mentions.push({ ...prepositionBefore(prose, start, 0), end, ...marks, read: () => wholePeriod(read()) });
  }
  for (const phrase of findPhrases(rest, calendar)) {
    const { start, end, preposition, time, rangeEnd = time } = phrase;
    const count = mentions.push({
      start,
      end,
      preposition,
      timeStart: time.start,
      isAgo: !phrase.rangeEnd && /\bago$/i.test(time.reading.text),
      hasYear: rangeEnd.reading.fields.year !== undefined,
      isYearless: [time, rangeEnd].every(({ reading }) => reading.fields.month !== undefined && recurs(reading)),
      read: (sentence) => periodAsked(phrase, sentence, calendar),
    });
    if (count >= MAX_PHRASES) break;
  }
  return mentions.sort((a, b) => a.start - b.start);
}

/** "After March and before June" is one window; otherwise the firmest phrase stands alone. */
function narrowest(clues: readonly Clue[]): Clue[] {
  const lower = clues.find(({ window }) => window.to === FOREVER);
  const upper = clues.find(({ window }) => window.from === DAWN);
  if (lower && upper && !isEmpty(intersect(lower.window, upper.window))) return [lower, upper];
  return clues.toSorted((a, b) => firmnessOf(b) - firmnessOf(a)).slice(0, 1);
}

/** A preposition marks the question's own time, and a year outweighs a "last weekend" that may count from it. */
function firmnessOf({ preposition, hasYear }: Clue): number {
  return (preposition === 'none' ? 0 : 2) + Number(hasYear);
}

function periodAsked(phrase: Phrase, sentence: Sentence, calendar: Calendar): Period | undefined {
  const { preposition, time, rangeEnd } = phrase;
  const { kind } = time.reading.form;
  const tense = tenseOfQuestion(sentence);
  // "Tokens expire in 2 hours" and "can we deploy on Friday?" ask about a rule, not about a moment.
  if (kind === 'delay' || (kind === 'clock' && tense !== 'past')) return undefined;
  if (kind === 'weekday' && tense === 'present' && !NEVER_ROUTINE.includes(preposition)) return undefined;
  // The present is the default already, and as a window it would hide every message.
  if (kind === 'now' && !rangeEnd && !['before', 'until', 'after', 'starting'].includes(preposition)) return undefined;

  const ahead = tense === 'future' || (tense === 'present' && preposition === 'until');
  const lean: Lean = ahead && preposition !== 'since' ? 'future' : 'past';
  const period = periodOf(phrase, calendar, lean);
  if (rangeEnd) return { ...wholePeriod(period), isRange: true };
  const loose = narrowed(time, loosePeriodOf(phrase, calendar, lean), calendar);
  const part = narrowed(time, period, calendar);
  // "Before the end of March" has all of March, and "before late March" does not.
  const cut = time.edge ? period : part;
  return { from: part.from, start: startOf(time, cut), end: endOf(time, cut), loose };
}

function wholePeriod(period: Interval): Period {
  return { from: period.from, start: period.from, end: period.to, loose: period };
}

/** The window that a phrase sets, and where the phrase lies once the words that qualify it are counted in. */
function windowOf(
  mention: Mention,
  period: Period,
  prose: string,
  calendar: Calendar,
): Pick<Clue, 'start' | 'window'> & Partial<Clue> {
  const { start, end, timeStart, preposition, isAgo } = mention;
  if (period.isRange) return { start, window: period.loose };
  const before = (index: number, words: RegExp): RegExpExecArray | null =>
    words.exec(prose.slice(Math.max(0, index - LOOK_BEHIND), index));
  const upTo = (to: number): Interval => ({ from: DAWN, to });
  const onFrom = (from: number): Interval => ({ from, to: FOREVER });

  const beyond = AND_BEYOND.exec(prose.slice(end, end + LOOK_BEHIND));
  if (beyond)
    return {
      start,
      end: end + beyond[0].length,
      window: beyond.groups?.earlier ? upTo(period.end) : onFrom(period.from),
    };
  const lead = preposition === 'none' && before(start, LEADING);
  if (lead) {
    const led = { start: start - lead[0].length, preposition: lead.groups?.before ? 'before' : 'after' } as const;
    return windowOf({ ...mention, ...led }, period, prose, calendar);
  }
  const notUntil = preposition === 'until' && before(start, NEGATED);
  if (notUntil) return { start: start - notUntil[0].length, window: onFrom(period.from) };

  const atMost = isAgo && before(timeStart, AT_MOST);
  const atLeast = isAgo && before(timeStart, AT_LEAST);
  if (atMost) return { start: timeStart - atMost[0].length, window: { from: period.from, to: calendar.now + 1 } };
  if (atLeast) return { start: timeStart - atLeast[0].length, window: upTo(period.end) };

  if (preposition === 'before' || preposition === 'after') {
    const isAfter = preposition === 'after';
    const [negated, inclusive, stretch] = [NEGATED, INCLUSIVE, STRETCH].map((words) => before(start, words));
    const from = start - ((negated ?? inclusive ?? stretch)?.[0].length ?? 0);
    if (negated) return { start: from, window: isAfter ? upTo(period.end) : onFrom(period.from) };
    if (inclusive) return { start: from, window: isAfter ? onFrom(period.from) : upTo(period.end) };
    if (!stretch) return { start, window: isAfter ? onFrom(period.end) : upTo(period.start) };
    const { count, within, unit = '' } = stretch.groups ?? {};
    const [edge, length] = [isAfter ? period.end : period.start, countOf((count ?? within)?.toLowerCase())];
    const far = shiftNow(isAfter ? length : -length, unitOf(unit.toLowerCase()), { ...calendar, now: edge });
    return { start: from, window: { from: Math.min(edge, far), to: Math.max(edge, far) } };
  }
  if (['until', 'through', 'by'].includes(preposition)) return { start, window: upTo(period.end) };
  // "The end of March" is some days long, and those days are wanted.
  return { start, window: ['since', 'starting'].includes(preposition) ? onFrom(period.from) : period.loose };
}
