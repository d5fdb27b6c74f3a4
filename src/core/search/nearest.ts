import { vectorKey } from '../../store/model-records.ts';
import type { Corpus } from '../../store/queries.ts';
import type { Reader } from '../../store/store.ts';
import { compareText } from '../../timeline/order.ts';
import type { Context } from '../call/operation.ts';
import { similarityTo } from './encoding.ts';
import { indexOf, type VectorIndex } from './vector-index.ts';

/** Signs order vectors only roughly, so more are looked at than are wanted. */
const SHORTLIST_FACTOR = 3;

/** A text's vector, and the stored ones that it is compared with. */
export interface Meaning {
  readonly vector: Float32Array;
  readonly model: string;
  readonly index: VectorIndex;
  /** Vectors that were stored later are left out, so that every page of a search has the same ones. */
  readonly upTo: number;
}

/** By the key of a message or a claim. Those with no vector are left out. */
export async function similarities(
  store: Reader,
  { vector, model, index, upTo }: Meaning,
  corpus: Corpus,
  keys: readonly string[],
): Promise<Map<string, number>> {
  const wanted = new Map(keys.map((key) => [vectorKey(corpus, key), key]));
  const found = new Map<string, number>();
  for (const entry of wanted.size === 0 ? [] : await store.entries('vectors', [...wanted.keys()])) {
    if (entry.model === model && entry.at <= upTo)
      found.set(wanted.get(entry.key) as string, similarityTo(vector, entry.values));
    wanted.delete(entry.key);
  }
  for (const key of wanted.values()) index.tables[corpus].delete(key);
  return found;
}

/** For each vector, the claims of any scope and time that are most like it, best first. */
export async function nearestClaims(
  { store, caller, models: { local } }: Context,
  vectors: readonly Float32Array[],
  limit: number,
): Promise<{ claim: string; similarity: number }[][]> {
  if (!local) return vectors.map(() => []);
  const index = indexOf(local, caller.dataset);
  await index.catchUp(store);
  const lists = [];
  for (const vector of vectors) {
    const meaning = { vector, model: local.embedder, index, upTo: store.clock };
    const keys = index.tables.claims.nearest(vector, limit * SHORTLIST_FACTOR, store.clock);
    const found = [...(await similarities(store, meaning, 'claims', keys))];
    found.sort(([a, first], [b, second]) => second - first || compareText(a, b));
    lists.push(found.slice(0, limit).map(([claim, similarity]) => ({ claim, similarity })));
  }
  return lists;
}
