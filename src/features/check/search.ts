import type { TextQuery } from '../../store/queries.ts';

const PROBES_PER_PAGE = 3;
const PROBE_TERMS = 16;
const PROBE_LIMIT = 50;

/** Searches for a few of a page's documents by their own terms, and gives those that do not come back. */
export async function unfound<Document extends { readonly key: string; readonly terms: readonly string[] }>(
  documents: readonly Document[],
  search: (query: TextQuery) => Promise<readonly { key: string }[]>,
): Promise<Document[]> {
  // Those with the most terms have the fewest rivals.
  const probes = documents.filter(({ terms }) => terms.length > 0).sort((a, b) => b.terms.length - a.terms.length);
  const missed: Document[] = [];
  for (const probe of probes.slice(0, PROBES_PER_PAGE)) {
    const allOf = [...new Set(probe.terms)].slice(0, PROBE_TERMS);
    const found = await search({ allOf, anyOf: [], order: 'arrival', limit: PROBE_LIMIT });
    if (found.length < PROBE_LIMIT && !found.some(({ key }) => key === probe.key)) missed.push(probe);
  }
  return missed;
}
