import { ALWAYS } from '../../timeline/intervals.ts';
import type { LogRecords } from '../records.ts';
import type { LedgerReader } from '../store.ts';
import { ANY, forEach, inIndexOrder, type Session, seek } from './cypher.ts';
import { IN_SPAN, readPage } from './pages.ts';
import { toFact, toMessage, toRecord } from './properties.ts';

const KINDS: { [Kind in keyof LogRecords]: readonly [label: string, read: (node: never) => LogRecords[Kind]] } = {
  messages: ['Message', toMessage],
  facts: ['Fact', toFact],
  findings: ['Verdict', toRecord],
  rulings: ['Ruling', toRecord],
};

export function ledgerReader(session: Session): LedgerReader {
  return {
    async entries(ledger, keys) {
      const cypher = `${seek('n:Entry', { ledger: '= $ledger', key: '= value' })} RETURN n.body`;
      return (await forEach<string>(session, keys, cypher, { ledger })).map((body) => JSON.parse(body));
    },

    async listEntries(ledger, page) {
      const found = await readPage<{ body: string }>(session, page, {
        found: 'n',
        time: 'at',
        span: ALWAYS,
        ranges: [inIndexOrder('n:Entry', { ledger: '= $ledger', at: IN_SPAN, key: ANY })],
        wanted: { cypher: 'true', parameters: { ledger } },
      });
      return found.map(({ body }) => JSON.parse(body));
    },

    async scan(kind, after, limit) {
      const [label, read] = KINDS[kind];
      const { match, sortedBy } = inIndexOrder(`n:${label}`, { seq: '> $after' });
      const cypher = `${match} WITH n ORDER BY ${sortedBy.join(', ')} LIMIT $limit RETURN properties(n)`;
      const found = await session.run<{ seq: number }>(cypher, { after, limit });
      return found.map((node) => ({ seq: node.seq, record: read(node as never) }));
    },
  };
}
