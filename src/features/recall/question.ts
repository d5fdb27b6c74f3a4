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
import { asksPastState, findDecider, findRetrospect, type Retrospect } from '../../language/time/question-history.ts';
import type { MessageFilter, RowFilter } from '../../store/queries.ts';
import type { IndexedRow } from '../../store/records.ts';
import { ALWAYS, DAWN, DAY, FOREVER, type Interval, instant } from '../../timeline/intervals.ts';
import type { Match } from '../../timeline/view.ts';
import { namesOf } from '../history/files.ts';
import { type Placed, placeWindow } from '../history/window.ts';
import { isNamed } from './speakers.ts';

/** These ask for all that there is, of a time or a person: "what held in March?", "what has omar decided?" */
const LISTING = new Set(
  searchTerms(`hold true decide decision agree choose pick settle rule record propose say fact make add set take use
    apply stand place force effect state thing stack setup situation look like latest recent list give all far`),
);
/** The same, for what began or ended. */
const LISTING_BY_MATCH = {
  started: new Set(searchTerms('change new start begin')),
  ended: new Set(searchTerms('end expire drop remove retire abandon stop switch replace')),
} as const;
/** "What did we use before Vitest?" has its subject only in the event. */
const USING = new Set(searchTerms('use come run'));
/** With no time or person, only a whole question asks for a list. The keyword "stack" looks for that word. */
const ASKS_FOR_LIST =
  /^\W*(?:what|which|when|who)\b.*\b(?:decided?|decisions|dropped|drop|retired|abandoned|switch(?:ed)?|changed)\W*$/i;
const ASKS_FOR_GROUNDS = /\b(?:why|reasons?|who (?:said|says|decided|chose)|source|says who|come from)\b/i;
/** A longer query is a pasted prompt. */
const MAX_CUED = 300;
/** It asks how things are now, so a message may be too old. */
const PRESENT = /\b(?:now|nowadays|currently|these days|at the moment|today|still|latest)\b/i;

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
  readonly asksNow: boolean;
  /** It asks why, who or how something came about. */
  readonly asksForGrounds: boolean;
  /** The fact whose earlier or later periods are wanted: the one about Vitest in "before Vitest". */
  readonly event?: IndexedRow;
  readonly notes: readonly string[];
}

/** `now` is the moment that a cursor has pinned. */
export async function readQuestion(input: RecallArguments, context: Context, now: number): Promise<Question> {
  const calendar = { ...context.calendar, now };
  const present = readViewOf(context, input.project, now);
  const placed = await placeWindow(input, calendar, present);
  const { knownAt, event, notes } = placed;
  const view = { ...present, knownAt: knownAt ?? now };
  const asked = await withLikeliestYear(placed, input, calendar, view);

  const cue = findRetrospect(placed.words);
  const decider = input.author === undefined ? findDecider(input.query ?? '') : undefined;
  let words = (cue ? textWithout(placed.words, [cue]) : placed.words).replace(/\b(?:these days|at the moment)\b/i, '');
  const aliases = words || input.subject || input.author ? await loadAliases(context.store) : NO_ALIASES;
  const named = decider?.toUpperCase() === 'I' ? context.caller.user : (input.author ?? decider);
  const usual = named && aliases.unified(named);
  // "What has Stripe decided?" names no author, and is searched for as words.
  const author = usual && (input.author !== undefined || (await isAuthor(usual, view))) ? usual : undefined;
  if (decider && author)
    words = words.replace(new RegExp(`(?<!\\S)${decider.replaceAll('.', '\\.')}(?:['’]s)?(?![\\p{L}\\d])`, 'u'), '');

  let { match } = placed;
  const terms = queryTerms(words);
  const hasFrame = Boolean(asked || author || placed.isUnplaced);
  const hasSides = event?.phrase.relation === 'before' || event?.phrase.relation === 'after';
  if (event && hasSides && match === 'held' && terms.every((term) => USING.has(term)))
    words = event.fact?.text ?? event.phrase.words;
  else if (isListing(terms) && (hasFrame || ASKS_FOR_LIST.test(words))) {
    if (input.match === undefined && match === 'held') match = matchAskedBy(terms) ?? match;
    words = '';
  }

  const isPast = cue || placed.isUnplaced || (!asked && asksPastState(placed.words));
  const audience = { knownAt: view.knownAt, viewer: view.viewer, author };
  // Next to nothing starts or ends at this very moment, so those look at all time up to it.
  const unasked = match !== 'held' ? { from: DAWN, to: view.knownAt + 1 } : isPast ? ALWAYS : instant(view.knownAt);
  const cued = input.query !== undefined && input.query.length < MAX_CUED ? input.query : '';
  const asksNow = !asked && PRESENT.test(cued);
  return {
    view,
    query: new Query(words, aliases, words && event?.phrase.words),
    subjects: input.subject === undefined ? [] : await subjectsOf(input.subject, aliases, view),
    author,
    include: input.include ?? 'all',
    facts: { ...audience, match, window: asked ?? unasked },
    messages: { ...audience, window: asked && event ? withDayAround(asked) : asked },
    knownAt,
    // "It used to be Redis. What is it now?"
    retrospect: cue?.wants === 'earlier' && asksNow ? 'ending' : cue?.wants,
    asksNow,
    asksForGrounds: cue !== undefined || ASKS_FOR_GROUNDS.test(cued),
    event: event?.row,
    notes,
  };
}

function isListing(terms: readonly string[]): boolean {
  return terms.every((term) => LISTING.has(term) || matchAskedBy([term]));
}

function matchAskedBy(terms: readonly string[]): Match | undefined {
  return (['ended', 'started'] as const).find((match) => terms.some((term) => LISTING_BY_MATCH[match].has(term)));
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

async function isAuthor(author: string, { store, viewer, knownAt }: ReadView): Promise<boolean> {
  const page = { order: 'newest', limit: 5 } as const;
  const rows = await store.listRows({ knownAt, viewer, author, window: ALWAYS, match: 'held' }, page);
  if (rows.some(({ authors }) => authors.some((name) => isNamed(name, author)))) return true;
  const messages = await store.listMessages({ knownAt, viewer, author }, page);
  return messages.some((message) => isNamed(message.author, author));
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
