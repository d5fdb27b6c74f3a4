import { nearestInView } from '../../core/search/in-view.ts';
import { type Meaning, similarities } from '../../core/search/nearest.ts';
import { type Query, termsOf } from '../../core/search/query.ts';
import { ranked, scorerFor } from '../../core/search/search.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import type { RowFilter } from '../../store/queries.ts';
import type { IndexedRow } from '../../store/records.ts';
import { compareText } from '../../timeline/order.ts';
import { isInView } from '../../timeline/scope.ts';
import { fallsIn, seenBy } from '../../timeline/view.ts';
import { rowWeigher } from '../usage/rank.ts';
import { LENDERS, ties } from './neighbourhood.ts';
import { stagesOf } from './sought.ts';

const BLOCK = 40;
/** The most that a shared entity adds, as a share of the hit's own score. */
const TIE_WEIGHT = 0.3;
/** Beside the best text score, which counts 1. */
const MEANING_WEIGHT = 2;
/** A fact that shares no word must be this like the query, and nearly as like it as the likest. */
const PARAPHRASE = { from: 0.27, belowBest: 0.15 } as const;

interface Hit {
  readonly row: IndexedRow;
  readonly terms: readonly string[];
}

export interface FactSearch {
  readonly query: Query;
  readonly filter: RowFilter;
  /** Only plain-text facts, with all the terms of one of these. */
  readonly required?: readonly (readonly string[])[];
  readonly meaning?: Meaning;
}

/** What the viewer sees of a row in the window, latest first. */
export function partsSeen(row: IndexedRow, { viewer, window, match }: RowFilter): IndexedRow[] {
  return seenBy(row, viewer)
    .filter((part) => fallsIn(part, window, match))
    .reverse();
}

export async function* searchFacts(view: ReadView, search: FactSearch): AsyncGenerator<IndexedRow> {
  const { query, filter, required, meaning } = search;
  const scorer = await scorerFor(view.store, 'claims', query.terms, termsOf(query.focus));

  async function rank(found: Hit[], isFirst: boolean): Promise<Hit[]> {
    const worded = found.filter(({ terms }) => query.admits(terms));
    const like = isFirst && meaning ? await byMeaning(view, filter, meaning, worded) : undefined;
    const hits = [...worded, ...(like?.paraphrases ?? [])];
    if (hits.length <= 1) return hits;
    const weigh = await rowWeigher(
      view,
      hits.map(({ row }) => row),
    );
    // One more of the query's words outweighs being shorter.
    const texts = hits
      .map(({ terms }) => query.countedOnce(terms))
      .map((terms) => scorer.score(terms) * (1 + Math.min(query.wordsIn(terms).length, 5)));
    const best = texts.reduce((most, score) => Math.max(most, score), 0);
    const scores = new Map(
      hits.map((hit, index) => {
        const text = query.terms.length === 0 ? 1 : (texts[index] as number) / (best || 1);
        return [hit, (text + MEANING_WEIGHT * (like?.similarityOf(hit.row) ?? 0)) * weigh(hit.row)];
      }),
    );
    const score = (hit: Hit): number => scores.get(hit) ?? 0;
    const compare = (a: Hit, b: Hit): number =>
      score(b) - score(a) || b.row.from - a.row.from || compareText(a.row.key, b.row.key);
    hits.sort(compare);
    if (!isFirst) return hits;

    // Lifted no higher than the hit that lends, so that what the words and people's votes put first stays first.
    const top = score(hits[0] as Hit);
    const lenders = hits.slice(0, LENDERS).filter((hit) => score(hit) >= 0.8 * top);
    const facts = await visibleFacts(
      view,
      lenders.map(({ row }) => row.id),
    );
    const lent = new Map(lenders.map((hit) => [hit, facts.get(hit.row.id)?.mentions ?? []]));
    const others = hits.slice(lenders.length);
    for (const [hit, tie] of ties(others, ({ terms }) => terms, lent, query))
      scores.set(hit, score(hit) * (1 + TIE_WEIGHT * tie));
    return [...lenders, ...others.sort(compare)];
  }

  const hits = ranked<Hit>(stagesOf(query, scorer, required), {
    block: BLOCK,
    fetch: (stage) => view.store.searchRows({ ...stage, structured: required && false }, filter),
    keyOf: ({ row }) => row.key,
    rank,
  });
  for await (const { row } of hits) yield row;
}

async function byMeaning(
  { store }: ReadView,
  filter: RowFilter,
  meaning: Meaning,
  worded: readonly Hit[],
): Promise<{ paraphrases: Hit[]; similarityOf(row: IndexedRow): number }> {
  const { knownAt, viewer, subject } = filter;
  const near = await nearestInView<IndexedRow>(store, meaning, 'claims', {
    keysOf: ({ claims }) => claims,
    list: (limit) => store.listRows(filter, { order: 'newest', limit }),
    load: async (claims) =>
      (await store.rows({ claims }, knownAt)).filter(
        (row) =>
          isInView(row.scope, viewer) &&
          (subject === undefined || row.subjects.includes(subject)) &&
          partsSeen(row, filter).length > 0,
      ),
  });
  const rows = [...worded.map(({ row }) => row), ...near];
  const known = await similarities(
    store,
    meaning,
    'claims',
    rows.flatMap(({ claims }) => claims),
  );
  const measured = (row: IndexedRow): number[] => row.claims.flatMap((claim) => known.get(claim) ?? []);
  const best = Math.max(...known.values());
  const floor = Math.max(PARAPHRASE.from, best - PARAPHRASE.belowBest);
  const found = new Set(worded.map(({ row }) => row.key));
  return {
    paraphrases: near
      .filter((row) => !found.has(row.key) && Math.max(...measured(row)) >= floor)
      .map((row) => ({ row, terms: [] })),
    // One that still waits for its vector should not sink for that.
    similarityOf: (row) => (measured(row).length > 0 ? Math.max(0, ...measured(row)) : floor),
  };
}
