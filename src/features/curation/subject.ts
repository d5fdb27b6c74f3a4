import { checkMayChange } from '../../core/call/caller.ts';
import type { Context } from '../../core/call/operation.ts';
import type { Fact } from '../../core/call/shapes.ts';
import { presentRows, rowPresenter } from '../../core/view/present.ts';
import { type ReadView, readViewOf, requireFacts, rowOfEach, rowsOfFacts, visibleFacts } from '../../core/view/view.ts';
import { isDocument } from '../../shared/ids.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { rowNear } from '../../timeline/view.ts';

/** A fact that the caller named and may curate, as the row that stands for it now. */
export interface Subject {
  readonly row: IndexedRow;
  readonly head: StoredFact;
  readonly fact: Fact;
}

export async function subjectOf(context: Context, id: string): Promise<Subject> {
  const view = readViewOf(context);
  const named = await requireFacts(view, 'id', [id]);
  checkMayChange(context.caller, named);
  const row = rowNear((await rowsOfFacts(view, named)).get(id) ?? [], view.knownAt) as IndexedRow;
  const [head] = row.id === id ? named : await requireFacts(view, 'id', [row.id]);
  const [fact] = await presentRows(view, [row]);
  return { row, head: head as StoredFact, fact: fact as Fact };
}

/** Those of the facts that the viewer can see, as they now stand. */
export async function factsById(view: ReadView, ids: readonly string[]): Promise<Map<string, Fact>> {
  const rows = await rowOfEach(view, [...(await visibleFacts(view, ids)).values()]);
  const present = await rowPresenter(view, [...rows.values()]);
  return new Map([...rows].map(([id, row]) => [id, present(row)]));
}

/** It holds now or will. */
export function isUnended({ from, to }: IndexedRow, now: number): boolean {
  return to > Math.max(from, now);
}

/** The `extractor` of a statement that a person made from another, by moving or amending it. */
export const BY_A_PERSON = 'person';

/**
 * What such a statement keeps of the original, so that it leads to the same message and is undone with the same session.
 * A document's session holds only what the document says, since an import ends whatever else it finds there.
 */
export function provenanceOf({
  source,
  sessionId,
  place,
}: StoredFact): Pick<StoredFact, 'extractor' | 'source' | 'sessionId' | 'place'> {
  return { extractor: BY_A_PERSON, source, sessionId: isDocument(sessionId) ? undefined : sessionId, place };
}
