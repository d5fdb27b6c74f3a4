import type { ClaimQuery, Corpus, TextQuery } from '../queries.ts';
import type { Claim } from '../records.ts';
import type { Searcher } from '../store.ts';
import type { Parameters } from './connection.ts';
import {
  CLAIM_COLUMNS,
  type ClaimColumns,
  type Condition,
  inList,
  knownAtMoment,
  MESSAGE_COLUMNS,
  matchExpression,
  messageAudience,
  OWN_TIME,
  quotedTerm,
  ROW_BOUNDS,
  ROW_COLUMNS,
  rowAudience,
  type Session,
  splitTerms,
  toClaim,
  toMessage,
  toRow,
  type VersionColumns,
} from './sql.ts';

const CLAIMS = 'CROSS JOIN claims c ON c.seq = claims_text.rowid';

export function searcher({ db, dataset }: Session): Searcher {
  function search<Found>(
    corpus: Corpus,
    query: TextQuery,
    { columns, joins, where }: { columns: string; joins: string; where: string },
    parameters: Parameters,
  ): Found[] {
    const text = `${corpus}_text`;
    const order = query.order === 'relevance' ? `bm25(${text}), ${text}.rowid DESC` : `${text}.rowid DESC`;
    return db.all(
      `SELECT ${columns} FROM ${text} ${joins} WHERE ${text} MATCH :match AND ${where} ORDER BY ${order} LIMIT :limit`,
      { ...parameters, match: matchExpression(dataset, query), limit: query.limit },
    );
  }

  function searchClaims(query: ClaimQuery): Claim[] {
    const { sql, parameters } = claimKind(query);
    const shape = { columns: CLAIM_COLUMNS, joins: CLAIMS, where: sql };
    return search<ClaimColumns>('claims', query, shape, parameters).map(toClaim);
  }

  return {
    async countTerms(corpus, terms, cap) {
      const sql = `SELECT count(*) FROM (SELECT 1 FROM ${corpus}_text WHERE ${corpus}_text MATCH :match LIMIT :cap)`;
      const count = (term: string): number => db.column<number>(sql, { match: quotedTerm(dataset, term), cap })[0] ?? 0;
      const [documents = 0] = db.column<number>(`SELECT ${corpus} FROM datasets WHERE id = :dataset`, { dataset });
      return { documents, counts: new Map(terms.map((term) => [term, count(term)])) };
    },

    searchClaims: async (queries) => queries.map(searchClaims),

    async searchRows(query, filter) {
      const [audience, kind] = [rowAudience(filter), claimKind(query)];
      const shape = {
        columns: `${ROW_COLUMNS}, c.terms`,
        joins: `${CLAIMS} CROSS JOIN row_tags t ON t.dataset = c.dataset AND t.tag = 'c:' || c.key
          CROSS JOIN resolved_rows r ON r.seq = t.row`,
        where: `((${ROW_BOUNDS[filter.match]}) OR (${ROW_BOUNDS.overridden})) AND r.valid_from < r.valid_to
          AND t.valid_from < :to AND ${knownAtMoment('r')} AND ${audience.sql} AND ${kind.sql}`,
      };
      const parameters = { ...audience.parameters, ...kind.parameters, knownAt: filter.knownAt };
      return search<VersionColumns & { terms: string }>('claims', query, shape, parameters).map((found) => ({
        row: toRow(found),
        terms: splitTerms(found.terms),
      }));
    },

    async searchMessages(query, filter) {
      const audience = messageAudience(filter);
      const inWindow = `((${OWN_TIME}) OR EXISTS (SELECT 1 FROM message_periods p
        WHERE p.message = m.seq AND p.period_from < :to AND p.period_to > :from))`;
      const shape = {
        columns: MESSAGE_COLUMNS,
        joins: 'CROSS JOIN messages m ON m.seq = messages_text.rowid',
        where: `${audience.sql} AND ${filter.window ? inWindow : '1'}`,
      };
      return search<{ body: string; terms: string }>('messages', query, shape, audience.parameters).map(toMessage);
    },
  };
}

function claimKind({ scopes, structured }: ClaimQuery): Condition {
  const inScope = scopes ? `c.scope ${inList('scopes')}` : '1';
  const ofKind = structured === undefined ? '1' : `c.question IS ${structured ? 'NOT NULL' : 'NULL'}`;
  return { sql: `${inScope} AND ${ofKind}`, parameters: { scopes: JSON.stringify(scopes) } };
}
