import type { Corpus, TermCounts, TextQuery } from '../../store/queries.ts';
import type { Searcher } from '../../store/store.ts';
import { EVERYDAY, FILLER } from './weak-terms.ts';

// A search costs what its terms' postings cost, so only the rarest terms are scored by the store. Common ones are
// read newest first, and only when the rare ones did not fill the page.

const MAX_TERMS = 400;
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

export interface Scorer {
  readonly found: TermCounts;
  /** Each query term's part in a document's BM25 score. */
  weigh(terms: readonly string[]): Map<string, number>;
  score(terms: readonly string[]): number;
}

export interface Search extends Scorer {
  readonly stages: readonly Stage[];
}

const WEAK_WEIGHT = 0.5;
const STRESS_WEIGHT = 3;
/** A typical number of terms, and how much having more counts against a document. */
const LENGTH: Record<Corpus, { typical: number; penalty: number }> = {
  claims: { typical: 10, penalty: 0.4 },
  messages: { typical: 30, penalty: 0.7 },
};

export async function scorerFor(
  store: Searcher,
  corpus: Corpus,
  terms: readonly string[],
  stressed: readonly string[] = [],
): Promise<Scorer> {
  const found = await countTerms(store, corpus, terms);
  const weights = new Map<string, number>();
  for (const [term, count] of found.counts) {
    const rarity = Math.log(1 + (Math.max(found.documents - count, 0) + 0.5) / (count + 0.5));
    weights.set(
      term,
      rarity *
        (FILLER.has(term) || EVERYDAY.has(term) ? WEAK_WEIGHT : 1) *
        (stressed.includes(term) ? STRESS_WEIGHT : 1),
    );
  }
  const { typical, penalty } = LENGTH[corpus];
  const weigh = (document: readonly string[]): Map<string, number> => {
    const parts = new Map<string, number>();
    for (const term of document) if (weights.has(term)) parts.set(term, (parts.get(term) ?? 0) + 1);
    const damping = 1.2 * (1 - penalty + (penalty * document.length) / typical);
    for (const [term, times] of parts) parts.set(term, ((weights.get(term) ?? 0) * times * 2.2) / (times + damping));
    return parts;
  };
  return { found, weigh, score: (document) => sumOf(weigh(document).values()) };
}

export function sumOf(parts: Iterable<number>): number {
  let sum = 0;
  for (const part of parts) sum += part;
  return sum;
}

export async function planSearch(
  store: Searcher,
  corpus: Corpus,
  allTerms: readonly string[],
  required: readonly string[] = [],
): Promise<Search> {
  const terms = allTerms.slice(0, MAX_TERMS);
  const scorer = await scorerFor(store, corpus, terms);
  return { ...scorer, stages: stagesFor(terms, scorer.found, required) };
}

export interface Ranking<Hit> {
  /** How many hits are fetched at first. */
  readonly block: number;
  fetch(query: TextQuery): Promise<Hit[]>;
  keyOf(hit: Hit): string;
  /** The hits that are worth giving, best first. To the first lot it may add what shares no word with the query. */
  rank(hits: Hit[], isFirst: boolean): Promise<Hit[]>;
}

/** Every hit, once. Each lot of the store's order is ranked by itself, so a later page never reorders an earlier. */
export async function* ranked<Hit>(stages: readonly Stage[], ranking: Ranking<Hit>): AsyncGenerator<Hit> {
  const given = new Set<string>();
  let waiting: Hit[] = [];
  let lots = 0;
  async function* flush(): AsyncGenerator<Hit> {
    const lot = await ranking.rank(waiting, lots++ === 0);
    waiting = [];
    for (const hit of lot) {
      const key = ranking.keyOf(hit);
      if (given.has(key)) continue;
      given.add(key);
      yield hit;
    }
  }
  for (const stage of stages) {
    for (let limit = ranking.block; ; limit *= 2) {
      const hits = await ranking.fetch({ ...stage, limit });
      const fresh = hits.filter((hit) => !given.has(ranking.keyOf(hit)));
      const before = given.size;
      waiting = waiting.concat(fresh);
      if (waiting.length >= FEW_HITS) yield* flush();
      const fruitless = limit >= FRUITLESS_FROM && fresh.length >= limit / 2 && given.size === before;
      if (hits.length < limit || fruitless) break;
    }
  }
  if (lots === 0 || waiting.length > 0) yield* flush();
}
