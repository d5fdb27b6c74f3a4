import { DAWN, FOREVER } from '../../timeline/intervals.ts';
import type { EdgeFilter, EdgeSelector, Page, RowFilter, RowSelector, VersionQuery } from '../queries.ts';
import type { IndexedEdge, IndexedRow, VersionRef } from '../records.ts';
import type { IndexReader } from '../store.ts';
import { ANY, type Bounds, forEach, inIndexOrder, type Range, residual, type Session, seek } from './cypher.ts';
import { inView, knownAtMoment, ROW_BOUNDS, rowConditions } from './filters.ts';
import { IN_SPAN, type List, readPage } from './pages.ts';
import { type EdgeProperties, type RowNode, toEdge, toRow } from './properties.ts';
import { newsList, rowList } from './row-lists.ts';

export function indexReader(session: Session): IndexReader {
  function rows(selector: RowSelector, knownAt: number): Promise<RowNode[]> {
    const select = (values: readonly string[], match: string): Promise<RowNode[]> =>
      forEach(
        session,
        values,
        `${match} WITH DISTINCT r WHERE ${knownAtMoment('r')} RETURN properties(r) ORDER BY r.validFrom, r.key`,
        { knownAt },
      );
    if ('topic' in selector)
      return select([selector.topic], seek('r:Row', { topic: '= value', knownTo: '> $knownAt' }));
    if ('ids' in selector) return select(selector.ids, `${seek('f:Fact', { id: '= value' })} MATCH (f)-[:HELD]->(r)`);
    return select(selector.claims, `${seek('c:Claim', { key: '= value' })} MATCH (c)<-[:OF]-(r)`);
  }

  async function listRows(list: List, page: Page): Promise<IndexedRow[]> {
    return (await readPage<RowNode>(session, page, list)).map(toRow);
  }

  async function rowsMentioning(entities: readonly string[], filter: RowFilter, each: number): Promise<IndexedRow[]> {
    const [{ match, sortedBy }, conditions] = [
      inIndexOrder('e:MENTIONS', { entity: '= value', seq: ANY }),
      rowConditions(filter),
    ];
    const cypher = `CALL (value) {
        ${match} WITH origin ORDER BY ${sortedBy.join(' DESC, ')} DESC
        MATCH (origin)-[:HELD]->(r) WHERE ${ROW_BOUNDS[filter.match]} AND r.validFrom < r.validTo
          AND ${knownAtMoment('r')} AND ${conditions.cypher}
        RETURN r LIMIT $each
      } WITH DISTINCT r RETURN properties(r)`;
    const parameters = { ...conditions.parameters, knownAt: filter.knownAt, each };
    return (await forEach<RowNode>(session, entities, cypher, parameters)).map(toRow);
  }

  function edges(selector: EdgeSelector, knownAt: number): Promise<EdgeProperties[]> {
    if ('id' in selector) {
      const latest = 'AND e.knownFrom <= $knownAt RETURN properties(e) ORDER BY e.knownFrom DESC LIMIT 1';
      return session.run(`${seek('e:CONTRADICTS', { id: '= $id' })} ${latest}`, { id: selector.id, knownAt });
    }
    const cypher = `${seek('f:Fact', { id: '= value' })} MATCH (f)-[e:CONTRADICTS]-()
      WITH DISTINCT e WHERE ${knownAtMoment('e')} RETURN properties(e) ORDER BY e.learnedAt, e.key`;
    return forEach(session, selector.facts, cypher, { knownAt });
  }

  async function listEdges({ knownAt, viewer, status }: EdgeFilter, page: Page): Promise<IndexedEdge[]> {
    const view = inView('e', viewer);
    const range = (kind: Bounds, where?: string): Range => ({
      ...inIndexOrder('e:CONTRADICTS', { ...kind, learnedAt: IN_SPAN, key: ANY }),
      where,
    });
    const closed = status && range({ closedAs: '= $status' }, 'e.openUntil <= $knownAt');
    const found = await readPage<EdgeProperties>(session, page, {
      found: 'e',
      time: 'learnedAt',
      span: { from: DAWN, to: knownAt + 1 },
      ranges: [status === 'open' ? range({ isDispute: '= true' }, 'e.openUntil > $knownAt') : (closed ?? range({}))],
      wanted: {
        cypher: `${knownAtMoment('e')} AND ${view.cypher}`,
        parameters: { ...view.parameters, knownAt, status },
      },
    });
    return found.map(toEdge);
  }

  async function versions(queries: readonly VersionQuery[]): Promise<Versions[]> {
    // A topic that this write begins has no versions yet.
    const asked = queries
      .map(({ topics, since, rowKeys, edgeKeys }, index) => ({ topics, since, rowKeys, edgeKeys, index }))
      .filter(({ topics, rowKeys, edgeKeys }) => topics.length + rowKeys.length + edgeKeys.length > 0);
    const cypher = `RETURN [value.index, {
      rows: ${versionsOf('v:Row', 'rowKeys')}, edges: ${versionsOf('v:CONTRADICTS', 'edgeKeys')} }]`;
    const found = new Map(await forEach<[number, Versions]>(session, asked, cypher));
    return queries.map((_, index) => found.get(index) ?? { rows: [], edges: [] });
  }

  return {
    rows: async (selector, knownAt) => (await rows(selector, knownAt)).map(toRow),
    listRows: (filter, page) => listRows(rowList(filter), page),
    rowsMentioning,
    listNews: (filter, page) => listRows(newsList(filter), page),
    edges: async (selector, knownAt) => (await edges(selector, knownAt)).map(toEdge),
    listEdges,
    versions,
  };
}

interface Versions {
  rows: VersionRef[];
  edges: VersionRef[];
}

function versionsOf(target: string, keys: string): string {
  const reference = 'RETURN v {.key, .knownFrom, .knownTo, .digest}';
  return `COLLECT {
      UNWIND value.topics AS topic ${seek(target, { topic: '= topic', knownTo: '>= value.since' })}
      ${residual(`v.knownTo < ${FOREVER} OR v.knownFrom >= value.since`)} ${reference}
    } + COLLECT {
      UNWIND value.${keys} AS key ${seek(target, { key: '= key', knownFrom: '< value.since' })}
      ${residual(`v.knownTo = ${FOREVER}`)} ${reference}
    }`;
}
