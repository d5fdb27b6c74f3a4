import { quote } from '../../core/call/arguments.ts';
import { edgeBetween } from '../../core/view/edge-between.ts';
import { type ReadView, requireFacts } from '../../core/view/view.ts';
import { HithertoError } from '../../shared/errors.ts';
import { keyOf } from '../../shared/ids.ts';
import type { IndexedEdge, IndexedRow } from '../../store/records.ts';
import { compareText } from '../../timeline/order.ts';
import { isEdgeInView, rowNear, statusAt } from '../../timeline/view.ts';

/** The sides beyond these come up as the next question. */
const MAX_SIDES = 200;

/** One question: the open contradictions that are linked by their facts in one scope, or a single closed one. */
export interface Dispute {
  /** Oldest first. The first one's id names the question. */
  readonly edges: readonly [IndexedEdge, ...IndexedEdge[]];
  /** Oldest first. */
  readonly sides: readonly IndexedRow[];
}

export function isOpen(edge: IndexedEdge, { viewer, knownAt }: ReadView): boolean {
  return edge.knownTo > knownAt && statusAt(edge, knownAt) === 'open' && isEdgeInView(edge, viewer);
}

function sideIds(edges: readonly IndexedEdge[]): string[] {
  return [...new Set(edges.flatMap(({ first, second }) => [first, second]))];
}

/** The question that a contradiction is a part of. One whose facts no longer meet gives it as it last stood. */
export async function disputeOf(view: ReadView, id: string): Promise<Dispute> {
  const [named] = await view.store.edges({ id }, view.knownAt);
  if (!named || !isEdgeInView(named, view.viewer)) {
    throw new HithertoError(
      'not_found',
      `id: there is no contradiction ${quote(id)} in this dataset. inbox shows ids.`,
    );
  }
  const facts = await requireFacts(view, 'id', [named.first, named.second]);
  const edge = named.knownTo > view.knownAt ? named : ((await edgeBetween(view, facts)) ?? named);
  const edges = isOpen(edge, view) ? await linkedTo(view, edge) : [edge];
  const knownAt = Math.min(view.knownAt, edge.knownTo - 1);
  return (await withSides({ ...view, knownAt }, [edges]))[0] as Dispute;
}

async function linkedTo(view: ReadView, edge: IndexedEdge): Promise<IndexedEdge[]> {
  const found = new Map<string, IndexedEdge>();
  const sides = new Set([edge.first, edge.second]);
  for (let facts = [...sides]; facts.length > 0; ) {
    const touching = await view.store.edges({ facts }, view.knownAt);
    facts = [];
    for (const other of touching.filter((other) => other.scope === edge.scope && isOpen(other, view))) {
      const fresh = [other.first, other.second].filter((id) => !sides.has(id));
      if (sides.size + fresh.length > MAX_SIDES) continue;
      found.set(other.key, other);
      for (const id of fresh) sides.add(id);
      facts.push(...fresh);
    }
  }
  return [...found.values()];
}

/** Sorts open contradictions into their questions. */
export function grouped(edges: readonly IndexedEdge[]): IndexedEdge[][] {
  const touching = new Map<string, IndexedEdge[]>();
  const endsOf = ({ scope, first, second }: IndexedEdge): string[] => [`${first} ${scope}`, `${second} ${scope}`];
  for (const edge of edges) for (const end of endsOf(edge)) touching.set(end, [...(touching.get(end) ?? []), edge]);
  const placed = new Set<IndexedEdge>();
  return edges.flatMap((edge) => {
    if (placed.has(edge)) return [];
    const group = new Set([edge]);
    for (const member of group) {
      placed.add(member);
      for (const end of endsOf(member)) {
        for (const other of touching.get(end) ?? []) group.add(other);
        touching.delete(end);
      }
    }
    return [[...group]];
  });
}

/** Loads the rows of each group of contradictions, all at once. */
export async function withSides({ store, knownAt }: ReadView, groups: readonly IndexedEdge[][]): Promise<Dispute[]> {
  const ids = sideIds(groups.flat());
  const rows = new Map(ids.map((id): [string, IndexedRow[]] => [id, []]));
  for (const row of ids.length === 0 ? [] : await store.rows({ ids }, knownAt)) rows.get(row.id)?.push(row);
  return groups.map((group) => {
    const edges = group.toSorted((a, b) => a.learnedAt - b.learnedAt || compareText(a.key, b.key));
    const [first] = edges as [IndexedEdge];
    const at = statusAt(first, knownAt) === 'open' ? Math.max(first.at, knownAt) : first.at;
    const sides = sideIds(edges).flatMap((id) => rowNear(rows.get(id) ?? [], at) ?? []);
    // A closed pair keeps its order, whatever a ruling did to its periods.
    if (edges.length > 1) sides.sort((a, b) => a.from - b.from);
    return { edges: [first, ...edges.slice(1)], sides };
  });
}

export function confidenceOf({ edges }: Dispute): number {
  return edges.reduce((best, { confidence }) => Math.max(best, confidence), 0);
}

/** Changes whenever a ruling or a write changes what there is to decide. A mere repeat of a side does not. */
export function versionOf({ edges, sides }: Dispute): string {
  const states = edges.map(({ key, knownTo, openUntil, closedAs, ruling }) => [
    key,
    knownTo,
    openUntil,
    closedAs,
    ruling,
  ]);
  return keyOf([states, sides.map(({ key, to }) => [key, to])], 12);
}
