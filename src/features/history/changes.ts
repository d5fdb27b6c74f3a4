import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { Query } from '../../core/search/query.ts';
import { Scorer } from '../../core/search/scorer.ts';
import { stagesOf, sumOf } from '../../core/search/search.ts';
import { moreAt } from '../../core/view/budget.ts';
import { windowPhrase } from '../../core/view/lines.ts';
import { Pager, type Placed, type Source } from '../../core/view/paging.ts';
import { iso, presentRuling, presentWindow, rowPresenter } from '../../core/view/present.ts';
import { type ReadView, readViewOf, rowFinder, visibleFacts } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import type { NewsFilter } from '../../store/queries.ts';
import type { IndexedRow } from '../../store/records.ts';
import { ALWAYS, isEmpty } from '../../timeline/intervals.ts';
import type { Ruling } from '../../timeline/log.ts';
import { isInView, projectsInView } from '../../timeline/scope.ts';
import { isWithdrawal } from '../sessions/undo.ts';
import { type Described, summaryOf } from './change-summary.ts';
import { type Event, happenings, news } from './events.ts';
import { rulingsAround, rulingsThatEnded } from './periods.ts';
import { placeWindow } from './window.ts';

/** With no `limit`, the text sums up so many changes at once. */
const SUMMED_UP = 300;
/** Words that more facts than this have are not looked up: the window's changes are read, and tested for them. */
const MAX_CLAIMS = 1000;
const BATCH = 200;
/** A list by date has no ranking to bury weak matches in, so they are left out. */
const SHARE_OF_BEST_SCORE = 0.5;
/** They ask for this list, and say nothing about what should be on it. */
const ASKING = /\b(?:chang(?:e[ds]?|ing)|happen(?:s|ed|ing)?|history|new)\b(?![-./]\w)/gi;

const change = shapes.change.extend({
  effect: z.enum(['withdrawn', 'restored']).optional().describe('What a correction did, on the learned clock.'),
  ruling: shapes.ruling.optional().describe('The ruling that caused it.'),
  guess: z.boolean().optional().describe('What was withdrawn is only a guess of the built-in rules.'),
});

export const changes = defineRead({
  title: 'List changes',
  description:
    'Sum up what was replaced, ended, corrected or started in a period. Use it for "what changed" and for the ' +
    'history of a subject.',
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
  output: z.object({
    window: shapes.window,
    changes: z.array(change).describe('Oldest first.'),
    notes: z.array(z.string()).optional().describe('How a time was read.'),
    cursor: shapes.cursor,
  }),

  async run(input, context) {
    const pager = new Pager(input, context.calendar.now);
    const view = readViewOf(context, input.project, pager.now);
    const placed = await placeWindow(input, { ...context.calendar, now: pager.now }, view);
    const { window = ALWAYS, knownAt, notes } = placed;
    // "What did we learn in March?" is a question about the learned clock.
    const clock = input.clock ?? (knownAt === undefined ? 'valid' : 'learned');
    const { wanted, ...narrowing } = await narrowedBy(view, wordsOf(input, placed.words), input.subject);
    const reach = input.limit ?? SUMMED_UP;
    const events = (clock === 'valid' ? happenings : news)(view, { viewer: view.viewer, window, ...narrowing }, reach);
    const page = await pager.read([wanted ? keeping(events, wanted) : events], reach);

    const described = await describe(view, page.items, clock);
    const listed = described.slice(0, input.limit ?? fields.DEFAULT_LIMIT).map(({ change }) => change);
    const data = {
      window: presentWindow(window),
      changes: listed,
      notes: notes.length > 0 ? [...notes] : undefined,
      cursor: page.cursorAfter(listed.length),
    };
    return {
      data,
      text() {
        const span = `${clock === 'learned' ? 'learned ' : ''}${windowPhrase(data.window)}`;
        const heading = [listed.length > 0 ? `Changes ${span}:` : `No changes ${span}.`, ...notes].join('\n');
        return summaryOf(heading, described, (count) => moreAt(page.cursorAfter(count)));
      },
    };
  },
});

/** The words to look for, if any. Keywords beside a window are taken as they stand, even "history" or "March". */
function wordsOf(
  { query = '', before, after, between }: { query?: string; before?: string; after?: string; between?: string[] },
  undated: string,
): string | undefined {
  const isKeywords =
    (before ?? after ?? between) !== undefined && !/\?|^\W*(?:what|which|who|why|when|how|show|list)\b/i.test(query);
  const rest = undated.replace(ASKING, ' ');
  if (queryTerms(rest).length > 0) return rest;
  return isKeywords && query.trim() !== '' ? query : undefined;
}

interface Narrowing extends Pick<NewsFilter, 'subject' | 'topics'> {
  wanted?(events: readonly Event[]): Promise<boolean[]>;
}

/** Words pick whole topics, so that asking about Redis also shows what replaced it. */
async function narrowedBy(view: ReadView, words: string | undefined, name: string | undefined): Promise<Narrowing> {
  const { store, viewer, knownAt } = view;
  const key = name === undefined ? undefined : foldName(name);
  const about = { viewer, knownAt, subject: key, window: ALWAYS, match: 'held' } as const;
  // A subject that no row in view has is looked for as words.
  const subject = key && (await store.listRows(about, { order: 'newest', limit: 1 })).length > 0 ? key : undefined;
  if (words === undefined && (subject || name === undefined)) return { subject };

  const query = new Query(words ?? '', await loadAliases(store));
  const scorer = await Scorer.of(store, query);
  const required = subject ? [] : searchTerms(name ?? '');
  const projects = projectsInView(viewer);
  const scopes = projects && ['dataset' as const, viewer.person, ...projects];
  const stages = stagesOf(query, scorer.counts.claims, [required]);
  const found = await store.searchClaims(stages.map((stage) => ({ ...stage, scopes, limit: MAX_CLAIMS })));
  const claims = found.flat().filter(({ scope }) => isInView(scope, viewer));
  // This filters and does not rank, so a claim's length must not count against it.
  const scoreOf = (terms: readonly string[]): number => sumOf(scorer.match(terms, 'claims', 0).values());
  const floor = SHARE_OF_BEST_SCORE * Math.max(0, ...claims.map(({ terms }) => scoreOf(terms)));
  const fits = ({ terms }: { readonly terms: readonly string[] }): boolean =>
    scoreOf(terms) >= floor && query.admits(terms) && required.every((term) => terms.includes(term));
  if (found.every(({ length }) => length < MAX_CLAIMS))
    return { subject, topics: [...new Set(claims.filter(fits).map(({ topic }) => topic))] };

  async function wanted(events: readonly Event[]): Promise<boolean[]> {
    const previous = await previousRows(view, events);
    const claimsOf = (event: Event): string[] => [...event.row.claims, ...(previous.get(event)?.claims ?? [])];
    const loaded = await store.claims([...new Set(events.flatMap(claimsOf))]);
    const fitting = new Set(loaded.filter(fits).map((claim) => claim.key));
    return events.map((event) => claimsOf(event).some((claim) => fitting.has(claim)));
  }
  return { subject, wanted };
}

function keeping(events: Source<Event>, wanted: NonNullable<Narrowing['wanted']>): Source<Event> {
  async function sifted(batch: readonly Placed<Event>[]): Promise<Placed<Event>[]> {
    const marks = batch.length === 0 ? [] : await wanted(batch.map(({ item }) => item));
    return batch.filter((_, place) => marks[place]);
  }
  return async function* (from) {
    const batch: Placed<Event>[] = [];
    for await (const event of events(from)) if (batch.push(event) === BATCH) yield* await sifted(batch.splice(0));
    yield* await sifted(batch);
  };
}

/** What each event took over from, as that was known at the time of the event. */
async function previousRows(view: ReadView, events: readonly Event[]): Promise<Map<Event, IndexedRow | undefined>> {
  const replacing = events.filter(({ previous }) => previous !== undefined);
  const rows = new Map<Event, IndexedRow | undefined>();
  for (const knownAt of new Set(replacing.map((event) => event.knownAt))) {
    const then = replacing.filter((event) => event.knownAt === knownAt);
    const ids = then.map(({ previous }) => previous as string);
    const find = await rowFinder({ ...view, knownAt }, ids);
    for (const event of then) rows.set(event, find(event.previous as string, event.row.from - 1));
  }
  return rows;
}

async function describe(view: ReadView, events: readonly Event[], clock: 'valid' | 'learned'): Promise<Described[]> {
  const previous = await previousRows(view, events);
  const rows = events.flatMap((event) => [event.row, previous.get(event) ?? []].flat());
  const present = await rowPresenter(view, rows);
  const ids = events.map(({ row }) => row.id);
  const heads = await visibleFacts(view, ids);
  const causeOf = await causes(view, events, clock);
  return events.map((event) => {
    const { at, type, row, knownAt } = event;
    const [before, ruling] = [previous.get(event), causeOf(event)];
    const isRestored = type === 'corrected' && ruling !== undefined && before === undefined;
    return {
      change: {
        at: iso(at),
        type,
        fact: present(row, knownAt),
        previous: before && present(before, knownAt),
        effect: isEmpty(row) ? 'withdrawn' : isRestored ? 'restored' : undefined,
        ruling: ruling && presentRuling(ruling),
        guess: (ruling && isWithdrawal(ruling)) || undefined,
      },
      sessionId: heads.get(row.id)?.sessionId,
    };
  });
}

async function causes(
  view: ReadView,
  events: readonly Event[],
  clock: 'valid' | 'learned',
): Promise<(event: Event) => Ruling | undefined> {
  if (clock === 'valid') {
    const ends = await rulingsThatEnded(
      view,
      events.flatMap(({ type, row }) => (type === 'ended' ? row : [])),
    );
    return ({ type, row }) => (type === 'ended' ? ends.get(row.key) : undefined);
  }
  const around = await rulingsAround(
    view,
    events.flatMap(({ type, row }) => (type === 'started' ? [] : row)),
  );
  return ({ at, type, row }) => {
    const then = type === 'started' ? [] : around(row).filter(({ ruling }) => ruling.learnedAt === at);
    return (then.find(({ isOnRow }) => isOnRow) ?? then[0])?.ruling;
  };
}
