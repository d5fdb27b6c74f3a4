import { join } from 'node:path';
import { withFactMemo } from '../fact-memo.ts';
import { withPlacements } from '../placements.ts';
import type { Backlog, DatasetSummary } from '../records.ts';
import type { Reader, Store, Writer } from '../store.ts';
import { commit } from './commit.ts';
import { Connection, FILE_NAME } from './connection.ts';
import { indexReader } from './index-reader.ts';
import { ledgerReader } from './ledger-reader.ts';
import { logReader } from './log-reader.ts';
import { Postings } from './postings.ts';
import { dropDataset, purge, scrub } from './removal.ts';
import { searcher } from './searcher.ts';
import { headOf, type Session } from './sql.ts';
import { Transactions } from './transactions.ts';

/** A write changes some 50 pages, so at SQLite's default of 1,000 one write in twenty would wait for a checkpoint. */
const CHECKPOINT_PAGES = 4000;
/** Enough for the indexes' upper levels. Each commit empties the other connections' caches anyway. */
const PAGE_CACHE_KB = 8000;

/** The embedded store: one SQLite file in a folder. */
export class SqliteStore implements Store {
  private readonly db: Connection;
  private readonly transactions: Transactions;
  private postings: Postings;

  constructor(folder: string) {
    this.db = new Connection(join(folder, FILE_NAME));
    this.db.all(`PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    this.db.run(`PRAGMA cache_size = -${PAGE_CACHE_KB}`);
    // A savepoint would otherwise copy the pages that a write changes into a temporary file.
    this.db.run('PRAGMA temp_store = MEMORY');
    this.postings = new Postings(this.db);
    // The lists may have taken in writes that were waiting for the commit that failed.
    this.transactions = new Transactions(this.db, () => {
      this.postings = new Postings(this.db);
    });
    // Finishes an erasure that was cut short. If it cannot, the next erasure or start tries again.
    void this.scrub().catch(() => {});
  }

  read<T>(dataset: string, work: (reader: Reader) => Promise<T>): Promise<T> {
    return this.transactions.read(() => work(withFactMemo(this.open(dataset).reader)));
  }

  write<T>(dataset: string, work: (writer: Writer) => Promise<T>): Promise<T> {
    return this.transactions.write(() => {
      this.db.run('INSERT OR IGNORE INTO datasets (name) VALUES (:dataset)', { dataset });
      const { reader, changing } = this.open(dataset);
      return work({
        ...reader,
        commit: async (batch) => commit(changing(), batch),
        purge: async (what) => purge(changing(), what),
      });
    });
  }

  datasets(): Promise<DatasetSummary[]> {
    return this.transactions.alone(async () =>
      this.db.all('SELECT name, clock, claims, messages FROM datasets WHERE clock > 0 ORDER BY name'),
    );
  }

  backlogs(): Promise<Backlog[]> {
    return this.transactions.alone(async () =>
      this.db.all(
        `SELECT name AS dataset, count(*) AS jobs, min(at) AS due FROM ledgers INDEXED BY waiting_jobs
         CROSS JOIN datasets d ON d.id = ledgers.dataset WHERE ledger = 'jobs' GROUP BY ledgers.dataset`,
      ),
    );
  }

  drop(dataset: string): Promise<void> {
    return this.transactions.write(async () => dropDataset(this.open(dataset).changing()));
  }

  scrub(): Promise<boolean> {
    return this.transactions.alone(async () => scrub(this.db));
  }

  async ping(): Promise<void> {
    await this.transactions.read(async () => this.db.all('SELECT 1 FROM datasets LIMIT 1'));
  }

  close(): Promise<void> {
    return this.transactions.close();
  }

  private open(name: string): { reader: Reader; changing(): Session } {
    const head = headOf(this.db, name);
    const session = { db: this.db, dataset: head.id };
    let [postings, refreshed] = [this.postings, false];
    const current = (): Postings => {
      if (!refreshed) postings.refresh();
      refreshed = true;
      return postings;
    };
    // A change may yet be rolled back, so the lasting lists never see it before it is committed.
    const changing = (): Session => {
      [postings, refreshed] = [new Postings(this.db), false];
      return session;
    };
    const reader = {
      clock: head.clock,
      ...logReader(session),
      ...indexReader(session),
      ...searcher(session, head, current),
      ...ledgerReader(session),
    };
    return { reader: withPlacements(reader), changing };
  }
}
