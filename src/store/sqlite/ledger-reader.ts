import type { LogRecords } from '../records.ts';
import type { LedgerReader } from '../store.ts';
import type { Parameters } from './connection.ts';
import { inList, MESSAGE_COLUMNS, paged, type Session, toMessage } from './sql.ts';

export function ledgerReader({ db, dataset }: Session): LedgerReader {
  const select = <Entry>(rest: string, parameters: Parameters): Entry[] =>
    db
      .column<string>(`SELECT body FROM ledgers WHERE dataset = :dataset AND ledger = +:ledger ${rest}`, {
        dataset,
        ...parameters,
      })
      .map((body) => JSON.parse(body));

  return {
    entries: async (ledger, keys) => select(`AND key ${inList('keys')}`, { ledger, keys: JSON.stringify(keys) }),

    async listEntries(ledger, page) {
      const { sql, parameters } = paged('at', 'key', page);
      return select(sql, { ledger, ...parameters });
    },

    async scan<Kind extends keyof LogRecords>(kind: Kind, after: number, limit: number) {
      // The table of findings has a name of its own.
      const table = kind === 'findings' ? 'verdicts' : kind;
      const found = db.all<{ seq: number; body: string; terms: string }>(
        `SELECT seq, ${kind === 'messages' ? MESSAGE_COLUMNS : 'body'} FROM ${table} m INDEXED BY ${table}_by_arrival
         WHERE dataset = :dataset AND seq > :after ORDER BY seq LIMIT +:limit`,
        { dataset, after, limit },
      );
      return found.map((row) => ({
        seq: row.seq,
        record: (kind === 'messages' ? toMessage(row) : JSON.parse(row.body)) as LogRecords[Kind],
      }));
    },
  };
}
