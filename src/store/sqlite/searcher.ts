import { ALWAYS, DAWN, type Interval } from '../../timeline/intervals.ts';
import type { ClaimQuery, Corpus, TextQuery } from '../queries.ts';
import type { Claim } from '../records.ts';
import type { Searcher } from '../store.ts';
import type { Parameters } from './connection.ts';
import { byRelevance, type Matches, newestFirst, passing } from './matches.ts';
import type { PostingList } from './posting-list.ts';
import { type Postings, STRUCTURED, scopeTerm } from './postings.ts';
import { EVERYWHERE, type SeqRange, seqRangesFor } from './search-blocks.ts';
import {
  CLAIM_COLUMNS,
  type ClaimColumns,
  type Head,
  knownAtMoment,
  MESSAGE_COLUMNS,
  messageConditions,
  OWN_TIME,
  ROW_BOUNDS,
  ROW_COLUMNS,
  rowConditions,
  type Session,
  splitTerms,
  toClaim,
  toMessage,
  toRow,
  type VersionColumns,
} from './sql.ts';

const CLAIMS = 'CROSS JOIN claims c ON c.seq = hit.value';
const MAX_LOOKED_UP = 4096;

interface Shape {
  readonly columns: string;
  readonly joins: string;
  readonly where: string;
}

/** `postings` gives the lists as this transaction sees them. */
export function searcher(session: Session, head: Head, postings: () => Postings): Searcher {
  const { db, dataset } = session;
  // Most searches are about now, and can pass over next to nothing.
  const rangesFor = (corpus: Corpus, window: Interval, knownAt: number): readonly SeqRange[] =>
    window.from === DAWN && Math.min(window.to, knownAt) >= head.clock
      ? EVERYWHERE
      : seqRangesFor(session, corpus, window, knownAt);

  /** Can be read any number of times, each from the start. */
  function matchesOf(corpus: Corpus, query: TextQuery, ranges: readonly SeqRange[]): () => Matches {
    const index = postings();
    const listsOf = (terms: readonly string[]): PostingList[] =>
      [...new Set(terms)].map((term) => index.listOf(corpus, dataset, term));
    const { anyOf, allOf, favoured = [], order } = query;
    const lists = { anyOf: listsOf(anyOf), allOf: listsOf(allOf), favoured: listsOf(favoured) };
    if (order === 'arrival') return () => newestFirst(lists, ranges);
    const ranked = byRelevance(lists, ranges, head[corpus], (seqs) => index.lengthsOf(corpus, seqs));
    return () => {
      let taken = 0;
      return (count) => {
        taken += count;
        return ranked.slice(taken - count, taken);
      };
    };
  }

  /** Looks matches up in order, until enough of them have passed the filter. */
  function lookUp<Found>(next: Matches, limit: number, { columns, joins, where }: Shape, filter: Parameters): Found[] {
    const sql = `SELECT ${columns} FROM json_each(:seqs) hit ${joins} WHERE ${where} ORDER BY hit.rowid LIMIT +:limit`;
    const found: Found[] = [];
    for (let count = 2 * limit; found.length < limit; count = Math.min(4 * count, MAX_LOOKED_UP)) {
      const seqs = next(count);
      if (seqs.length === 0) break;
      const parameters = { ...filter, seqs: JSON.stringify(seqs), limit: limit - found.length };
      for (const record of db.all<Found>(sql, parameters)) found.push(record);
    }
    return found;
  }

  function ofKind(next: Matches, { scopes, structured }: ClaimQuery): Matches {
    if (!scopes && structured === undefined) return next;
    const listOf = (term: string): PostingList => postings().listOf('claims', dataset, term);
    const inScopes = scopes?.map((scope) => listOf(scopeTerm(scope)));
    const withStructure = structured === undefined ? undefined : listOf(STRUCTURED);
    return passing(
      next,
      (seq) => (inScopes?.some((list) => list.has(seq)) ?? true) && withStructure?.has(seq) === structured,
    );
  }

  function searchClaims(queries: readonly ClaimQuery[]): Claim[][] {
    // The facts of one batch find the same claims, and neighbouring queries often differ only in their filters.
    const claims = new Map<number, Claim>();
    let last: { words: string; matches: () => Matches } | undefined;
    return queries.map((query) => {
      const words = [query.order, query.anyOf, query.allOf, query.favoured].join(' ');
      if (last?.words !== words) last = { words, matches: matchesOf('claims', query, EVERYWHERE) };
      const seqs = ofKind(last.matches(), query)(query.limit);
      const missing = seqs.filter((seq) => !claims.has(seq));
      const sql = `SELECT c.seq, ${CLAIM_COLUMNS} FROM json_each(:seqs) hit ${CLAIMS}`;
      const found =
        missing.length === 0 ? [] : db.all<ClaimColumns & { seq: number }>(sql, { seqs: JSON.stringify(missing) });
      for (const columns of found) claims.set(columns.seq, toClaim(columns));
      return seqs.flatMap((seq) => claims.get(seq) ?? []);
    });
  }

  return {
    async countTerms(corpus, terms, cap) {
      const index = postings();
      const counts = new Map(terms.map((term) => [term, index.count(corpus, dataset, term, cap)]));
      return { documents: head[corpus], counts };
    },

    searchClaims: async (queries) => searchClaims(queries),

    async searchRows(query, filter) {
      const conditions = rowConditions(filter);
      const shape = {
        columns: `${ROW_COLUMNS}, c.terms`,
        joins: `${CLAIMS} CROSS JOIN row_tags t ON t.dataset = c.dataset AND t.tag = 'c:' || c.key
          CROSS JOIN resolved_rows r ON r.seq = t.row`,
        where: `((${ROW_BOUNDS[filter.match]}) OR (${ROW_BOUNDS.overridden})) AND r.valid_from < r.valid_to
          AND t.valid_from < :to AND ${knownAtMoment('r')} AND ${conditions.sql}`,
      };
      const parameters = { ...conditions.parameters, knownAt: filter.knownAt };
      const starts = filter.match === 'started' ? filter.window : { from: DAWN, to: filter.window.to };
      const matches = matchesOf('claims', query, rangesFor('claims', starts, filter.knownAt))();
      return lookUp<VersionColumns & { terms: string }>(ofKind(matches, query), query.limit, shape, parameters).map(
        (found) => ({
          row: toRow(found),
          terms: splitTerms(found.terms),
        }),
      );
    },

    async searchMessages(query, filter) {
      const conditions = messageConditions(filter);
      const inWindow = `((${OWN_TIME}) OR EXISTS (SELECT 1 FROM message_periods p
        WHERE p.message = m.seq AND p.period_from < :to AND p.period_to > :from))`;
      const shape = {
        columns: MESSAGE_COLUMNS,
        joins: 'CROSS JOIN messages m ON m.seq = hit.value',
        where: `${conditions.sql} AND ${filter.window ? inWindow : '1'}`,
      };
      const ranges = rangesFor('messages', filter.window ?? ALWAYS, filter.knownAt);
      const matches = matchesOf('messages', query, ranges)();
      return lookUp<{ body: string; terms: string }>(matches, query.limit, shape, conditions.parameters).map(toMessage);
    },
  };
}
