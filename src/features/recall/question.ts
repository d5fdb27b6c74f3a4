import type { Context } from '../../core/call/operation.ts';
import type { TimeArguments } from '../../core/call/times.ts';
import { type Aliases, loadAliases, NO_ALIASES } from '../../core/search/aliases.ts';
import { Query } from '../../core/search/query.ts';
import { namesFor } from '../../core/search/spellings.ts';
import { type ReadView, readViewOf } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { textWithout } from '../../language/time/extents.ts';
import { unlessRefused } from '../../language/time/phrase-period.ts';
import { findQuestionTime, isYearless } from '../../language/time/question.ts';
import { findDecider, findRetrospect, type Retrospect } from '../../language/time/question-history.ts';
import type { MessageFilter, RowFilter } from '../../store/queries.ts';
import type { IndexedRow } from '../../store/records.ts';
import { ALWAYS, DAWN, FOREVER, type Interval, instant } from '../../timeline/intervals.ts';
import { namesOf } from '../history/files.ts';
import { type Placed, placeWindow } from '../history/window.ts';
import { isNamed } from './speakers.ts';

const DAY = 86_400_000;
/** With a time or a person, these ask for all that there is: "what held in March?", "what has omar decided?" */
const LISTING = new Set(
  searchTerms('hold true decide decision agree choose pick settle rule record propose change say fact make'),
);
const USING = new Set(searchTerms('use'));

export interface RecallArguments extends TimeArguments {
  readonly subject?: string;
  readonly project?: string;
  readonly author?: string;
  readonly include?: 'facts' | 'messages' | 'all';
  readonly limit?: number;
  readonly cursor?: string;
}

/** What a recall asks for, with every phrase read and every default filled in. */
export interface Question {
  readonly view: ReadView;
  readonly query: Query;
  /** The names of the subject, if one was given. */
  readonly subjects: readonly string[];
  readonly author?: string;
  readonly include: 'facts' | 'messages' | 'all';
  readonly facts: RowFilter;
  readonly messages: MessageFilter;
  /** Set only if it was asked for. */
  readonly knownAt?: number;
  readonly retrospect?: Retrospect;
  /** The fact whose earlier or later periods are wanted: the one about Vitest in "before Vitest". */
  readonly event?: IndexedRow;
  readonly notes: readonly string[];
}

/** `now` is the moment that a cursor has pinned. */
export async function readQuestion(input: RecallArguments, context: Context, now: number): Promise<Question> {
  const calendar = { ...context.calendar, now };
  const present = readViewOf(context, input.project, now);
  const placed = await placeWindow(input, calendar, present);
  const { knownAt, match, event, notes } = placed;
  const view = { ...present, knownAt: knownAt ?? now };
  const asked = await withLikeliestYear(placed, input, calendar, view);

  const cue = findRetrospect(placed.words);
  let words = cue ? textWithout(placed.words, [cue]) : placed.words;
  const decider = input.author === undefined ? await deciderIn(words, view) : undefined;
  if (decider) words = words.replace(decider, '');
  const author = input.author ?? decider;
  const terms = queryTerms(words);
  if ((asked || author || placed.isUnplaced) && terms.every((term) => LISTING.has(term))) words = '';
  // "What did we use before Vitest?" has its subject only in the event.
  else if (event && terms.every((term) => USING.has(term))) words = event.text;

  const aliases = words || input.subject ? await loadAliases(context.store) : NO_ALIASES;
  const audience = { knownAt: view.knownAt, viewer: view.viewer, author };
  // Next to nothing starts or ends at this very moment, so those look at all time up to it.
  const unasked = match === 'held' ? instant(view.knownAt) : { from: DAWN, to: view.knownAt + 1 };
  return {
    view,
    query: new Query(words, aliases, words && event?.phrase.words),
    subjects: input.subject === undefined ? [] : await subjectsOf(input.subject, aliases, view),
    author,
    include: input.include ?? 'all',
    facts: { ...audience, match, window: asked ?? (match === 'held' && (cue || placed.isUnplaced) ? ALWAYS : unasked) },
    messages: { ...audience, window: asked && event ? withDayAround(asked) : asked },
    knownAt,
    retrospect: cue?.wants,
    event: event?.row,
    notes,
  };
}

async function subjectsOf(name: string, aliases: Aliases, view: ReadView): Promise<string[]> {
  const { keys } = await namesOf(view, name);
  return [...namesFor(name, aliases), ...keys.filter((key) => key !== foldName(name))];
}

/** For each of the subject's names, the terms that a text must have to speak of it. */
export function subjectTerms({ subjects }: Question): string[][] {
  const lists = subjects.map(searchTerms).filter(({ length }) => length > 0);
  return [...new Map(lists.map((terms) => [terms.join(), terms])).values()];
}

/** How things were before a change is mostly said while making it. */
function withDayAround({ from, to }: Interval): Interval {
  return { from: from === DAWN ? from : from - DAY, to: to === FOREVER ? to : to + DAY };
}

/** "What has Stripe decided?" names no author, and is searched for as words. */
async function deciderIn(words: string, { store, viewer, knownAt }: ReadView): Promise<string | undefined> {
  const author = findDecider(words);
  if (author === undefined) return undefined;
  const page = { order: 'newest', limit: 5 } as const;
  const rows = await store.listRows({ knownAt, viewer, author, window: ALWAYS, match: 'held' }, page);
  if (rows.some(({ authors }) => authors.some((name) => isNamed(name, author)))) return author;
  const messages = await store.listMessages({ knownAt, viewer, author }, page);
  return messages.some((message) => isNamed(message.author, author)) ? author : undefined;
}

/**
 * "In June" is the latest June, unless the memory had fallen silent by then and has nothing for it: then it is the
 * latest June before the last message. "Last week" always counts from today.
 */
async function withLikeliestYear(
  { window, match }: Placed,
  { query = '', at, before, after, between, include }: RecallArguments,
  calendar: Calendar,
  { store, viewer, knownAt }: ReadView,
): Promise<Interval | undefined> {
  if (!window || window.to === FOREVER || window.from > calendar.now) return window;
  if ((at ?? before ?? after ?? between) || !isYearless(query, calendar)) return window;

  const latest = { order: 'newest', limit: 1 } as const;
  const hasMessages = async (within: Interval): Promise<boolean> =>
    (await store.listMessages({ knownAt, viewer, window: within }, latest)).length > 0;
  const [last] = await store.listMessages({ knownAt, viewer }, latest);
  if (!last || last.at >= window.from || (await hasMessages(window))) return window;
  if (include !== 'messages' && (await store.listRows({ knownAt, viewer, window, match }, latest)).length > 0)
    return window;
  // 29 February may not exist in that year.
  const earlier = unlessRefused(() => findQuestionTime(query, { ...calendar, now: last.at })?.window);
  return earlier && (await hasMessages(earlier)) ? earlier : window;
}
