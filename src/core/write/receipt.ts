import type { StoredFact } from '../../store/records.ts';
import { overlaps } from '../../timeline/intervals.ts';
import { isInView } from '../../timeline/scope.ts';
import { isEdgeInView, statusAt } from '../../timeline/view.ts';
import type { Effects } from '../call/operation.ts';
import type { Contradiction, Fact } from '../call/shapes.ts';
import { presentEdges, rowPresenter } from '../view/present.ts';
import { distinctRows, type Lens, rowOfEach } from '../view/view.ts';

export interface Receipt {
  /** The rows that the new facts are now a part of. */
  readonly facts: Fact[];
  /** What they won, lost or are in dispute with. */
  readonly contradictions: Contradiction[];
  /** Wider facts that they take the place of in their own scope. */
  readonly overrides: Fact[];
}

export async function receiptFor(lens: Lens, written: readonly StoredFact[], effects: Effects): Promise<Receipt> {
  if (written.length === 0) return { facts: [], contradictions: [], overrides: [] };
  const rows = distinctRows((await rowOfEach(lens, written)).values()).filter(({ scope }) =>
    isInView(scope, lens.viewer),
  );
  const changed = new Set(effects.edges.map(({ key }) => key));
  const edges = (await lens.store.edges({ facts: rows.map(({ id }) => id) }, lens.knownAt))
    .filter((edge) => isEdgeInView(edge, lens.viewer))
    .filter((edge) => changed.has(edge.key) || statusAt(edge, lens.knownAt) === 'open')
    .sort((a, b) => a.at - b.at);
  const overridden = effects.rows.filter(
    (wider) =>
      isInView(wider.scope, lens.viewer) &&
      wider.overridden.some((hidden) =>
        rows.some((row) => row.topic === wider.topic && row.scope === hidden.scope && overlaps(row, hidden)),
      ),
  );
  const present = await rowPresenter(lens, [...rows, ...overridden]);
  return {
    facts: rows.map((row) => present(row)),
    contradictions: await presentEdges(lens, edges),
    overrides: overridden.map((row) => present(row)),
  };
}
