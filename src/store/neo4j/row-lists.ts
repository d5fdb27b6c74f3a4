import { DAWN } from '../../timeline/intervals.ts';
import { lanesInView } from '../../timeline/scope.ts';
import type { NewsFilter, RowFilter } from '../queries.ts';
import { ANY, type Bounds, inIndexOrder, type Range, seek } from './cypher.ts';
import { knownAtMoment, ROW_BOUNDS, rowConditions } from './filters.ts';
import { IN_SPAN, type List } from './pages.ts';

// Which index ranges hold a list of rows.

const OVERRIDDEN: Range = {
  match: seek('r:Row', { isOverridden: '= true', validFrom: '< $to', key: ANY }),
  where: ROW_BOUNDS.overridden,
};

export function rowList(filter: RowFilter): List {
  const { match, window, knownAt } = filter;
  const { cypher, parameters } = rowConditions(filter);
  const ranges = rangesFor(filter).map((range) => ({ ...range, where: ROW_BOUNDS[match] }));
  return {
    found: 'r',
    time: match === 'ended' ? 'validTo' : 'validFrom',
    span: match === 'held' ? { from: DAWN, to: window.to } : window,
    ranges: match === 'held' || ranges.length === 0 ? ranges : [...ranges, OVERRIDDEN],
    wanted: {
      cypher: `r.validFrom < r.validTo AND ${knownAtMoment('r')} AND ${cypher}`,
      parameters: { ...parameters, knownAt },
    },
  };
}

function rangesFor({ match, viewer, subject, topics }: RowFilter): Range[] {
  if (topics) return inTopics(topics, '> $knownAt');
  if (match === 'ended') {
    return [subject ? { match: aboutSubject('< $to').match } : inIndexOrder('r:Row', { validTo: IN_SPAN, key: ANY })];
  }
  if (subject) return [aboutSubject(IN_SPAN)];
  const lanes = lanesInView(viewer);
  if (!lanes) return [inIndexOrder('r:Row', { validFrom: IN_SPAN, key: ANY })];
  return lanes.map((_, index) =>
    inIndexOrder('r:Row', { lane: `= $inView.lanes[${index}]`, validFrom: IN_SPAN, key: ANY }),
  );
}

export function newsList(filter: NewsFilter): List {
  const { subject, topics, window } = filter;
  const { cypher, parameters } = rowConditions(filter);
  const range = subject
    ? { match: aboutSubject(ANY).match }
    : inIndexOrder('r:Row', { isNews: '= true', knownFrom: IN_SPAN, key: ANY });
  return {
    found: 'r',
    time: 'knownFrom',
    span: window,
    ranges: topics ? inTopics(topics, ANY) : [range],
    wanted: { cypher: `r.isNews AND r.knownFrom >= $from AND r.knownFrom < $to AND ${cypher}`, parameters },
  };
}

function inTopics(topics: readonly string[], knownTo: string): Range[] {
  return topics.length === 0 ? [] : [{ match: seek('r:Row', { topic: 'IN $topics', knownTo }) }];
}

function aboutSubject(validFrom: Bounds[string]): Range {
  const { match, sortedBy } = inIndexOrder('a:ABOUT', { entity: '= $subject', validFrom, key: ANY });
  return { match: `${match} WITH a, origin AS r WHERE true`, sortedBy };
}
