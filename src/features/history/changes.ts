import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { askedBy } from '../../core/call/times.ts';
import { planSearch } from '../../core/search/search.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { factLine, inline, when, windowPhrase } from '../../core/view/lines.ts';
import { listed, Pager, type Source, walk } from '../../core/view/paging.ts';
import { iso, presentWindow, rowPresenter } from '../../core/view/present.ts';
import { type ReadView, readViewOf, rowFinder } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import type { NewsFilter, Position } from '../../store/queries.ts';
import type { IndexedRow } from '../../store/records.ts';
import { ALWAYS, intersect } from '../../timeline/intervals.ts';
import { openingOf } from '../../timeline/news.ts';
import { compareText } from '../../timeline/order.ts';
import type { ChangeType } from '../../timeline/resolved.ts';
import { isInView, projectsInView } from '../../timeline/scope.ts';
import { fallsIn, seenBy } from '../../timeline/view.ts';

const MAX_CLAIMS = 500;
/** A list by date has no ranking to bury weak matches in, so they are left out. */
const SHARE_OF_BEST_SCORE = 0.5;

interface Event {
  readonly at: number;
  readonly type: ChangeType;
  readonly row: IndexedRow;
  readonly previous?: string;
  readonly knownAt: number;
}

export const changes = defineRead({
  title: 'List changes',
  description:
    'List what started, was replaced, ended or was corrected in a period, oldest first. Use it for "what changed" ' +
    'and for the history of a subject.',
  role: 'reader',
  positional: 'query',
  input: z.strictObject({
    ...fields.range,
    query: fields.query.optional(),
    subject: fields.name.optional(),
    branch: fields.branch,
    project: fields.name.optional(),
    clock: z.enum(['valid', 'learned']).optional().describe('By when it happened (default), or when we learned it'),
    ...fields.paging,
  }),
  output: z.object({ window: shapes.window, changes: z.array(shapes.change), cursor: shapes.cursor }),

  async run(input, context) {
    const { limit = fields.DEFAULT_LIMIT } = input;
    const pager = new Pager(input, context.calendar.now);
    const { window = ALWAYS, knownAt, words } = askedBy(input, { ...context.calendar, now: pager.now });
    // "What did we learn in March?" is a question about the learned clock.
    const clock = input.clock ?? (knownAt === undefined ? 'valid' : 'learned');
    const view = readViewOf(context, input.project, pager.now);
    const filter = { viewer: view.viewer, window, ...(await narrowedBy(view, words, input.subject)) };
    const page = await pager.read([(clock === 'valid' ? happenings : news)(view, filter, limit)], limit);

    const data = {
      window: presentWindow(window),
      changes: await presentEvents(view, page.items),
      cursor: page.cursorAfter(page.items.length),
    };
    return {
      data,
      text() {
        const span = `${clock === 'learned' ? 'learned ' : ''}${windowPhrase(data.window)}`;
        const heading = data.changes.length > 0 ? `Changes ${span}:` : `No changes ${span}.`;
        return withinBudget(heading, data.changes.map(changeLine), (shown) => moreAt(page.cursorAfter(shown)));
      },
    };
  },
});

/** Words pick whole topics, so that asking about Redis also shows what replaced it. */
async function narrowedBy(
  view: ReadView,
  words: string,
  name?: string,
): Promise<Pick<NewsFilter, 'subject' | 'topics'>> {
  const { store, viewer, knownAt } = view;
  const key = name === undefined ? undefined : foldName(name);
  const about = { viewer, knownAt, subject: key, window: ALWAYS, match: 'held' } as const;
  // A subject that no row in view has is looked for as words.
  const subject = key && (await store.listRows(about, { order: 'newest', limit: 1 })).length > 0 ? key : undefined;
  const terms = queryTerms(words).filter((term) => !CHANGE_TERMS.has(term));
  if (terms.length === 0 && (subject || name === undefined)) return { subject };

  const { stages, score } = await planSearch(store, 'claims', terms, subject ? [] : searchTerms(name ?? ''));
  const projects = projectsInView(viewer);
  const scopes = projects && ['dataset' as const, viewer.person, ...projects];
  const found = await store.searchClaims(stages.map((stage) => ({ ...stage, scopes, limit: MAX_CLAIMS })));
  const claims = found.flat().filter(({ scope }) => isInView(scope, view.viewer));
  const best = Math.max(...claims.map((claim) => score(claim.terms)));
  const topics = claims.filter((claim) => score(claim.terms) >= best * SHARE_OF_BEST_SCORE).map(({ topic }) => topic);
  return { subject, topics: [...new Set(topics)] };
}

/** They ask for this list, and say nothing about what should be on it. */
const CHANGE_TERMS = new Set(searchTerms('change happen history new'));

function happenings({ store, knownAt, viewer }: ReadView, filter: NewsFilter, limit: number): Source<Event> {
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

function news({ store, knownAt }: ReadView, filter: NewsFilter, limit: number): Source<Event> {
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

async function presentEvents(view: ReadView, events: readonly Event[]): Promise<shapes.Change[]> {
  const previous = new Map<Event, IndexedRow | undefined>();
  for (const knownAt of new Set(events.map((event) => event.knownAt))) {
    const then = events.filter((event) => event.knownAt === knownAt);
    const find = await rowFinder(
      { ...view, knownAt },
      then.flatMap((event) => event.previous ?? []),
    );
    for (const event of then) if (event.previous) previous.set(event, find(event.previous, event.row.from - 1));
  }
  const rows = events.flatMap((event) => [event.row, previous.get(event) ?? []].flat());
  const present = await rowPresenter(view, rows);
  return events.map((event) => {
    const { at, type, row, knownAt } = event;
    const before = previous.get(event);
    return { at: iso(at), type, fact: present(row, knownAt), previous: before && present(before, knownAt) };
  });
}

function changeLine({ at, type, fact, previous }: shapes.Change): string {
  const was = previous ? `\n  was: [${previous.id}] ${inline(previous.text)}` : '';
  return `- ${when(at)} ${type}: ${factLine(fact)}${was}`;
}
