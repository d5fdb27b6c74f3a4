import type { ReadView } from '../../core/view/view.ts';
import type { IndexedRow } from '../../store/records.ts';
import { searchFactor } from './activation.ts';
import { loadRatings, type RatedRow } from './ratings.ts';

/** For each of these rows, what its text score is multiplied by. It orders, and never leaves a row out. */
export async function rowWeigher(view: ReadView, rows: readonly IndexedRow[]): Promise<(row: IndexedRow) => number> {
  const rated = await loadRatings(view, rows);
  return (row) => weightOf(rated(row));
}

export function weightOf(rated: RatedRow): number {
  return (0.5 + rated.row.confidence / 2) * searchFactor(rated);
}
