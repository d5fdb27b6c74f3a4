import { isVisible, type ReadView } from '../../core/view/view.ts';
import type { IndexedRow } from '../../store/records.ts';
import { FOREVER, isEmpty } from '../../timeline/intervals.ts';
import { factsNamedBy, type Ruling } from '../../timeline/log.ts';
import { isInView } from '../../timeline/scope.ts';

const MAX_STEPS = 10;

/**
 * The rows that this one took over from, and those that took over from it, step by step. Both are oldest first.
 * One fact may end several, and its `previous` names only one of them. The others are told by the moment.
 */
export async function periodsOf(
  { store, viewer, knownAt }: ReadView,
  row: IndexedRow,
): Promise<{ earlier: IndexedRow[]; later: IndexedRow[] }> {
  if (row.previous === undefined && !row.followed) return { earlier: [], later: [] };
  const rows = (await store.rows({ topic: row.topic }, knownAt))
    .filter((other) => !isEmpty(other) && isInView(other.scope, viewer))
    .sort((a, b) => a.from - b.from);
  const takesOver = (next: IndexedRow, one: IndexedRow): boolean =>
    one.followed && one.branchEnd === undefined && next.previous !== undefined && next.from === one.to;
  const endedBy = (next: IndexedRow): IndexedRow[] =>
    rows.filter((one) => takesOver(next, one) && !rows.some(({ previous }) => previous === one.id));
  const follow = (step: (from: IndexedRow) => IndexedRow | undefined): IndexedRow[] => {
    const found: IndexedRow[] = [];
    for (let next = step(row); next && found.length < MAX_STEPS; next = step(next)) found.push(next);
    return found;
  };
  return {
    earlier: follow(({ previous, from }) => rows.findLast((other) => other.id === previous && other.from < from))
      .flatMap((one, step, all) => [one, ...endedBy(all[step - 1] ?? row).filter((other) => other !== one)])
      .reverse(),
    later: follow(
      (one) =>
        rows.find((other) => other.previous === one.id && other.from > one.from) ??
        rows.find((other) => takesOver(other, one)),
    ),
  };
}

/** For each row's topic, the rulings that the viewer may see, latest first, and whether each names that row. */
export async function rulingsAround(
  { store, viewer, knownAt }: ReadView,
  rows: readonly IndexedRow[],
): Promise<(row: IndexedRow) => { ruling: Ruling; isOnRow: boolean }[]> {
  const logs = rows.length === 0 ? undefined : await store.logs([...new Set(rows.map(({ topic }) => topic))]);
  return (row) => {
    const { facts = [], rulings = [] } = logs?.get(row.topic) ?? {};
    const claims = new Map(facts.filter((fact) => isVisible(fact, viewer)).map(({ id, claim }) => [id, claim]));
    return rulings
      .filter((ruling) => ruling.learnedAt <= knownAt && factsNamedBy(ruling).every((id) => claims.has(id)))
      .sort((a, b) => b.learnedAt - a.learnedAt)
      .map((ruling) => ({
        ruling,
        isOnRow: factsNamedBy(ruling).some((id) => row.claims.includes(claims.get(id) ?? '')),
      }));
  };
}

/** By the key of each row whose end a ruling set. */
export async function rulingsThatEnded(view: ReadView, rows: readonly IndexedRow[]): Promise<Map<string, Ruling>> {
  const ended = rows.filter(({ to, followed }) => to < FOREVER && !followed);
  const around = await rulingsAround(view, ended);
  return new Map(
    ended.flatMap((row) => {
      const found = around(row).find(({ ruling, isOnRow }) => isOnRow && (ruling.at ?? ruling.learnedAt) === row.to);
      return found ? [[row.key, found.ruling] as const] : [];
    }),
  );
}
