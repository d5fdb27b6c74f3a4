import { listed, type Source, walk } from '../../core/view/paging.ts';
import type { ReadView } from '../../core/view/view.ts';
import type { NewsFilter, Position } from '../../store/queries.ts';
import type { IndexedRow } from '../../store/records.ts';
import { ALWAYS, intersect } from '../../timeline/intervals.ts';
import { openingOf } from '../../timeline/news.ts';
import { compareText } from '../../timeline/order.ts';
import type { ChangeType } from '../../timeline/resolved.ts';
import { fallsIn, seenBy } from '../../timeline/view.ts';

// The starts, ends and corrections of facts, oldest first, on either clock.

export interface Event {
  readonly at: number;
  readonly type: ChangeType;
  readonly row: IndexedRow;
  readonly previous?: string;
  readonly knownAt: number;
}

/** By when things happened, as is known now. */
export function happenings({ store, knownAt, viewer }: ReadView, filter: NewsFilter, limit: number): Source<Event> {
  async function* bounds(match: 'started' | 'ended', start?: Position): AsyncGenerator<Positioned> {
    const bound = match === 'started' ? 'from' : 'to';
    const rows = walk(
      (page) => store.listRows({ ...filter, knownAt, match }, page),
      (row) => ({ at: row[bound], key: row.key }),
      { order: 'oldest', start, limit: limit + 1 },
    );
    for await (const { record: row, position } of rows) {
      const { at } = position;
      // Under an override, nothing changed for this viewer.
      const shows = fallsIn(row, filter.window, match) && seenBy(row, viewer).some((part) => part[bound] === at);
      if (!shows || (match === 'ended' && row.followed)) continue;
      const opening = { type: openingOf(row), previous: row.previous ?? row.corrected };
      yield { record: { at, row, knownAt, ...(match === 'started' ? opening : { type: 'ended' }) }, position };
    }
  }
  return listed(
    (start) => interleave(bounds('started', start), bounds('ended', start)),
    (event) => [event],
  );
}

type Positioned = { record: Event; position: Position };

async function* interleave(a: AsyncIterator<Positioned>, b: AsyncIterator<Positioned>): AsyncGenerator<Positioned> {
  const precedes = ({ position: p }: Positioned, { position: q }: Positioned): boolean =>
    (p.at - q.at || compareText(p.key, q.key)) < 0;
  let [left, right] = [await a.next(), await b.next()];
  while (!left.done || !right.done) {
    if (!left.done && (right.done || precedes(left.value, right.value))) {
      yield left.value;
      left = await a.next();
    } else {
      yield right.value;
      right = await b.next();
    }
  }
}

/** By when the team learned of them. */
export function news({ store, knownAt }: ReadView, filter: NewsFilter, limit: number): Source<Event> {
  const window = intersect(filter.window, { from: ALWAYS.from, to: knownAt + 1 });
  return listed<IndexedRow, Event>(
    (start) =>
      walk(
        (page) => store.listNews({ ...filter, window }, page),
        ({ knownFrom, key }) => ({ at: knownFrom, key }),
        { order: 'oldest', start, limit: limit + 1 },
      ),
    (row) => {
      const { knownFrom: at, news: type = 'started' } = row;
      const previous = { started: undefined, ended: undefined, replaced: row.previous, corrected: row.corrected }[type];
      return [{ at, type, row, previous, knownAt: at }];
    },
  );
}
