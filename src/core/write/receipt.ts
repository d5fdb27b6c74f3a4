import type { StoredFact } from '../../store/records.ts';
import { overlaps } from '../../timeline/intervals.ts';
import { isInView } from '../../timeline/scope.ts';
import { isEdgeInView, statusAt } from '../../timeline/view.ts';
import type { Effects } from '../call/operation.ts';
import type { Contradiction, Fact } from '../call/shapes.ts';
import { presentEdges, rowPresenter } from '../view/present.ts';
import { distinctRows, type ReadView, rowOfEach } from '../view/view.ts';

export interface Receipt {
  /** The rows that the new facts are now a part of. */
  readonly facts: Fact[];
  /** What they won, lost or are in dispute with. */
  readonly contradictions: Contradiction[];
  /** Wider facts that they take the place of in their own scope. */
  readonly overrides: Fact[];
}

export async function receiptFor(view: ReadView, written: readonly StoredFact[], effects: Effects): Promise<Receipt> {
  if (written.length === 0) return { facts: [], contradictions: [], overrides: [] };
  const rows = distinctRows((await rowOfEach(view, written)).values()).filter(({ scope }) =>
    isInView(scope, view.viewer),
  );
  const changed = new Set(effects.edges.map(({ key }) => key));
  const edges = (await view.store.edges({ facts: rows.map(({ id }) => id) }, view.knownAt))
    .filter((edge) => isEdgeInView(edge, view.viewer))
    .filter((edge) => changed.has(edge.key) || statusAt(edge, view.knownAt) === 'open')
    .sort((a, b) => a.at - b.at);
  const overridden = effects.rows.filter(
    (wider) =>
      isInView(wider.scope, view.viewer) &&
      wider.overridden.some((hidden) =>
        rows.some(
          (row) =>
            row.topic === wider.topic &&
            row.scope === hidden.scope &&
            row.branch === hidden.branch &&
            (row.scope !== wider.scope || row.branch !== undefined) &&
            overlaps(row, hidden),
        ),
      ),
  );
  const present = await rowPresenter(view, [...rows, ...overridden]);
  return {
    facts: rows.map((row) => present(row)),
    contradictions: await presentEdges(view, edges),
    overrides: overridden.map((row) => present(row)),
  };
}
