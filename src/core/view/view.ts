import { HithertoError } from '../../shared/errors.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { contains, type Interval, isEmpty, overlaps } from '../../timeline/intervals.ts';
import { isInView, type Viewer } from '../../timeline/scope.ts';
import { rowNear } from '../../timeline/view.ts';
import { quote } from '../call/arguments.ts';
import { viewerOf } from '../call/caller.ts';
import type { Context } from '../call/operation.ts';

/** The store as one viewer sees it at one moment of knowledge. */
export interface ReadView {
  readonly store: Reader;
  readonly viewer: Viewer;
  readonly knownAt: number;
}

export function readViewOf(
  { store, caller, calendar }: Context,
  project?: string,
  knownAt: number = calendar.now,
): ReadView {
  return { store, viewer: viewerOf(caller, project), knownAt };
}

export function isVisible({ scope, erased }: StoredFact, viewer: Viewer): boolean {
  return !erased && isInView(scope, viewer);
}

export async function visibleFacts(
  { store, viewer }: ReadView,
  ids: readonly string[],
): Promise<Map<string, StoredFact>> {
  const facts = ids.length === 0 ? [] : await store.facts({ ids: [...new Set(ids)] });
  return new Map(facts.filter((fact) => isVisible(fact, viewer)).map((fact) => [fact.id, fact]));
}

export async function requireFacts(view: ReadView, argument: string, ids: readonly string[]): Promise<StoredFact[]> {
  const found = await visibleFacts(view, ids);
  return ids.map((id) => {
    const fact = found.get(id);
    if (fact) return fact;
    const fix = id.startsWith('c_') ? 'That is a contradiction: settle it with resolve.' : 'recall shows ids.';
    throw new HithertoError('not_found', `${argument}: there is no fact ${quote(id)} in this dataset. ${fix}`);
  });
}

/** For each fact, the rows that it is a part of, oldest first. A restatement's rows have an earlier fact's id. */
export async function rowsOfFacts(view: ReadView, facts: readonly StoredFact[]): Promise<Map<string, IndexedRow[]>> {
  const claims = [...new Set(facts.map(({ claim }) => claim))];
  const rows = claims.length === 0 ? [] : await view.store.rows({ claims }, view.knownAt);
  const byClaim = new Map(claims.map((claim): [string, IndexedRow[]] => [claim, []]));
  for (const row of rows.sort((a, b) => a.from - b.from)) for (const claim of row.claims) byClaim.get(claim)?.push(row);
  return new Map(facts.map((fact) => [fact.id, rowsOfFact(fact, byClaim.get(fact.claim) ?? [])]));
}

function rowsOfFact(fact: StoredFact, ofClaim: readonly IndexedRow[]): IndexedRow[] {
  const own: Interval = { from: fact.validFrom, to: fact.validTo };
  const onBranch = ofClaim.filter(({ branch }) => branch !== undefined && branch === fact.branch);
  const onDefault = ofClaim.filter(({ branch }) => branch === undefined);
  const holds = (row: IndexedRow): boolean => contains(row, own.from);
  const rows =
    onBranch.some(holds) || onDefault.length === 0 ? ofClaim.filter(({ branch }) => branch === fact.branch) : onDefault;
  const id = (
    ofClaim.find((row) => row.id === fact.id) ??
    rows.find(holds) ??
    rows.find((row) => isEmpty(row) && row.followed && row.from === own.from) ??
    rows.find((row) => overlaps(row, own)) ??
    rowNear(rows.length > 0 ? rows : ofClaim, own.from)
  )?.id;
  // What a merge brought may have joined a row that the default branch already had.
  const mergedAt = onBranch.find((row) => row.id === id && row.branchEnd === 'merged')?.to;
  const joined = mergedAt === undefined ? undefined : onDefault.find((row) => contains(row, mergedAt));
  return ofClaim.filter((row) => row.id === id || row.id === joined?.id);
}

/** The one row that stands for each fact. Once it has left its branch, that is the default branch's row. */
export async function rowOfEach(view: ReadView, facts: readonly StoredFact[]): Promise<Map<string, IndexedRow>> {
  const rows = await rowsOfFacts(view, facts);
  return new Map(
    facts.flatMap((fact): [string, IndexedRow][] => {
      const all = rows.get(fact.id) ?? [];
      const onDefault = all.filter(({ branch }) => branch === undefined);
      const row = rowNear(onDefault.length > 0 ? onDefault : all, fact.validFrom);
      return row ? [[fact.id, row]] : [];
    }),
  );
}

/** Finds rows by their ids, loading them all at once. */
export async function rowFinder(
  view: ReadView,
  ids: readonly string[],
): Promise<(id: string, near: number) => IndexedRow | undefined> {
  const rows = ids.length === 0 ? [] : await view.store.rows({ ids: [...new Set(ids)] }, view.knownAt);
  return (id, near) =>
    rowNear(
      rows.filter((row) => row.id === id && isInView(row.scope, view.viewer)),
      near,
    );
}

export function distinctRows(rows: Iterable<IndexedRow>): IndexedRow[] {
  return [...new Map([...rows].map((row) => [row.key, row])).values()];
}
