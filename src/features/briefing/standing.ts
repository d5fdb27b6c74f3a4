import type { Context } from '../../core/call/operation.ts';
import type { Contradiction, Fact } from '../../core/call/shapes.ts';
import { presentEdges } from '../../core/view/present.ts';
import { distinctRows, type ReadView, readViewOf } from '../../core/view/view.ts';
import type { IndexedEdge, IndexedRow } from '../../store/records.ts';
import { contains } from '../../timeline/intervals.ts';
import { SURE } from '../../timeline/log.ts';
import { isInView } from '../../timeline/scope.ts';
import { isEdgeInView, seenBy, statusAt } from '../../timeline/view.ts';
import { appraiser } from '../usage/appraiser.ts';
import { isPinned, shelvesInView } from '../usage/shelves.ts';

// What may be put before a model that did not ask for it.

/** An admin may read other people's personal facts, but should not be guided by them. */
export function ownView(context: Context, project: string | undefined): ReadView {
  const view = readViewOf(context, project);
  return { ...view, viewer: { ...view.viewer, seesEveryPerson: false } };
}

/** The rows that are sure and hold now for this viewer. */
export function standing({ viewer, knownAt }: ReadView, rows: Iterable<IndexedRow>): IndexedRow[] {
  return distinctRows(rows)
    .filter(({ scope, confidence }) => confidence >= SURE && isInView(scope, viewer))
    .flatMap((row) => seenBy(row, viewer))
    .filter((row) => contains(row, knownAt));
}

/** Without the facts that have faded, and with only the first of those that are linked. Pins and disputes stay. */
export async function unfaded(view: ReadView, facts: readonly Fact[]): Promise<Fact[]> {
  if (facts.length === 0) return [];
  const rows = standing(view, await view.store.rows({ ids: facts.map(({ id }) => id) }, view.knownAt));
  const appraised = new Map(rows.map(await appraiser(view, rows)).map((one) => [one.row.id, one]));
  const shelves = [...appraised.values()].some(({ faded }) => faded) ? await shelvesInView(view) : [];
  const said = new Set<string>();
  return facts.filter(({ id, disputed }) => {
    const one = appraised.get(id);
    if (!one || disputed) return true;
    if (said.has(id) || (one.faded && !isPinned(one.row, shelves))) return false;
    for (const other of one.linked) said.add(other.id);
    return true;
  });
}

/** The open disputes between two sure facts. An unsure challenge is for a reviewer. */
export async function disputesAmong(view: ReadView, edges: readonly IndexedEdge[]): Promise<Contradiction[]> {
  const { viewer, knownAt } = view;
  const open = edges.filter((edge) => statusAt(edge, knownAt) === 'open' && isEdgeInView(edge, viewer));
  const inView = open.filter(({ otherScope }) => isInView(otherScope, viewer));
  return (await presentEdges(view, inView)).filter(({ first, second }) =>
    [first, second].every(({ confidence, disputed }) => confidence >= SURE && disputed),
  );
}
