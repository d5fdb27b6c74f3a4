import { join } from 'node:path';
import type { CheckReader, Filings, Flaw, Integrity, Repairer, Repairs } from '../integrity.ts';
import { withPlacements } from '../placements.ts';
import { commit, FILED_BY_TOPIC } from './commit.ts';
import { Connection, explained, FILE_NAME } from './connection.ts';
import { indexReader } from './index-reader.ts';
import { FORGET_POSTINGS, inspectFile, mendFile } from './integrity-file.ts';
import { RULES } from './integrity-rules.ts';
import { ledgerReader } from './ledger-reader.ts';
import { logReader } from './log-reader.ts';
import { Postings } from './postings.ts';
import { searcher } from './searcher.ts';
import {
  CLAIM_COLUMNS,
  type ClaimColumns,
  EDGE_COLUMNS,
  headOf,
  inList,
  ROW_COLUMNS,
  type Session,
  toClaim,
  toEdge,
  toRow,
  type VersionColumns,
} from './sql.ts';

/** Takes one call at a time. */
export class SqliteIntegrity implements Integrity {
  private readonly db: Connection;

  constructor(folder: string) {
    this.db = new Connection(join(folder, FILE_NAME));
  }

  inspectStore(): Promise<Flaw[]> {
    return this.explaining(() => {
      // On a used connection, FTS5 checks the segments that it last saw, and misses those that a server has merged.
      const fresh = new Connection(this.db.path);
      try {
        return inspectFile(fresh);
      } finally {
        fresh.close();
      }
    });
  }

  mendStore(): Promise<void> {
    return this.transaction('BEGIN IMMEDIATE', () => mendFile(this.db));
  }

  datasets(): Promise<string[]> {
    return this.explaining(() => this.db.column('SELECT name FROM datasets WHERE clock > 0 ORDER BY name'));
  }

  inspect(name: string): Promise<Flaw[]> {
    return this.transaction('BEGIN', () => {
      const { dataset } = this.open(name).session;
      const flaws: Flaw[] = [];
      for (const { find, fix, ...flaw } of RULES) {
        const [count = 0] = this.db.column<number>(`SELECT count(*) FROM (${find})`, { dataset });
        if (count > 0) flaws.push({ ...flaw, count });
        if (count > 0 && flaw.blocking) break;
      }
      return flaws;
    });
  }

  async mend(name: string): Promise<void> {
    for (const { find, fix } of RULES) {
      // Looked for outside the write lock, so that a sound table never holds up a server's writes.
      const { dataset } = this.open(name).session;
      if ((await this.explaining(() => this.db.all(`SELECT 1 FROM (${find}) LIMIT 1`, { dataset }))).length === 0) {
        continue;
      }
      await this.transaction('BEGIN IMMEDIATE', () => {
        for (const sql of fix) this.db.run(sql, { dataset });
      });
    }
  }

  read<T>(dataset: string, work: (reader: CheckReader) => Promise<T>): Promise<T> {
    return this.transaction('BEGIN', () => work(this.open(dataset).checkReader));
  }

  write<T>(dataset: string, work: (repairer: Repairer) => Promise<T>): Promise<T> {
    return this.transaction('BEGIN IMMEDIATE', () => {
      const { session, checkReader } = this.open(dataset);
      return work({ ...checkReader, ...repairs(session), commit: async (batch) => commit(session, batch) });
    });
  }

  async close(): Promise<void> {
    this.db.close();
  }

  private open(name: string): { session: Session; checkReader: CheckReader } {
    const head = headOf(this.db, name);
    const session = { db: this.db, dataset: head.id };
    // Posting lists are read afresh, since it is the stored ones that are in question.
    const postings = (): Postings => {
      const lists = new Postings(this.db);
      lists.refresh();
      return lists;
    };
    const search = searcher(session, head, postings);
    const reader = withPlacements({
      ...logReader(session),
      ...indexReader(session),
      ...search,
      ...ledgerReader(session),
    });
    return { session, checkReader: { clock: head.clock, ...reader, ...filings(session) } };
  }

  private transaction<T>(begin: string, work: () => T | Promise<T>): Promise<T> {
    return this.explaining(async () => {
      this.db.run(begin);
      const value = await work();
      this.db.run('COMMIT');
      return value;
    });
  }

  private async explaining<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (this.db.inTransaction) this.db.run('ROLLBACK');
      throw explained(error, this.db.path);
    }
  }
}

function filings({ db, dataset }: Session): Filings {
  return {
    async topicsAfter(name, limit) {
      const page = (table: string): string => `SELECT topic FROM (SELECT DISTINCT topic FROM ${table}
        WHERE dataset = :dataset AND topic > :name ORDER BY topic LIMIT :limit)`;
      return db.column(`${FILED_BY_TOPIC.map(page).join(' UNION ')} ORDER BY 1 LIMIT :limit`, { dataset, name, limit });
    },

    async topicsOfFacts(ids) {
      const sql = `SELECT id, topic FROM facts WHERE dataset = :dataset AND id ${inList('ids')}`;
      const found = db.all<{ id: string; topic: string }>(sql, { dataset, ids: JSON.stringify(ids) });
      return new Map(found.map(({ id, topic }) => [id, topic]));
    },

    async derivedUnder(topics) {
      const select = <Columns>(columns: string, from: string): Columns[] =>
        db.all(`SELECT ${columns} FROM ${from} WHERE dataset = :dataset AND topic ${inList('topics')}`, {
          dataset,
          topics: JSON.stringify(topics),
        });
      return {
        claims: select<ClaimColumns>(CLAIM_COLUMNS, 'claims c INDEXED BY claims_by_topic').map(toClaim),
        rows: select<VersionColumns>(ROW_COLUMNS, 'resolved_rows r INDEXED BY rows_by_topic').map(toRow),
        edges: select<VersionColumns>(EDGE_COLUMNS, 'contradicts e INDEXED BY edges_by_topic').map(toEdge),
      };
    },
  };
}

function repairs({ db, dataset }: Session): Repairs {
  return {
    async removeClaims(keys) {
      db.run(`DELETE FROM claims WHERE dataset = :dataset AND key ${inList('keys')}`, {
        dataset,
        keys: JSON.stringify(keys),
      });
    },

    // No trigger follows this column, since nothing else ever changes a message.
    async setTerms(messages) {
      const one = 'WHERE dataset = :dataset AND key = :key';
      for (const { key, terms } of messages) {
        for (const sql of [
          `INSERT INTO messages_text (messages_text, rowid, tokens) SELECT 'delete', seq, tokens FROM messages ${one}`,
          `UPDATE messages SET terms = :terms ${one}`,
          `INSERT INTO messages_text (rowid, tokens) SELECT seq, tokens FROM messages ${one}`,
        ]) {
          db.run(sql, { dataset, key, terms: terms.join(' ') });
        }
      }
      db.run(FORGET_POSTINGS);
    },
  };
}
