import type { IndexedEdge, StoredFact } from '../../store/records.ts';
import { type Lens, rowOfEach } from './view.ts';

/** The contradiction between the rows that two facts are a part of. */
export async function edgeBetween(lens: Lens, facts: readonly StoredFact[]): Promise<IndexedEdge | undefined> {
  const ids = [...(await rowOfEach(lens, facts)).values()].map(({ id }) => id);
  const edges = await lens.store.edges({ facts: ids.slice(0, 1) }, lens.knownAt);
  return edges.find(({ first, second }) => ids.includes(first) && ids.includes(second));
}
