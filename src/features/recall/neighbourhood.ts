import type { Query } from '../../core/search/query.ts';
import { queryTerms } from '../../language/terms.ts';

/** How many of the best hits lend their entities to the others. */
export const LENDERS = 3;

/**
 * For each hit, from 0 to 1, how closely an entity ties it to one of the best hits. Entities that the query names have
 * had their say already, and one that many hits share says little.
 */
export function ties<Hit>(
  hits: readonly Hit[],
  termsOf: (hit: Hit) => readonly string[],
  lent: ReadonlyMap<Hit, readonly string[]>,
  query: Query,
): Map<Hit, number> {
  const tied = new Map<Hit, number>();
  for (const [lender, entities] of lent) {
    for (const terms of entities.map(queryTerms)) {
      if (terms.every((term) => query.terms.includes(term))) continue;
      const sharing = hits.filter((hit) => hit !== lender && terms.every((term) => termsOf(hit).includes(term)));
      for (const hit of sharing) tied.set(hit, Math.max(tied.get(hit) ?? 0, 1 / Math.sqrt(sharing.length)));
    }
  }
  return tied;
}
