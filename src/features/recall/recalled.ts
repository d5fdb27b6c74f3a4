import { DEFAULT_LIMIT } from '../../core/call/fields.ts';
import type { Context } from '../../core/call/operation.ts';
import type { Asked, TimeArguments } from '../../core/call/times.ts';
import { loadAliases, NO_ALIASES } from '../../core/search/aliases.ts';
import { Query } from '../../core/search/query.ts';
import { namesFor } from '../../core/search/spellings.ts';
import { type Paged, Pager, type Source } from '../../core/view/paging.ts';
import { type ReadView, readViewOf } from '../../core/view/view.ts';
import { keyOf } from '../../shared/ids.ts';
import type { IndexedRow, StoredMessage } from '../../store/records.ts';
import { DAWN, type Interval, instant } from '../../timeline/intervals.ts';
import type { Match } from '../../timeline/view.ts';
import type { Pass } from './assisted.ts';
import type { Shortlist } from './message-search.ts';
import { askedOf } from './occasion.ts';
import type { Hints } from './sought.ts';
import { messageSource, rowSources } from './sources.ts';

export interface RecallArguments extends TimeArguments {
  readonly subject?: string;
  readonly project?: string;
  readonly include?: 'facts' | 'messages' | 'all';
  readonly limit?: number;
  readonly cursor?: string;
}

export interface Recalled extends Pass {
  readonly query: Query;
  readonly asked: Asked;
  readonly view: ReadView;
  /** The window of the facts. */
  readonly window: Interval;
  readonly page: Paged<IndexedRow | StoredMessage>;
}

/** One page of a recall: its facts, and then its messages. */
export async function recalled(input: RecallArguments, context: Context, hints: Hints): Promise<Recalled> {
  const { subject, include = 'all', limit = DEFAULT_LIMIT } = input;
  const pager = new Pager(input, context.calendar.now);
  const { now } = pager;
  const asked = await askedOf(input, { ...context.calendar, now }, readViewOf(context, input.project, now));
  const { match, words } = asked;
  const view = readViewOf(context, input.project, asked.knownAt ?? now);
  const window = asked.window ?? defaultWindow(match, view.knownAt);
  const aliases = words || subject ? await loadAliases(context.store) : NO_ALIASES;
  const query = new Query(words, aliases);
  const name = keyOf([context.caller.dataset, view.viewer, view.knownAt, now, asked, subject]);
  const sought = { query, subjects: subject === undefined ? [] : namesFor(subject, aliases), name, limit };

  const sources: Source<IndexedRow | StoredMessage>[] = [];
  if (include !== 'messages') sources.push(...rowSources(view, sought, { window, match }, hints));
  // With nothing to go by, the latest messages are only noise beside the facts.
  const focused = query.terms.length > 0 || subject !== undefined || asked.window !== undefined;
  let shortlist: Shortlist | undefined;
  const keep = (found: Shortlist): void => {
    shortlist = found;
  };
  if (include === 'messages' || (include === 'all' && focused))
    sources.push(messageSource(view, sought, asked.window, hints, keep));
  const page = await pager.read(sources, limit);
  return { asked, view, window, page, query, shortlist };
}

/** Next to nothing starts or ends at this very moment, so those look at all time up to it. */
function defaultWindow(match: Match, moment: number): Interval {
  return match === 'held' ? instant(moment) : { from: DAWN, to: moment + 1 };
}
