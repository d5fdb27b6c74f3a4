import { setImmediate as nextTurn } from 'node:timers/promises';
import type { LocalModels } from '../../models/ports.ts';
import { type StoredVector, vectorKey } from '../../store/model-records.ts';
import type { Corpus } from '../../store/queries.ts';
import type { Reader } from '../../store/store.ts';
import type { Runtime } from '../call/operation.ts';
import { decodeVector } from './encoding.ts';
import { SignTable } from './sign-table.ts';

/** The most entries that one transaction loads. */
const STEP = 1000;
/** Over all datasets. Past either, the indexes that were used longest ago are let go. */
const KEPT = { vectors: 1_000_000, datasets: 2000 } as const;
const CORPORA: readonly Corpus[] = ['claims', 'messages'];

/** The signs of one dataset's vectors. It only suggests keys: the ledger says what still exists. */
export class VectorIndex {
  tables = emptyTables();
  private readonly model: string;
  private last: StoredVector | undefined;
  private loading: Promise<void> | undefined;

  constructor(model: string) {
    this.model = model;
  }

  get size(): number {
    return this.tables.claims.size + this.tables.messages.size;
  }

  /** Loads one step of what any replica has stored since. True if that was all. */
  async catchUp(store: Reader): Promise<boolean> {
    const { last } = this;
    const start = last && { at: last.at, key: last.key };
    const listed = await store.listEntries('vectors', { order: 'oldest', start, limit: STEP });
    // Another transaction got here first.
    if (this.last !== last) return false;
    if (last && !isSame(listed[0], last)) {
      // It was erased, or the dataset was deleted or put back from a backup, so nothing that is held can be trusted.
      [this.tables, this.last] = [emptyTables(), undefined];
      return this.catchUp(store);
    }
    // On Neo4j a read can glimpse half of a later commit. It is then run again, but what it loaded would stay.
    const entries = listed.filter(({ at }) => at <= store.clock);
    for (const entry of entries.slice(last ? 1 : 0)) this.add(entry);
    return entries.length < STEP;
  }

  /** Loads all the rest, and lets other calls through between its steps. */
  load({ read }: Pick<Runtime, 'read'>): Promise<void> {
    const steps = async (): Promise<void> => {
      do await nextTurn();
      while (!(await read(({ store }) => this.catchUp(store))));
    };
    this.loading ??= steps().finally(() => {
      this.loading = undefined;
    });
    return this.loading;
  }

  private add(entry: StoredVector): void {
    const { key, at, model, values } = entry;
    for (const corpus of CORPORA) {
      const prefix = vectorKey(corpus, '');
      if (!key.startsWith(prefix)) continue;
      if (model === this.model) this.tables[corpus].set(key.slice(prefix.length), at, decodeVector(values));
      else this.tables[corpus].delete(key.slice(prefix.length));
    }
    this.last = entry;
  }
}

function emptyTables(): Record<Corpus, SignTable> {
  return { claims: new SignTable(), messages: new SignTable() };
}

function isSame(entry: StoredVector | undefined, other: StoredVector): boolean {
  return entry?.key === other.key && entry.at === other.at && entry.values === other.values;
}

const INDEXES = new WeakMap<LocalModels, Map<string, VectorIndex>>();

export function indexOf(models: LocalModels, dataset: string): VectorIndex {
  const indexes = INDEXES.get(models) ?? new Map<string, VectorIndex>();
  INDEXES.set(models, indexes);
  const index = indexes.get(dataset) ?? new VectorIndex(models.embedder);
  // A map keeps its order, so the first is the one that was used longest ago.
  indexes.delete(dataset);
  let held = index.size;
  for (const other of indexes.values()) held += other.size;
  for (const [name, other] of indexes) {
    if (held <= KEPT.vectors && indexes.size < KEPT.datasets) break;
    indexes.delete(name);
    held -= other.size;
  }
  indexes.set(dataset, index);
  return index;
}
