import { isEmpty, overlaps } from './intervals.ts';
import type { ChangeType, Row } from './resolved.ts';
import type { Difference } from './row-indexer.ts';

/** What a row's new version tells the team, given everything else that changed at that moment. */
export function newsOf(row: Row, change: Difference<Row>): ChangeType | undefined {
  const removed = change.removed.filter(({ branch }) => branch === row.branch);
  const added = change.added.filter(({ branch }) => branch === row.branch);
  if (isEmpty(row)) {
    const held = removed.filter((old) => old.id === row.id && !isEmpty(old));
    const carriedOn = held.some((old) => added.some((other) => isSamePeriod(other, old)));
    // If another fact wiped it out, that fact carries the news.
    return held.length > 0 && !carriedOn && !row.followed ? 'corrected' : undefined;
  }

  const before = removed.filter((old) => isSamePeriod(old, row));
  const old = before.find(({ from }) => from === row.from);
  if (old) {
    if (row.to > old.to) return 'corrected';
    if (row.to < old.to) return row.followed ? undefined : 'ended';
    return old.previous === undefined && cutsShort(row, removed) ? 'replaced' : undefined;
  }
  if (added.some((other) => other.id === row.id && !isEmpty(other) && other.from < row.from)) return undefined;
  if (before.length > 0) {
    return before.every(({ previous }) => previous === undefined) && cutsShort(row, removed) ? 'replaced' : 'corrected';
  }
  if (removed.some((other) => other.id === row.id)) return 'corrected';
  return row.corrected === undefined ? openingOf(row) : 'corrected';
}

/** What happened in the world when the row began. */
export function openingOf({ previous, corrected }: Row): ChangeType {
  if (corrected !== undefined && (previous === undefined || previous === corrected)) return 'corrected';
  return previous === undefined ? 'started' : 'replaced';
}

function isSamePeriod(a: Row, b: Row): boolean {
  return (
    overlaps(a, b) && a.claims.some((claim) => b.claims.includes(claim)) && a.previous !== b.id && b.previous !== a.id
  );
}

function cutsShort(row: Row, removed: readonly Row[]): boolean {
  return removed.some((old) => old.id === row.previous && old.to > row.from);
}
