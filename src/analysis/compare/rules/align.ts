import type { Token } from './tokens.ts';

/** A stretch where two texts differ. One side is empty for an insertion. */
export interface Difference {
  before: Token[];
  after: Token[];
}

/** Past this many differing tokens a side, the texts are no rewording of each other, and the table stays small. */
const WIDEST = 80;

function alignMiddle(first: Token[], second: Token[]): Difference[] {
  const width = second.length + 1;
  const table = new Uint8Array((first.length + 1) * width);
  const common = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = first.length - 1; i >= 0; i--) {
    for (let j = second.length - 1; j >= 0; j--) {
      const matches = first[i]?.stem === second[j]?.stem;
      table[i * width + j] = matches ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  const differences: Difference[] = [];
  let [i, j, fromI, fromJ] = [0, 0, 0, 0];
  while (i < first.length && j < second.length) {
    if (first[i]?.stem === second[j]?.stem) {
      differences.push({ before: first.slice(fromI, i), after: second.slice(fromJ, j) });
      [fromI, fromJ] = [++i, ++j];
    } else if (common(i + 1, j) >= common(i, j + 1)) i++;
    else j++;
  }
  differences.push({ before: first.slice(fromI), after: second.slice(fromJ) });
  return differences.filter(({ before, after }) => before.length + after.length > 0);
}

/** What lies between the stems that both texts have in the same order. Undefined when they are too far apart. */
export function align(first: Token[], second: Token[]): Difference[] | undefined {
  const shorter = Math.min(first.length, second.length);
  let head = 0;
  while (head < shorter && first[head]?.stem === second[head]?.stem) head++;
  let tail = 0;
  while (tail < shorter - head && first.at(-1 - tail)?.stem === second.at(-1 - tail)?.stem) tail++;
  const before = first.slice(head, first.length - tail);
  const after = second.slice(head, second.length - tail);
  return Math.max(before.length, after.length) > WIDEST ? undefined : alignMiddle(before, after);
}
