import type { Corpus } from '../../store/queries.ts';
import type { Reader } from '../../store/store.ts';
import { type Meaning, similarities } from './nearest.ts';

const WANTED = 60;
const SHORTLISTS = [90, 400] as const;
/** A view with fewer records than this is read whole. */
const SMALL_VIEW = 1000;
const LONGEST_SHORTLIST = 4000;

/** What one reader may see, in their window. */
export interface View<Item> {
  /** Of the records with these keys, those in view. */
  load(keys: readonly string[]): Promise<Item[]>;
  list(limit: number): Promise<Item[]>;
  keysOf(item: Item): readonly string[];
}

/** The records in view whose signs are nearest. What is out of view only makes the search go further. */
export async function nearestInView<Item>(
  store: Reader,
  meaning: Meaning,
  corpus: Corpus,
  { load, list, keysOf }: View<Item>,
): Promise<Item[]> {
  const nearest = (limit: number, among?: readonly string[]): string[] =>
    meaning.index.tables[corpus].nearest(meaning.vector, limit, meaning.upTo, among);
  const pick = (items: readonly Item[], shortlist?: readonly string[]): [Item[], number] => {
    const inView = new Set(items.flatMap(keysOf));
    const keys = shortlist?.filter((key) => inView.has(key)) ?? nearest(WANTED, [...inView]);
    const chosen = new Set(keys.slice(0, WANTED));
    return [items.filter((item) => keysOf(item).some((key) => chosen.has(key))), chosen.size];
  };

  const longest = nearest(SHORTLISTS[1]);
  if (longest.length === 0) return [];
  for (const size of SHORTLISTS) {
    const shortlist = longest.slice(0, size);
    const [items, count] = pick(await load(shortlist), shortlist);
    if (count === WANTED || shortlist.length < size) return items;
  }
  const listed = await list(SMALL_VIEW);
  if (listed.length < SMALL_VIEW) return pick(listed)[0];
  const shortlist = nearest(LONGEST_SHORTLIST);
  const [items, count] = pick(await load(shortlist), shortlist);
  // Erased vectors may be what is in the way. Asking for them drops them from the index.
  if (count < WANTED) await similarities(store, meaning, corpus, shortlist);
  return items;
}
