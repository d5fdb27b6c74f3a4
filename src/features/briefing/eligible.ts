import type { Context } from '../../core/call/operation.ts';
import type { Contradiction } from '../../core/call/shapes.ts';
import { presentEdges } from '../../core/view/present.ts';
import { distinctRows, type ReadView, readViewOf } from '../../core/view/view.ts';
import type { IndexedEdge, IndexedRow, StoredFact } from '../../store/records.ts';
import { contains } from '../../timeline/intervals.ts';
import { SURE } from '../../timeline/log.ts';
import { isInView } from '../../timeline/scope.ts';
import { appliesTo, isDisputed, isEdgeInView, seenBy, statusAt } from '../../timeline/view.ts';
import { factId } from '../documents/past.ts';
import { isDocument, sessionOf } from '../documents/version.ts';
import { loadRatings, type RatedRow } from '../usage/ratings.ts';
import { isPinned, shortlistsInView } from '../usage/shortlists.ts';

// What may be put before a model that did not ask for it.

/** Rules are read by kind, newest first, since the oldest may matter as much as any. */
export const RULES_READ = 1000;

/** An admin may read other people's personal facts, but should not be guided by them. */
export function ownView(context: Context, project: string | undefined): ReadView {
  const view = readViewOf(context, project);
  return { ...view, viewer: { ...view.viewer, seesEveryPerson: false } };
}

/** The rows that are sure and hold now for this viewer, on their branch. */
export function briefable({ viewer, knownAt }: ReadView, rows: Iterable<IndexedRow>): IndexedRow[] {
  return distinctRows(rows)
    .filter(({ scope, confidence }) => confidence >= SURE && isInView(scope, viewer))
    .flatMap((row) => seenBy(row, viewer))
    .filter((row) => contains(row, knownAt) && appliesTo(row, viewer, knownAt));
}

/** The rows of the rules that pass a test on their words. */
export async function ruleRows(view: ReadView, passes: (rule: StoredFact) => boolean): Promise<IndexedRow[]> {
  const { store, viewer, knownAt } = view;
  const rules = await store.facts({ kind: 'rule', limit: RULES_READ, viewer });
  const claims = [...new Set(rules.filter(passes).map(({ claim }) => claim))];
  return claims.length === 0 ? [] : store.rows({ claims }, knownAt);
}

/** The briefable rows that have not faded. Pins and disputes do not fade. */
export async function unfaded(view: ReadView, found: readonly IndexedRow[]): Promise<RatedRow[]> {
  const rows = briefable(view, found);
  const rated = rows.map(await loadRatings(view, rows));
  const shortlists = rated.some(({ faded }) => faded) ? await shortlistsInView(view) : [];
  return rated.filter(
    ({ row, faded }) => !faded || isPinned(row, shortlists) || isDisputed(row, view.viewer, view.knownAt),
  );
}

/** The rule files that a client puts before its model by itself, by their paths in the project's repository. */
export interface LoadedFiles {
  readonly project: string;
  readonly paths: readonly string[];
}

/** The ids of the rows that those files state, whichever file or session said it first. */
export async function statedInFiles(
  view: ReadView,
  { project, paths }: LoadedFiles,
  among: readonly RatedRow[],
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const isTheirs = ({ sessionId }: StoredFact): boolean =>
    isDocument(sessionId) && paths.some((path) => sessionId?.endsWith(`:${path}`));
  const sessions = paths.map((path) => sessionOf(path, undefined, project));
  const others = among.filter(({ head }) => !isTheirs(head));
  const ids = others.flatMap(({ row }) => row.claims.flatMap((claim) => sessions.map((id) => factId(id, claim, 0))));
  const repeats = ids.length === 0 ? [] : await view.store.facts({ ids });
  // One from before the row began has since left its file.
  const isRepeated = ({ claims, from }: IndexedRow): boolean =>
    repeats.some(({ claim, validFrom }) => claims.includes(claim) && validFrom >= from);
  return new Set(among.filter(({ head, row }) => isTheirs(head) || isRepeated(row)).map(({ row }) => row.id));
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
