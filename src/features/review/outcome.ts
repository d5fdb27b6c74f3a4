import { z } from 'zod';
import * as shapes from '../../core/call/shapes.ts';
import { presentRows } from '../../core/view/present.ts';
import { distinctRows, type ReadView, rowsOfFacts, visibleFacts } from '../../core/view/view.ts';
import { contains, instant } from '../../timeline/intervals.ts';
import { isInView, isPersonal, personScope, type Viewer } from '../../timeline/scope.ts';
import { rowNear, seenBy } from '../../timeline/view.ts';
import type { Dispute } from './dispute.ts';

const MAX_TOLD = 200;

export const outcome = z.object({
  told: z.array(shapes.fact).describe("What recall gives an agent on this topic now, in the question's project."),
  periods: z.array(shapes.fact).describe('The sides as they then stand, in their order, and then any new answer.'),
  history: z.array(shapes.fact).describe('Every period of each of those. A side that pauses and returns has several.'),
});

export type Outcome = z.output<typeof outcome>;

/** The question as it stands in the store. `added` is a fact that a verdict has just made. */
export async function outcomeOf(view: ReadView, { edges: [edge], sides }: Dispute, added?: string): Promise<Outcome> {
  const { store, knownAt } = view;
  const ids = [...sides.map(({ id }) => id), ...(added ? [added] : [])];
  const facts = [...(await visibleFacts(view, ids)).values()];
  const rows = await rowsOfFacts(view, facts);
  const periods = ids.flatMap((id, index) => rowNear(rows.get(id) ?? [], sides[index]?.from ?? knownAt) ?? []);

  // A teammate's agent in the question's scope: it has no personal facts but those that the question is about.
  const { scope } = edge;
  const viewer: Viewer = isPersonal(scope)
    ? { ...view.viewer, person: scope, seesEveryPerson: false }
    : { ...view.viewer, project: scope, person: personScope(''), seesEveryPerson: false };
  // Read again, because a new answer can merge topics.
  const told = (await store.rows({ topic: periods[0]?.topic ?? edge.topic }, knownAt))
    .filter((row) => isInView(row.scope, viewer) && isInView(row.scope, view.viewer))
    .flatMap((row) => seenBy(row, viewer))
    .filter((row) => contains(row, knownAt))
    .sort((a, b) => a.from - b.from)
    .slice(0, MAX_TOLD);
  return {
    told: await presentRows({ ...view, viewer }, told, instant(knownAt)),
    periods: await presentRows(view, periods),
    history: await presentRows(view, distinctRows([...rows.values()].flat())),
  };
}
