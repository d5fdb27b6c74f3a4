import type { Statement } from './log.ts';

export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** Earlier first. Ties fall to content before the random id, so that the order of arrival cannot show. */
export function compareStatements(a: Statement, b: Statement): number {
  return (
    a.validFrom - b.validFrom ||
    a.learnedAt - b.learnedAt ||
    compareText(a.sessionId ?? '', b.sessionId ?? '') ||
    a.place - b.place ||
    compareText(a.claim, b.claim) ||
    compareText(a.author, b.author) ||
    compareText(a.id, b.id)
  );
}

/** Within one session, a later place counts as later even when the clock reads the same. */
export function learnedAfter(a: Statement, b: Statement): boolean {
  if (a.learnedAt !== b.learnedAt) return a.learnedAt > b.learnedAt;
  return a.sessionId !== undefined && a.sessionId === b.sessionId && a.place > b.place;
}

/** The index of the first item of a sorted list that comes after `item`. */
export function indexAfter<T>(sorted: readonly T[], item: T, compare: (a: T, b: T) => number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(sorted[middle] as T, item) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function insertSorted<T>(sorted: T[], item: T, compare: (a: T, b: T) => number): void {
  sorted.splice(indexAfter(sorted, item, compare), 0, item);
}
