import type { Corpus, TermCounts } from '../../store/queries.ts';
import type { Searcher } from '../../store/store.ts';
import { type Query, termsOf } from './query.ts';
import { countTerms, sumOf } from './search.ts';
import { EVERYDAY, FILLER, FRAMING } from './weak-terms.ts';

/** Beside an ordinary word of the query, which counts 1. */
const SHARE = { framing: 0.25, weak: 0.7, synonym: 0.7, stressed: 3 } as const;
/** BM25's constants: how soon repeats stop counting, a usual number of terms, and how much more of them count against. */
const SATURATION = 1.2;
const LENGTH: Record<Corpus, { typical: number; penalty: number }> = {
  claims: { typical: 20, penalty: 0.3 },
  messages: { typical: 60, penalty: 0.5 },
};
/** In terms: about a sentence, the first two, and what a reply shows of a message. */
const SENTENCE = 12;
const OPENING = 20;
const PASSAGE = 120;

/** For each word of the query that a text has, its part of the text's score. */
export type Matched = ReadonlyMap<string, number>;

const NOTHING: Matched = new Map();

/**
 * BM25, scaled so that a text of usual length which has every word of the query scores 1. Rarity is counted over facts
 * and messages together, so that their scores compare.
 */
export class Scorer {
  readonly counts: Record<Corpus, TermCounts>;
  /** By term. Those of the query's own terms add up to 1. */
  readonly weights: ReadonlyMap<string, number>;
  private readonly query: Query;
  private readonly wordCount: number;

  static async of(store: Searcher, query: Query): Promise<Scorer> {
    const [claims, messages] = await Promise.all([
      countTerms(store, 'claims', query.terms),
      countTerms(store, 'messages', query.terms),
    ]);
    return new Scorer(query, { claims, messages });
  }

  private constructor(query: Query, counts: Record<Corpus, TermCounts>) {
    const { claims, messages } = counts;
    const documents = claims.documents + messages.documents;
    const countOf = (term: string): number => (claims.counts.get(term) ?? 0) + (messages.counts.get(term) ?? 0);
    const stressed = new Set(termsOf(query.focus));
    const weightOf = (term: string): number => {
      const rarity = Math.log(1 + (Math.max(documents - countOf(term), 0) + 0.5) / (countOf(term) + 0.5));
      const share = FRAMING.has(term) ? SHARE.framing : FILLER.has(term) || EVERYDAY.has(term) ? SHARE.weak : 1;
      return rarity * share * (stressed.has(term) ? SHARE.stressed : 1);
    };
    const weights = new Map<string, number>();
    const byWord = new Map<string, number>();
    for (const term of query.terms.filter((term) => countOf(term) > 0)) {
      const { own = term, isSynonym = false } = query.standIns.get(term) ?? {};
      const weight = Math.min(weightOf(term), weightOf(own)) * (isSynonym ? SHARE.synonym : 1);
      weights.set(term, weight);
      byWord.set(own, Math.max(byWord.get(own) ?? 0, weight));
    }
    const total = sumOf(byWord.values());
    this.weights = new Map([...weights].map(([term, weight]) => [term, weight / total]));
    this.counts = counts;
    this.query = query;
    this.wordCount = Math.max(query.ownTerms.length, 1);
  }

  /**
   * A long message is scored by its best passage, so its terms must be in the text's order. A claim has the terms of
   * all its restatements, and `ownLength` keeps it from counting as a long text for that.
   */
  match(terms: readonly string[], corpus: Corpus, ownLength = Infinity): Matched {
    const length = corpus === 'messages' ? Math.min(terms.length, PASSAGE) : terms.length;
    const { typical, penalty } = LENGTH[corpus];
    const damping = SATURATION * (1 - penalty + (penalty * Math.min(length, ownLength)) / typical);
    const places = this.placesIn(terms);
    let best = { matched: NOTHING, score: 0 };
    for (let first = 0, end = 0; end < places.length; ) {
      const times = new Map<string, number>();
      const start = places[first] as number;
      for (end = first; (places[end] ?? Infinity) < start + length; end++) {
        const term = terms[places[end] as number] as string;
        times.set(term, (times.get(term) ?? 0) + 1);
      }
      const matched = new Map<string, number>();
      for (const [term, count] of times) this.add(matched, term, (count * (SATURATION + 1)) / (count + damping));
      const score = sumOf(matched.values());
      if (score > best.score) best = { matched, score };
      // Passages overlap by half.
      while ((places[first] ?? Infinity) < start + length / 2) first++;
    }
    return best.matched;
  }

  /** The share of the query's words that were matched, whatever their rarity. */
  coverage(matched: Matched = NOTHING): number {
    return matched.size / this.wordCount;
  }

  /** The most of the query that any one sentence's worth of a text has. The terms must be in the text's order. */
  closeness(terms: readonly string[]): number {
    const places = this.placesIn(terms);
    let best = 0;
    const matched = new Map<string, number>();
    for (const [first, start] of places.entries()) {
      matched.clear();
      for (let next = first; (places[next] ?? Infinity) < start + SENTENCE; next++)
        this.add(matched, terms[places[next] as number] as string, 1);
      best = Math.max(best, sumOf(matched.values()));
    }
    return best;
  }

  /** How much of the query is among a text's first terms. */
  opening(terms: readonly string[]): number {
    const matched = new Map<string, number>();
    for (const term of terms.slice(0, OPENING)) if (this.weights.has(term)) this.add(matched, term, 1);
    return sumOf(matched.values());
  }

  private placesIn(terms: readonly string[]): number[] {
    const places: number[] = [];
    for (let place = 0; place < terms.length; place++) if (this.weights.has(terms[place] as string)) places.push(place);
    return places;
  }

  /** A word counts once, by whichever of its names does best. */
  private add(matched: Map<string, number>, term: string, factor: number): void {
    const word = this.query.standIns.get(term)?.own ?? term;
    matched.set(word, Math.max(matched.get(word) ?? 0, factor * (this.weights.get(term) ?? 0)));
  }
}

/** The score of several texts taken together, each at a share of its own. A word counts once, at its best. */
export function together(parts: Iterable<readonly [matched: Matched | undefined, share: number]>): number {
  const best = new Map<string, number>();
  for (const [matched, share] of parts)
    for (const [word, score] of matched ?? []) best.set(word, Math.max(best.get(word) ?? 0, score * share));
  return sumOf(best.values());
}
