import { FOREVER } from '../../timeline/intervals.ts';
import { lanesInView, scopesInView, type Viewer } from '../../timeline/scope.ts';
import type { MessageFilter, NewsFilter } from '../queries.ts';
import type { Condition } from './cypher.ts';

// The port's filters as conditions on a row `r`, a message `m` or an edge `e`.

export function knownAtMoment(version: string): string {
  return `${version}.knownFrom <= $knownAt AND $knownAt < ${version}.knownTo`;
}

export function inView(record: string, viewer: Viewer): Condition {
  const scope = `${record}.scope`;
  return {
    cypher: `(${scope} IN $inView.named OR any(prefix IN $inView.prefixes WHERE ${scope} STARTS WITH prefix))`,
    parameters: { inView: { ...scopesInView(viewer), lanes: lanesInView(viewer) } },
  };
}

export const ROW_BOUNDS = {
  held: 'r.validFrom < $to AND r.validTo > $from',
  started: 'r.validFrom >= $from AND r.validFrom < $to',
  ended: `r.validTo >= $from AND r.validTo < $to AND r.validTo < ${FOREVER}`,
  overridden: 'r.isOverridden = true AND r.validFrom < $to AND r.validTo >= $from',
} as const;

/** Who may see a row, and what it is about. */
export function rowConditions({ viewer, window, subject, topics, author }: NewsFilter): Condition {
  const by = 'any(name IN r.authors WHERE toLower(name) STARTS WITH toLower($author))';
  const view = inView('r', viewer);
  return {
    cypher: [view.cypher, subject && '$subject IN r.subjects', topics && 'r.topic IN $topics', author && by]
      .filter(Boolean)
      .join(' AND '),
    parameters: { ...view.parameters, from: window.from, to: window.to, subject, topics, author },
  };
}

export const NAMES_WINDOW =
  'any(i IN range(0, size(m.periodsFrom) - 1) WHERE m.periodsFrom[i] < $to AND m.periodsTo[i] > $from)';

/** All of a message filter but its window. */
export function messageConditions({ knownAt, viewer, window, author }: MessageFilter): Condition {
  const by = author ? 'AND toLower(m.author) STARTS WITH toLower($author)' : '';
  const view = inView('m', viewer);
  return {
    cypher: `m.at <= $knownAt AND ${view.cypher} ${by}`,
    parameters: { ...view.parameters, knownAt, author, from: window?.from, to: window?.to },
  };
}
