import { listed, type Source, walk } from '../../core/view/paging.ts';
import type { ReadView } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import type { MessageFilter, RowFilter } from '../../store/queries.ts';
import type { IndexedRow, StoredMessage } from '../../store/records.ts';
import type { Interval } from '../../timeline/intervals.ts';
import type { Match } from '../../timeline/view.ts';
import { type FactSearch, partsSeen, searchFacts } from './fact-search.ts';
import { type Shortlist, searchMessages } from './message-search.ts';
import { resumable } from './served.ts';
import { type Hints, type Sought, subjectTerms } from './sought.ts';

// Where recall's results come from, each in its order.

export function rowSources(
  view: ReadView,
  sought: Sought,
  { window, match }: { readonly window: Interval; readonly match: Match },
  { facts: meaning }: Hints,
): Source<IndexedRow>[] {
  const { store, viewer, knownAt } = view;
  const { query, limit } = sought;
  const keys = [...new Set(sought.subjects.map(foldName))];
  const inWindow: RowFilter = { knownAt, viewer, window, match };
  // Each name of the subject is a source. A row belongs to the first that has it.
  const seenIn = (source: number, row: IndexedRow): IndexedRow[] =>
    keys.slice(0, source).some((key) => row.subjects.includes(key)) ? [] : partsSeen(row, inWindow);

  const searched = (source: number, search: FactSearch): Source<IndexedRow> =>
    resumable(
      `${sought.name}/${source}`,
      async function* () {
        for await (const row of searchFacts(view, search)) yield* seenIn(source, row);
      },
      ({ key, from }) => `${key}/${from}`,
    );
  const newest = (source: number, filter: RowFilter): Source<IndexedRow> =>
    listed<IndexedRow, IndexedRow>(
      (start) =>
        walk(
          (page) => store.listRows(filter, page),
          ({ from, to, key }) => ({ at: match === 'ended' ? to : from, key }),
          { order: 'newest', start, limit: limit + 1 },
        ),
      (row) => seenIn(source, row),
    );

  const filters = keys.length > 0 ? keys.map((subject) => ({ ...inWindow, subject })) : [inWindow];
  const sources = filters.map((filter, source) =>
    query.terms.length > 0 ? searched(source, { query, filter, meaning }) : newest(source, filter),
  );
  // Plain text can speak of a subject without naming it as an entity.
  const required = subjectTerms(sought);
  if (required.length > 0) sources.push(searched(keys.length, { query, filter: inWindow, required }));
  return sources;
}

export function messageSource(
  { store, viewer, knownAt }: ReadView,
  sought: Sought,
  window: Interval | undefined,
  hints: Hints,
  onShortlist: (shortlist: Shortlist) => void,
): Source<StoredMessage> {
  const filter: MessageFilter = { knownAt, viewer, window };
  if (sought.query.terms.length > 0 || sought.subjects.length > 0) {
    const found = (): AsyncIterable<StoredMessage> => searchMessages(store, filter, sought, hints, onShortlist);
    return resumable(`${sought.name}/messages`, found, ({ key }) => key);
  }
  return listed<StoredMessage, StoredMessage>(
    (start) =>
      walk(
        (page) => store.listMessages(filter, page),
        ({ at, key }) => ({ at, key }),
        { order: 'newest', start, limit: sought.limit + 1 },
      ),
    (message) => [message],
  );
}
