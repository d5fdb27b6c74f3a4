import type { Corpus, TermCounts, TextQuery } from '../../store/queries.ts';
import type { Searcher } from '../../store/store.ts';
import { leadsOf, type Query } from './query.ts';

// A search costs what its terms' postings cost, so only the rarest terms are scored by the store. Common ones are
// read newest first, and only when the rare ones did not fill the page.

const COMMON_FROM = 2000;
const MAX_RARE_TERMS = 32;
const MAX_POSTINGS = 8000;
const MAX_COMMON_TERMS = 8;
/** With fewer hits than this, the next stage's are ranked along with them. */
const FEW_HITS = 20;
/** A stage is left when it has been read this far, and the last half held only parts of the query's words. */
const FRUITLESS_FROM = 1000;

export type Stage = Omit<TextQuery, 'limit'>;

export function countTerms(store: Searcher, corpus: Corpus, terms: Iterable<string>): Promise<TermCounts> {
  return store.countTerms(corpus, [...new Set(terms)], COMMON_FROM);
}

/** The queries that between them find every document with one of `terms` and all of `required`, best first. */
export function stagesFor(terms: readonly string[], { counts }: TermCounts, required: readonly string[] = []): Stage[] {
  const count = (term: string): number => counts.get(term) ?? 0;
  const present = [...new Set(terms)].filter((term) => count(term) > 0).sort((a, b) => count(a) - count(b));
  const rare: string[] = [];
  let postings = 0;
  for (const term of present.slice(0, MAX_RARE_TERMS)) {
    postings += count(term);
    if (count(term) >= COMMON_FROM || postings > MAX_POSTINGS) break;
    rare.push(term);
  }
  const common = present.slice(rare.length, rare.length + MAX_COMMON_TERMS);
  const stages: Stage[] = [];
  if (rare.length > 0) stages.push({ anyOf: rare, allOf: required, favoured: common, order: 'relevance' });
  if (common.length > 1) stages.push({ anyOf: [], allOf: [...required, ...common], order: 'arrival' });
  if (common.length > 0) stages.push({ anyOf: common, allOf: required, order: 'arrival' });
  if (terms.length === 0 && required.length > 0) stages.push({ anyOf: [], allOf: required, order: 'arrival' });
  return stages;
}

/** The stages that find the query in a text which also has all the terms of one of `required`. */
export function stagesOf(query: Query, counts: TermCounts, required: readonly (readonly string[])[] = [[]]): Stage[] {
  return required.flatMap((terms) => [
    ...(query.focus.length > 0 ? stagesFor(leadsOf(query.focus, counts), counts, terms).slice(0, 1) : []),
    ...stagesFor(leadsOf(query.words, counts), counts, terms),
  ]);
}

/** The stages that find only the texts with every word of the query, as it is written. */
export function stagesWithAll({ ownTerms }: Query, counts: TermCounts): Stage[] {
  const count = (term: string): number => counts.counts.get(term) ?? 0;
  const [rarest, ...others] = ownTerms.toSorted((a, b) => count(a) - count(b));
  return rarest === undefined ? [] : stagesFor([rarest], counts, others);
}

export function sumOf(parts: Iterable<number>): number {
  let sum = 0;
  for (const part of parts) sum += part;
  return sum;
}

export interface Ranking<Hit, Result> {
  /** How many hits are fetched at first. */
  readonly block: number;
  fetch(query: TextQuery): Promise<Hit[]>;
  keyOf(hit: Hit): string;
  keyOfResult(result: Result): string;
  /** The hits that are worth giving, best first. To the first lot it may add what shares no word with the query. */
  rank(hits: Hit[], isFirst: boolean): Promise<Result[]>;
}

/** Every hit, once. Each lot of the store's order is ranked by itself, so a later page never reorders an earlier. */
export async function* ranked<Hit, Result>(
  stages: readonly Stage[],
  ranking: Ranking<Hit, Result>,
): AsyncGenerator<Result> {
  const given = new Set<string>();
  let waiting: Hit[] = [];
  let lots = 0;
  async function* flush(): AsyncGenerator<Result> {
    const lot = await ranking.rank(waiting, lots++ === 0);
    waiting = [];
    for (const result of lot) {
      const key = ranking.keyOfResult(result);
      if (given.has(key)) continue;
      given.add(key);
      yield result;
    }
  }
  for (const stage of stages) {
    for (let limit = ranking.block; ; limit *= 2) {
      const hits = await ranking.fetch({ ...stage, limit });
      const fresh = hits.filter((hit) => !given.has(ranking.keyOf(hit)));
      const before = given.size;
      waiting = waiting.concat(fresh);
      if (waiting.length >= Math.min(FEW_HITS, ranking.block)) yield* flush();
      const fruitless = limit >= FRUITLESS_FROM && fresh.length >= limit / 2 && given.size === before;
      if (hits.length < limit || fruitless) break;
    }
  }
  if (lots === 0 || waiting.length > 0) yield* flush();
}
