import type { Interval } from '../../timeline/intervals.ts';
import type { Page } from '../queries.ts';
import { type Condition, type Range, residual, type Session } from './cypher.ts';

/** Bounds a list's time to the part of its span that the page has yet to pass. */
export const IN_SPAN = ['>= $low', '<= $high'] as const;

/** Nodes or relationships sorted by a time and then their `key`. */
export interface List {
  /** The variable that the ranges bind. */
  readonly found: string;
  readonly time: string;
  /** The times that ranges with IN_SPAN hold. */
  readonly span: Interval;
  readonly ranges: readonly Range[];
  readonly wanted: Condition;
}

/** Takes a page from each range, and the page from those. */
export async function readPage<Properties>({ run }: Session, page: Page, list: List): Promise<Properties[]> {
  const { found, time, span, ranges, wanted } = list;
  if (ranges.length === 0) return [];
  const { order, start, limit } = page;
  const [beyond, direction] = order === 'oldest' ? ['>', 'ASC'] : ['<', 'DESC'];
  const [at, key] = [`${found}.${time}`, `${found}.key`];
  const resumed = `$start IS NULL OR ${at} ${beyond} $start.at OR (${at} = $start.at AND ${key} ${beyond}= $start.key)`;
  const firstBy = (properties: readonly string[]): string =>
    `ORDER BY ${properties.map((property) => `${property} ${direction}`).join(', ')} LIMIT $limit`;
  const pages = ranges.map(
    ({ match, where = 'true', sortedBy = [at, key] }) =>
      `${match} ${residual(where, wanted.cypher, resumed)} RETURN ${found} ${firstBy(sortedBy)}`,
  );
  const low = order === 'oldest' && start ? Math.max(span.from, start.at) : span.from;
  const high = order === 'newest' && start ? Math.min(span.to - 1, start.at) : span.to - 1;
  return run(`CALL () { ${pages.join(' UNION ')} } WITH ${found} ${firstBy([at, key])} RETURN properties(${found})`, {
    ...wanted.parameters,
    start: start && { at: start.at, key: start.key },
    low,
    high,
    limit,
  });
}
