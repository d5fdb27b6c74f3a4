import { checkMayChange } from '../../core/call/caller.ts';
import type { Context } from '../../core/call/operation.ts';
import type { Fact } from '../../core/call/shapes.ts';
import { presentRows, rowPresenter } from '../../core/view/present.ts';
import { type Lens, lensOf, requireFacts, rowOfEach, rowsOfFacts, visibleFacts } from '../../core/view/view.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { rowNear } from '../../timeline/view.ts';

/** A fact that the caller named and may curate, as the row that stands for it now. */
export interface Subject {
  readonly row: IndexedRow;
  readonly head: StoredFact;
  readonly fact: Fact;
}

export async function subjectOf(context: Context, id: string): Promise<Subject> {
  const lens = lensOf(context);
  const named = await requireFacts(lens, 'id', [id]);
  checkMayChange(context.caller, named);
  const row = rowNear((await rowsOfFacts(lens, named)).get(id) ?? [], lens.knownAt) as IndexedRow;
  const [head] = row.id === id ? named : await requireFacts(lens, 'id', [row.id]);
  const [fact] = await presentRows(lens, [row]);
  return { row, head: head as StoredFact, fact: fact as Fact };
}

/** Those of the facts that the viewer can see, as they now stand. */
export async function factsById(lens: Lens, ids: readonly string[]): Promise<Map<string, Fact>> {
  const rows = await rowOfEach(lens, [...(await visibleFacts(lens, ids)).values()]);
  const present = await rowPresenter(lens, [...rows.values()]);
  return new Map([...rows].map(([id, row]) => [id, present(row)]));
}

/** It holds now or will. */
export function isUnended({ from, to }: IndexedRow, now: number): boolean {
  return to > Math.max(from, now);
}
