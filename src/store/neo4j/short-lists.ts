import { keepRecent } from '../../shared/recent.ts';
import type { Reader } from '../store.ts';

// Every search lists a few ledgers that are short or empty, such as the aliases, and each list is a round trip.
// Any write gives the dataset a new revision, so a list holds for as long as the revision that it was read at.

const MAX = { datasets: 200, lists: 16, entries: 20 } as const;

type Lists = Map<string, readonly unknown[]>;

export interface ListMemo {
  readonly reader: Reader;
  /** Call it only once the read is known to have seen no part of a later commit. */
  keep(): void;
}

/** What one process has lately listed of short ledgers. */
export class ShortLists {
  private readonly datasets = new Map<string, { readonly revision: string; readonly lists: Lists }>();

  /** The same reader, which asks the graph only for lists that are not known at this revision. */
  around(reader: Reader, dataset: string, revision: string): ListMemo {
    const earlier = this.datasets.get(dataset);
    const lists: Lists = new Map(earlier?.revision === revision ? earlier.lists : []);
    const listEntries: Reader['listEntries'] = async (ledger, page) => {
      const key = JSON.stringify([ledger, page]);
      const known = lists.get(key);
      if (known) return [...known] as never;
      const entries = await reader.listEntries(ledger, page);
      if (entries.length <= MAX.entries && lists.size < MAX.lists) lists.set(key, [...entries]);
      return entries;
    };
    const keep = (): void => keepRecent(this.datasets, dataset, { revision, lists }, MAX.datasets);
    return { reader: { ...reader, listEntries }, keep };
  }
}
