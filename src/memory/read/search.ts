import type { Corpus, TermCounts, TextQuery } from '../../store/queries.ts';
import type { Searcher } from '../../store/store.ts';

// A search costs what its terms' postings cost, so only the rarest terms are scored by the store. Common ones are
// read newest first, and only when the rare ones did not fill the page.

const MAX_TERMS = 400;
const COMMON_FROM = 2000;
const MAX_RARE_TERMS = 32;
const MAX_POSTINGS = 8000;
const MAX_COMMON_TERMS = 8;
const BLOCK = 200;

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
  if (rare.length > 0) stages.push({ anyOf: rare, allOf: required, order: 'relevance' });
  if (common.length > 1) stages.push({ anyOf: [], allOf: [...required, ...common], order: 'arrival' });
  if (common.length > 0) stages.push({ anyOf: common, allOf: required, order: 'arrival' });
  if (terms.length === 0 && required.length > 0) stages.push({ anyOf: [], allOf: required, order: 'arrival' });
  return stages;
}

export interface Search {
  readonly stages: readonly Stage[];
  /** Each query term's part in a document's BM25 score, with a mild length penalty around a typical length. */
  weigh(terms: readonly string[]): Map<string, number>;
  score(terms: readonly string[]): number;
}

const TYPICAL_LENGTH: Record<Corpus, number> = { claims: 10, messages: 30 };

export async function planSearch(
  store: Searcher,
  corpus: Corpus,
  allTerms: readonly string[],
  required: readonly string[] = [],
): Promise<Search> {
  const terms = allTerms.slice(0, MAX_TERMS);
  const found = await countTerms(store, corpus, terms);
  const weights = new Map<string, number>();
  for (const [term, count] of found.counts) {
    weights.set(term, Math.log(1 + (Math.max(found.documents - count, 0) + 0.5) / (count + 0.5)));
  }
  const weigh = (document: readonly string[]): Map<string, number> => {
    const parts = new Map<string, number>();
    for (const term of document) if (weights.has(term)) parts.set(term, (parts.get(term) ?? 0) + 1);
    const damping = 1.2 * (0.6 + (0.4 * document.length) / TYPICAL_LENGTH[corpus]);
    for (const [term, times] of parts) parts.set(term, ((weights.get(term) ?? 0) * times * 2.2) / (times + damping));
    return parts;
  };
  return {
    stages: stagesFor(terms, found, required),
    weigh,
    score: (document) => [...weigh(document).values()].reduce((sum, part) => sum + part, 0),
  };
}

export interface Ranking<Hit> {
  fetch(query: TextQuery): Promise<Hit[]>;
  keyOf(hit: Hit): string;
  compare(a: Hit, b: Hit): number;
}

/** Every hit, once. Each block of the store's order is ranked by itself, so a later page never reorders an earlier. */
export async function* ranked<Hit>(stages: readonly Stage[], ranking: Ranking<Hit>): AsyncGenerator<Hit> {
  const seen = new Set<string>();
  for (const stage of stages) {
    for (let limit = BLOCK; ; limit *= 2) {
      const hits = await ranking.fetch({ ...stage, limit });
      for (const hit of hits.toSorted(ranking.compare)) {
        const key = ranking.keyOf(hit);
        if (seen.has(key)) continue;
        seen.add(key);
        yield hit;
      }
      if (hits.length < limit) break;
    }
  }
}
