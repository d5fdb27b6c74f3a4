import { distinctRows, readViewOf } from '../../../core/view/view.ts';
import { keyOf } from '../../../shared/ids.ts';
import { contains, DAY } from '../../../timeline/intervals.ts';
import { SURE } from '../../../timeline/log.ts';
import type { Signal } from '../../usage/ledgers.ts';
import { loadRatings } from '../../usage/ratings.ts';
import type { StepEntry } from '../ledgers.ts';
import { logStep } from '../steps.ts';
import { BATCH_SIZE, type Pass } from './pass.ts';

const MUCH_USED = { times: 5, within: 90 * DAY } as const;
const UNCONFIRMED_FOR = 180 * DAY;

/** Flags the facts that people lean on and nobody has vouched for lately. Only a claim with signals can be one. */
export const flagStale: Pass = async (context, edits, start) => {
  const { store, calendar } = context;
  const { now } = calendar;
  const page = await store.listEntries('signals', { order: 'oldest', start, limit: BATCH_SIZE.signals + 1 });
  const [entries, next] = [page.slice(0, BATCH_SIZE.signals), page[BATCH_SIZE.signals]];
  const isRecentUse = ({ type, at, place }: Signal): boolean =>
    (type === 'useful' || place === 1) && now - at < MUCH_USED.within;
  const claims = entries.flatMap(({ key, signals }) =>
    signals.filter(isRecentUse).length >= MUCH_USED.times ? key : [],
  );
  const rows = distinctRows(claims.length === 0 ? [] : await store.rows({ claims }, now)).filter(
    (row) => contains(row, now) && row.confidence >= SURE && !row.branch,
  );

  const steps: StepEntry[] = [];
  for (const { row, confirmedAt } of rows.map(await loadRatings(readViewOf(context), rows))) {
    if (now - confirmedAt < UNCONFIRMED_FOR) continue;
    const key = `p_${keyOf(['still-true', row.id], 12)}`;
    const asked = await edits.get('proposals', key);
    const waiting = asked && asked.closedAt === undefined && confirmedAt <= asked.at;
    if (waiting || now - (asked?.closedAt ?? -Infinity) < UNCONFIRMED_FOR) continue;
    edits.put('proposals', { key, at: now, type: 'still-true', facts: [row.id] });
    steps.push(logStep(context, edits, { action: 'flag', facts: [row.id], proposal: key }));
  }
  return { steps, position: next && { at: next.at, key: next.key }, finished: !next };
};
