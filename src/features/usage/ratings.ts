import type { ReadView } from '../../core/view/view.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { FOREVER, overlaps } from '../../timeline/intervals.ts';
import { isInView, widened } from '../../timeline/scope.ts';
import { type Rating, rate } from './activation.ts';
import type { Signal, SignalsEntry } from './ledgers.ts';

export interface RatedRow extends Rating {
  readonly row: IndexedRow;
  readonly head: StoredFact;
  /** Other rows that are linked to it as saying the same. */
  readonly linked: readonly IndexedRow[];
}

/** Loads the evidence on these rows at once. It sees only what was recorded by `knownAt`, so pages do not shift. */
export async function loadRatings(view: ReadView, rows: readonly IndexedRow[]): Promise<(row: IndexedRow) => RatedRow> {
  const { store, knownAt } = view;
  const viewer = widened(view.viewer);
  const entries = new Map<string, SignalsEntry>();
  const heads = new Map<string, StoredFact>();
  const load = async (some: readonly IndexedRow[]): Promise<void> => {
    if (some.length === 0) return;
    const claims = [...new Set(some.flatMap((row) => row.claims))];
    for (const entry of await store.entries('signals', claims)) entries.set(entry.key, entry);
    for (const fact of await store.facts({ ids: [...new Set(some.map(({ id }) => id))] })) heads.set(fact.id, fact);
  };
  const linksOf = ({ claims }: IndexedRow): string[] =>
    claims
      .flatMap((claim) => entries.get(claim)?.links ?? [])
      .flatMap(({ claim, at, until = Infinity }) => (at <= knownAt && knownAt < until ? claim : []));

  await load(rows);
  const linkedClaims = entries.size === 0 ? [] : [...new Set(rows.flatMap(linksOf))];
  const found = linkedClaims.length === 0 ? [] : await store.rows({ claims: linkedClaims }, knownAt);
  const others = found.filter(({ scope, from, to }) => from < to && isInView(scope, viewer));
  await load(others);

  return (row) => {
    const head = heads.get(row.id) as StoredFact;
    const evidence = { head, basis: row.basis, temporary: row.to !== FOREVER, authors: row.authors, signals: [] };
    // Most rows have no entry, and a search rates hundreds.
    if (!row.claims.some((claim) => entries.has(claim)))
      return Object.assign(rate(evidence, knownAt), { row, head, linked: [] });

    const links = linksOf(row);
    const linked = others.filter(
      (other) => other.id !== row.id && overlaps(other, row) && other.claims.some((claim) => links.includes(claim)),
    );
    const all = [row, ...linked];
    const signals = [
      ...all.flatMap(({ claims }) => claims).flatMap((claim) => entries.get(claim)?.signals ?? []),
      ...linked.map(({ id }) => restatementBy(heads.get(id) as StoredFact)),
    ].sort((a, b) => a.at - b.at);
    const authors = all.flatMap((one) => one.authors);
    return Object.assign(rate({ ...evidence, authors, signals }, knownAt), { row, head, linked });
  };
}

function restatementBy({ id, author, basis, learnedAt }: StoredFact): Signal {
  return { type: basis === 'stated' ? 'said' : 'inferred', user: author.toLowerCase(), at: learnedAt, fact: id };
}
