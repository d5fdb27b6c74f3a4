import { keepRecent } from '../../shared/recent.ts';
import type { Corpus } from '../queries.ts';

// Counting a common term up to the cap costs more than the search that follows, and records are only added. So a count
// that reached its cap holds until something is purged, which gives the dataset a new generation.

const MAX_CORPORA = 200;
const MAX_TERMS = 2000;

export class TermMinimums {
  generation: string | undefined;
  private readonly counts = new Map<string, number>();

  /** At least this many records hold the term. */
  of(term: string): number {
    return this.counts.get(term) ?? 0;
  }

  raise(term: string, count: number): void {
    if (this.counts.size < MAX_TERMS) this.counts.set(term, Math.max(count, this.of(term)));
  }

  /** Forgets what it knew of any other generation. */
  confirm(generation: string | undefined): void {
    if (generation !== this.generation) this.counts.clear();
    this.generation = generation;
  }
}

/** What one process knows of the common terms in the datasets that it has lately searched. */
export class CommonTerms {
  private readonly corpora = new Map<string, TermMinimums>();

  in(dataset: string, corpus: Corpus): TermMinimums {
    const key = `${corpus} ${dataset}`;
    const minimums = this.corpora.get(key) ?? new TermMinimums();
    keepRecent(this.corpora, key, minimums, MAX_CORPORA);
    return minimums;
  }
}
