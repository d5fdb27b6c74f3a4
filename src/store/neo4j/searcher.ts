import type { ClaimQuery, Corpus, TermCounts, TextQuery } from '../queries.ts';
import type { Claim } from '../records.ts';
import type { Searcher } from '../store.ts';
import type { CommonTerms } from './common-terms.ts';
import { ANY, forEach, inIndexOrder, type Parameters, type Session } from './cypher.ts';
import { knownAtMoment, messageConditions, NAMES_WINDOW, ROW_BOUNDS, rowConditions } from './filters.ts';
import { type ClaimNode, type MessageNode, type RowNode, toClaim, toMessage, toRow } from './properties.ts';
import { luceneQuery, quotedTerm, tokenPrefix, toTerms, toTokens } from './tokens.ts';

const NODES: Record<Corpus, string> = { claims: 'c:Claim', messages: 'm:Message' };
/** Reading this many records costs no more than sorting the matches of a term that this many hold. */
const NEWEST = 2000;

/** Lucene can filter on nothing but tokens, so matches are sorted first and then filtered until there are enough. */
function matches(corpus: Corpus, search: string): string {
  const [node] = NODES[corpus].split(':');
  return `CALL db.index.fulltext.queryNodes('${corpus}_text', ${search}.lucene) YIELD node AS ${node}, score
    WITH ${node}, CASE WHEN ${search}.byRelevance THEN score ELSE 0 END AS rank ORDER BY rank DESC, ${node}.seq DESC
    WITH ${node} WHERE ${node}.dataset = $dataset`;
}

function matchesAmongNewest(corpus: Corpus): string {
  const [[node], { match, sortedBy }] = [NODES[corpus].split(':'), inIndexOrder(NODES[corpus], { seq: ANY })];
  return `${match} WITH ${node} ORDER BY ${sortedBy.join(' DESC, ')} DESC LIMIT ${NEWEST}
    WITH ${node} WHERE any(token IN $tokens WHERE ' ' + ${node}.tokens + ' ' CONTAINS token)`;
}

function claimKind(search: string): string {
  return `(${search}.scopes IS NULL OR c.scope IN ${search}.scopes)
    AND (${search}.structured IS NULL OR ${search}.structured = (c.question IS NOT NULL))`;
}

export function searcher(session: Session, common: () => CommonTerms): Searcher {
  const prefix = tokenPrefix(session.dataset);
  const searchFor = (query: TextQuery & Partial<ClaimQuery>): Parameters => ({
    lucene: luceneQuery(prefix, query),
    byRelevance: query.order === 'relevance',
    scopes: query.scopes,
    structured: query.structured,
  });

  async function countTerms(corpus: Corpus, terms: readonly string[], cap: number): Promise<TermCounts> {
    const minimums = common().in(session.dataset, corpus);
    const { generation } = minimums;
    const asked = terms.filter((term) => minimums.of(term) < cap);
    const [found] = await session.run<{ documents: number; generation?: string; counts: number[] }>(
      `MATCH (d:Dataset {dataset: $dataset}) USING INDEX SEEK d:Dataset(dataset)
       RETURN {documents: d.${corpus}, generation: d.generation, counts: [term IN $terms |
         COUNT { CALL db.index.fulltext.queryNodes('${corpus}_text', term, {limit: $cap}) YIELD node RETURN node }]}`,
      { terms: asked.map((term) => quotedTerm(prefix, term)), cap },
    );
    minimums.confirm(found?.generation);
    if (found?.generation !== generation && asked.length < terms.length) return countTerms(corpus, terms, cap);
    const counts = new Map(terms.map((term) => [term, cap]));
    for (const [index, term] of asked.entries()) {
      counts.set(term, found?.counts[index] ?? 0);
      if (found?.counts[index] === cap) minimums.raise(term, cap);
    }
    return { documents: found?.documents ?? 0, counts };
  }

  /** `rest` goes on from a WHERE on each match, and ends with the query's limit. */
  async function search<Found>(corpus: Corpus, query: ClaimQuery, rest: string, filter: Parameters): Promise<Found[]> {
    const { anyOf, allOf, order, limit } = query;
    const parameters = { ...filter, search: searchFor(query), limit };
    const minimums = common().in(session.dataset, corpus);
    if (order === 'arrival' && allOf.length === 0 && anyOf.some((term) => minimums.of(term) >= NEWEST)) {
      const tokens = anyOf.map((term) => ` ${toTokens(prefix, [term])} `);
      const found = await session.run<Found>(`${matchesAmongNewest(corpus)} ${rest}`, { ...parameters, tokens });
      if (found.length === limit) return found;
    }
    return session.run(`${matches(corpus, '$search')} ${rest}`, parameters);
  }

  async function searchClaims(queries: readonly ClaimQuery[]): Promise<Claim[][]> {
    // The facts of one batch often ask alike, and find the same claims: each is searched for, and sent, once.
    const names = queries.map((query) => JSON.stringify(searchFor(query)));
    const searches = new Map(queries.map((query, index) => [names[index] as string, searchFor(query)]));
    const [found] = await forEach<{ hits: [string, string[]][]; claims: ClaimNode[] }>(
      session,
      [...searches].map(([name, search]) => ({ ...search, name })),
      `WITH value, COLLECT { ${matches('claims', 'value')} AND ${claimKind('value')} RETURN c LIMIT $limit } AS found
       WITH collect([value.name, [c IN found | c.key]]) AS hits, collect(found) AS lists
       RETURN {hits: hits, claims: COLLECT { UNWIND lists AS list UNWIND list AS c WITH DISTINCT c RETURN properties(c) }}`,
      // LIMIT cannot differ from one search to the next.
      { limit: queries.reduce((most, { limit }) => Math.max(most, limit), 0) },
    );
    const [hits, claims] = [new Map(found?.hits), new Map(found?.claims.map((node) => [node.key, toClaim(node)]))];
    return queries.map(({ limit }, index) =>
      (hits.get(names[index] as string) ?? []).slice(0, limit).map((key) => claims.get(key) as Claim),
    );
  }

  return {
    countTerms,
    searchClaims,

    async searchRows(query, filter) {
      const conditions = rowConditions(filter);
      const found = await search<[RowNode, string]>(
        'claims',
        query,
        `AND ${claimKind('$search')}
         CALL (c) {
           MATCH (c)<-[:OF]-(r) WHERE ((${ROW_BOUNDS[filter.match]}) OR (${ROW_BOUNDS.overridden}))
             AND r.validFrom < r.validTo AND ${knownAtMoment('r')} AND ${conditions.cypher}
           RETURN r ORDER BY r.validFrom, r.key
         }
         RETURN [properties(r), c.tokens] LIMIT $limit`,
        { ...conditions.parameters, knownAt: filter.knownAt },
      );
      return found.map(([row, tokens]) => ({ row: toRow(row), terms: toTerms(tokens) }));
    },

    async searchMessages(query, filter) {
      const conditions = messageConditions(filter);
      const inWindow = filter.window ? `AND ((m.at >= $from AND m.at < $to) OR ${NAMES_WINDOW})` : '';
      const found = await search<MessageNode>(
        'messages',
        query,
        `AND ${conditions.cypher} ${inWindow} RETURN properties(m) LIMIT $limit`,
        conditions.parameters,
      );
      return found.map(toMessage);
    },
  };
}
