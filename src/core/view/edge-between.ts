import type { IndexedEdge, StoredFact } from '../../store/records.ts';
import { type ReadView, rowOfEach } from './view.ts';

/** The contradiction between the rows that two facts are a part of. */
export async function edgeBetween(view: ReadView, facts: readonly StoredFact[]): Promise<IndexedEdge | undefined> {
  const ids = [...(await rowOfEach(view, facts)).values()].map(({ id }) => id);
  const edges = await view.store.edges({ facts: ids.slice(0, 1) }, view.knownAt);
  return edges.find(({ first, second }) => ids.includes(first) && ids.includes(second));
}
