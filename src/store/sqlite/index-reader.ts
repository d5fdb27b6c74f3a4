import { DAWN, FOREVER } from '../../timeline/intervals.ts';
import { lanesInView } from '../../timeline/scope.ts';
import type { EdgeFilter, EdgeSelector, NewsFilter, Page, RowFilter, RowSelector, VersionQuery } from '../queries.ts';
import type { IndexedEdge, IndexedRow, VersionRef } from '../records.ts';
import type { IndexReader } from '../store.ts';
import type { Parameters } from './connection.ts';
import {
  claimTag,
  EDGE_COLUMNS,
  inList,
  inView,
  knownAtMoment,
  mergePages,
  paged,
  ROW_BOUNDS,
  ROW_COLUMNS,
  rowConditions,
  type Session,
  toEdge,
  toRow,
  type VersionColumns,
} from './sql.ts';

// Indexes are named in the queries: with no statistics the planner could pick one that walks a whole dataset.

const TAGGED = 'row_tags t CROSS JOIN resolved_rows r ON r.seq = t.row WHERE t.dataset = :dataset';

function rowsVia(index: string): string {
  return `resolved_rows r INDEXED BY ${index} WHERE r.dataset = :dataset`;
}

function edgesVia(index: string): string {
  return `contradicts e INDEXED BY ${index} WHERE e.dataset = :dataset`;
}

/** One index range that holds some of a list's rows. */
interface Range {
  readonly from: string;
  readonly bounds: string;
  readonly sortedBy?: readonly [time: string, key: string];
  readonly lane?: string;
}

function rangesFor({ match, viewer, subject, topics }: RowFilter): Range[] {
  const bounds = ROW_BOUNDS[match];
  const overridden = match === 'held' ? [] : [{ from: rowsVia('overridden_rows'), bounds: ROW_BOUNDS.overridden }];
  if (topics) return [{ from: rowsVia('rows_by_topic'), bounds }, ...overridden];
  if (subject) {
    const sortedBy = match === 'ended' ? undefined : (['t.valid_from', 't.key'] as const);
    const from = `${TAGGED} AND t.tag = :subject AND t.valid_from < :to`;
    return [
      { from: match === 'started' ? `${from} AND t.valid_from >= :from` : from, bounds, sortedBy },
      ...overridden,
    ];
  }
  if (match === 'ended') return [{ from: rowsVia('rows_by_end'), bounds }, ...overridden];
  const lanes = lanesInView(viewer);
  if (!lanes) return [{ from: rowsVia('rows_by_start'), bounds }, ...overridden];
  const from = `${rowsVia('rows_by_lane')} AND r.lane = :lane`;
  return [...lanes.map((lane) => ({ from, bounds, lane })), ...overridden];
}

export function indexReader({ db, dataset }: Session): IndexReader {
  const selectRows = (rest: string, parameters: Parameters): IndexedRow[] =>
    db.all<VersionColumns>(`SELECT ${ROW_COLUMNS} FROM ${rest}`, { dataset, ...parameters }).map(toRow);
  const selectEdges = (rest: string, parameters: Parameters): IndexedEdge[] =>
    db.all<VersionColumns>(`SELECT ${EDGE_COLUMNS} FROM ${rest}`, { dataset, ...parameters }).map(toEdge);

  function rows(selector: RowSelector, knownAt: number): IndexedRow[] {
    const select = (from: string, value: string): IndexedRow[] =>
      selectRows(`${from} AND ${knownAtMoment('r')}`, { knownAt, value });
    if ('topic' in selector) return select(`${rowsVia('rows_by_topic')} AND r.topic = :value`, selector.topic);
    if ('ids' in selector) {
      return select(`${rowsVia('rows_by_fact')} AND r.fact ${inList('value')}`, JSON.stringify(selector.ids));
    }
    return distinct(select(`${TAGGED} AND t.tag ${inList('value')}`, JSON.stringify(selector.claims.map(claimTag))));
  }

  function listRows(filter: RowFilter, page: Page): IndexedRow[] {
    const conditions = rowConditions(filter);
    const byEnd = filter.match === 'ended';
    const pages = rangesFor(filter).map(({ from, bounds, sortedBy, lane }) => {
      const [time, key] = sortedBy ?? [byEnd ? 'r.valid_to' : 'r.valid_from', 'r.key'];
      const order = paged(time, key, page);
      return selectRows(
        `${from} AND ${bounds} AND r.valid_from < r.valid_to AND ${knownAtMoment('r')} AND ${conditions.sql} ${order.sql}`,
        { ...conditions.parameters, ...order.parameters, knownAt: filter.knownAt, lane },
      );
    });
    return mergePages(pages, ({ from, to, key }) => ({ at: byEnd ? to : from, key }), page);
  }

  function rowsMentioning(entity: string, filter: RowFilter, limit: number): IndexedRow[] {
    const conditions = rowConditions(filter);
    return selectRows(
      `mentions m CROSS JOIN facts f ON f.seq = m.fact
       CROSS JOIN resolved_rows r INDEXED BY rows_by_fact ON r.dataset = m.dataset AND r.fact = f.id
       WHERE m.dataset = :dataset AND m.entity = :entity AND ${ROW_BOUNDS[filter.match]} AND r.valid_from < r.valid_to
         AND ${knownAtMoment('r')} AND ${conditions.sql} ORDER BY m.fact DESC LIMIT +:limit`,
      { ...conditions.parameters, knownAt: filter.knownAt, entity, limit },
    );
  }

  function listNews(filter: NewsFilter, page: Page): IndexedRow[] {
    const [conditions, order] = [rowConditions(filter), paged('r.known_from', 'r.key', page)];
    let from = rowsVia(filter.topics ? 'rows_by_topic' : 'rows_by_news');
    if (filter.subject && !filter.topics) from = `${TAGGED} AND t.tag = :subject`;
    return selectRows(
      `${from} AND r.news IS NOT NULL AND r.known_from >= :from AND r.known_from < :to AND ${conditions.sql} ${order.sql}`,
      { ...conditions.parameters, ...order.parameters },
    );
  }

  function edges(selector: EdgeSelector, knownAt: number): IndexedEdge[] {
    if ('id' in selector) {
      const latest = 'AND e.id = :id AND e.known_from <= :knownAt ORDER BY e.known_from DESC LIMIT 1';
      return selectEdges(`${edgesVia('edges_by_id')} ${latest}`, { id: selector.id, knownAt });
    }
    const select = (side: string): IndexedEdge[] =>
      selectEdges(`${edgesVia(`edges_by_${side}`)} AND e.${side} ${inList('facts')} AND ${knownAtMoment('e')}`, {
        knownAt,
        facts: JSON.stringify(selector.facts),
      });
    return distinct([...select('first'), ...select('second')]);
  }

  function listEdges({ knownAt, viewer, status }: EdgeFilter, page: Page): IndexedEdge[] {
    const [view, order] = [inView('e', viewer), paged('e.learned_at', 'e.key', page)];
    let from = edgesVia('edges_by_time');
    if (status === 'open')
      from = `${edgesVia('disputed_edges')} AND e.open_until > ${DAWN} AND e.open_until > :knownAt`;
    else if (status) from = `${edgesVia('edges_by_status')} AND e.closed_as = :status AND e.open_until <= :knownAt`;
    return selectEdges(`${from} AND e.learned_at <= :knownAt AND ${knownAtMoment('e')} AND ${view.sql} ${order.sql}`, {
      ...view.parameters,
      ...order.parameters,
      knownAt,
      status,
    });
  }

  function versionsIn(table: string, { topics, since }: VersionQuery, keys: readonly string[]): VersionRef[] {
    // A topic that this write begins has no versions yet.
    if (topics.length + keys.length === 0) return [];
    const select = `SELECT key, known_from AS knownFrom, known_to AS knownTo, digest FROM ${table}
      WHERE dataset = :dataset`;
    return db.all(
      `${select} AND topic ${inList('topics')} AND known_to >= :since AND known_to < ${FOREVER}
       UNION ALL ${select} AND topic ${inList('topics')} AND known_to = ${FOREVER} AND known_from >= :since
       UNION ALL ${select} AND key ${inList('keys')} AND known_to = ${FOREVER} AND known_from < :since`,
      { dataset, since, topics: JSON.stringify(topics), keys: JSON.stringify(keys) },
    );
  }

  return {
    rows: async (selector, knownAt) => rows(selector, knownAt),
    listRows: async (filter, page) => listRows(filter, page),
    rowsMentioning: async (entities, filter, each) =>
      distinct(entities.flatMap((entity) => rowsMentioning(entity, filter, each))),
    listNews: async (filter, page) => listNews(filter, page),
    edges: async (selector, knownAt) => edges(selector, knownAt),
    listEdges: async (filter, page) => listEdges(filter, page),
    versions: async (queries) =>
      queries.map((query) => ({
        rows: versionsIn('resolved_rows', query, query.rowKeys),
        edges: versionsIn('contradicts', query, query.edgeKeys),
      })),
  };
}

function distinct<Version extends VersionRef>(versions: readonly Version[]): Version[] {
  return [...new Map(versions.map((version) => [version.key, version])).values()];
}
