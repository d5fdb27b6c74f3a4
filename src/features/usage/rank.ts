import type { ReadView } from '../../core/view/view.ts';
import type { IndexedRow } from '../../store/records.ts';
import { searchFactor } from './activation.ts';
import { type Appraised, appraiser } from './appraiser.ts';

/** For each of these rows, what its text score is multiplied by. It orders, and never leaves a row out. */
export async function rowWeigher(view: ReadView, rows: readonly IndexedRow[]): Promise<(row: IndexedRow) => number> {
  const appraised = await appraiser(view, rows);
  return (row) => weightOf(appraised(row));
}

export function weightOf(appraised: Appraised): number {
  return (0.5 + appraised.row.confidence / 2) * searchFactor(appraised);
}
