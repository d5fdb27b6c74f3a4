import type { PostingList } from './posting-list.ts';
import type { SeqRange } from './search-blocks.ts';

// The arrival numbers of the records that a text query matches, in the query's order.

export interface Lists {
  readonly anyOf: readonly PostingList[];
  readonly allOf: readonly PostingList[];
  readonly favoured: readonly PostingList[];
}

/** Gives the next `count`, or as many as are left. */
export type Matches = (count: number) => number[];

/** Only this many of the best have their lengths looked up. */
const WEIGHED_BY_LENGTH = 100;
/** Scores are whole numbers, so that equal ones can be grouped. */
const SCORE_STEPS = 64;

export function passing(next: Matches, test: (seq: number) => boolean): Matches {
  return (count) => {
    const found: number[] = [];
    for (let seqs = next(count); seqs.length > 0; seqs = next(count - found.length)) {
      for (const seq of seqs) if (test(seq)) found.push(seq);
    }
    return found;
  };
}

/** Walks the fewest postings that must hold every match, and looks each one up in the other lists. */
export function newestFirst({ anyOf, allOf }: Lists, ranges: readonly SeqRange[]): Matches {
  const [shortest, ...others] = allOf.toSorted((a, b) => a.length - b.length);
  const alternatives = anyOf.reduce((sum, list) => sum + list.length, 0);
  if (!shortest || (anyOf.length > 0 && alternatives < shortest.length)) return walk(anyOf, allOf, ranges);
  const next = walk([shortest], others, ranges);
  return anyOf.length === 0 ? next : passing(next, (seq) => anyOf.some((list) => list.has(seq)));
}

/** What is in one of `walked` and in all of `required`, newest first. */
function walk(walked: readonly PostingList[], required: readonly PostingList[], ranges: readonly SeqRange[]): Matches {
  const places = walked.map(({ length }) => length - 1);
  let range = 0;
  return (count) => {
    const found: number[] = [];
    for (let within = ranges[range]; within && found.length < count; within = ranges[range]) {
      let seq = 0;
      for (const [index, list] of walked.entries()) {
        places[index] = list.placeOf(within.last, places[index]);
        seq = Math.max(seq, list.seqAt(places[index]));
      }
      const first = Math.max(within.first, 1);
      for (; seq >= first && found.length < count; seq = stepPast(seq, walked, places))
        if (isInAll(seq, required)) found.push(seq);
      if (seq < first) range++;
    }
    return found;
  };
}

/** Moves back the places that stand at `seq`, and gives the highest number that is left, or 0. */
function stepPast(seq: number, lists: readonly PostingList[], places: number[]): number {
  let next = 0;
  for (let index = 0; index < lists.length; index++) {
    const list = lists[index] as PostingList;
    let place = places[index] as number;
    if (list.seqAt(place) === seq) places[index] = --place;
    next = Math.max(next, list.seqAt(place));
  }
  return next;
}

function isInAll(seq: number, lists: readonly PostingList[]): boolean {
  for (let index = 0; index < lists.length; index++) if (!(lists[index] as PostingList).has(seq)) return false;
  return true;
}

/** BM25 with each term counted once, and then newest first. */
export function byRelevance(
  lists: Lists,
  ranges: readonly SeqRange[],
  documents: number,
  lengthsOf: (seqs: readonly number[]) => Uint16Array,
): number[] {
  const [seqs, scores]: [number[], number[]] = [[], []];
  for (const [score, group] of groupedByScore(lists, ranges, documents))
    for (const seq of group) if (seqs.push(seq) <= WEIGHED_BY_LENGTH) scores.push(score);
  const best = seqs.slice(0, WEIGHED_BY_LENGTH);
  const lengths = lengthsOf(best);
  const typical = best.reduce((sum, seq) => sum + (lengths[seq] as number), 0) / best.length;
  const weighed = best.map((seq, index) => {
    const score = ((scores[index] as number) * 2.2) / (1.3 + (0.9 * (lengths[seq] as number)) / typical);
    return { seq, score: Math.round(score) };
  });
  weighed.sort((a, b) => b.score - a.score || b.seq - a.seq);
  for (const [index, { seq }] of weighed.entries()) seqs[index] = seq;
  return seqs;
}

/** The best group first, and each newest first. There are few distinct scores, so this is quicker than a sort. */
function groupedByScore(lists: Lists, ranges: readonly SeqRange[], documents: number): [number, number[]][] {
  const seqs = newestFirst(lists, ranges)(Number.POSITIVE_INFINITY);
  const scores = new Int32Array(seqs.length);
  for (const list of [...lists.anyOf, ...lists.allOf, ...lists.favoured]) {
    const rarity = Math.log(1 + (Math.max(documents - list.length, 0) + 0.5) / (list.length + 0.5));
    addWeight(Math.ceil(SCORE_STEPS * rarity), list, seqs, scores);
  }
  const groups = new Map<number, number[]>();
  for (let index = 0; index < seqs.length; index++) {
    const score = scores[index] as number;
    const seq = seqs[index] as number;
    groups.get(score)?.push(seq) ?? groups.set(score, [seq]);
  }
  return [...groups].sort(([a], [b]) => b - a);
}

/** To the scores of those of `seqs`, which are newest first, that the list has. */
function addWeight(weight: number, list: PostingList, seqs: readonly number[], scores: Int32Array): void {
  const { isDense } = list;
  for (let index = 0, place = list.length - 1; index < seqs.length && place >= 0; index++) {
    const seq = seqs[index] as number;
    if (!isDense && list.seqAt(place) > seq) place = list.placeOf(seq, place);
    if (isDense ? list.has(seq) : list.seqAt(place) === seq) scores[index] = (scores[index] as number) + weight;
  }
}
