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
/** A score and an arrival number are sorted as one float. */
const [SEQ_RANGE, SCORE_STEPS] = [2 ** 31, 64];

export function passing(next: Matches, test: (seq: number) => boolean): Matches {
  return (count) => {
    const found: number[] = [];
    for (let seqs = next(count); seqs.length > 0; seqs = next(count - found.length)) {
      for (const seq of seqs) if (test(seq)) found.push(seq);
    }
    return found;
  };
}

export function newestFirst({ anyOf, allOf }: Lists, ranges: readonly SeqRange[]): Matches {
  const walkers = (lists: readonly PostingList[]): Walker[] => lists.map((list) => new Walker(list));
  const [alternatives, required] = [walkers(anyOf), walkers(allOf.toSorted((a, b) => a.length - b.length))];
  const lastMatchUpTo = (limit: number, first: number): number => {
    for (let seq = limit; seq >= first; ) {
      let next = alternatives.length > 0 ? 0 : seq;
      for (const walker of alternatives) next = Math.max(next, walker.lastUpTo(seq));
      for (let index = 0; index < required.length && next === seq; index++) {
        next = (required[index] as Walker).lastUpTo(seq);
      }
      if (next === seq) return seq;
      seq = next;
    }
    return 0;
  };

  let [range, limit] = [0, Number.POSITIVE_INFINITY];
  return (count) => {
    const found: number[] = [];
    for (let within = ranges[range]; within && found.length < count; within = ranges[range]) {
      const seq = lastMatchUpTo(Math.min(limit, within.last), Math.max(within.first, 1));
      if (seq === 0) range++;
      else {
        found.push(seq);
        limit = seq - 1;
      }
    }
    return found;
  };
}

/** Goes backwards through a list. */
class Walker {
  private readonly list: PostingList;
  private place: number;
  private current = SEQ_RANGE - 1;

  constructor(list: PostingList) {
    this.list = list;
    this.place = list.length - 1;
  }

  /** 0 if there is none. `seq` may not be higher than the last time. */
  lastUpTo(seq: number): number {
    if (this.current > seq) {
      this.place = this.list.placeOf(seq, this.place);
      this.current = this.place < 0 ? 0 : (this.list.seqs[this.place] as number);
    }
    return this.current;
  }
}

/** BM25 with each term counted once, and then newest first. */
export function byRelevance(
  lists: Lists,
  ranges: readonly SeqRange[],
  documents: number,
  lengthsOf: (seqs: readonly number[]) => Uint16Array,
): number[] {
  const ranked = scored(lists, ranges, documents);
  const seqs: number[] = [];
  for (const packed of ranked) seqs.push(seqIn(packed));
  const best = seqs.slice(0, WEIGHED_BY_LENGTH);
  const lengths = lengthsOf(best);
  const typical = best.reduce((sum, seq) => sum + (lengths[seq] as number), 0) / best.length;
  const weighed = Float64Array.from(best, (seq, index) => {
    const score = Math.floor((ranked[index] as number) / SEQ_RANGE);
    return Math.round((score * 2.2) / (1.3 + (0.9 * (lengths[seq] as number)) / typical)) * SEQ_RANGE + seq;
  });
  for (const [index, packed] of weighed.sort().reverse().entries()) seqs[index] = seqIn(packed);
  return seqs;
}

function seqIn(packed: number): number {
  return packed & (SEQ_RANGE - 1);
}

function scored(lists: Lists, ranges: readonly SeqRange[], documents: number): Float64Array {
  const seqs = newestFirst(lists, ranges)(Number.POSITIVE_INFINITY);
  const packed = new Float64Array(seqs);
  for (const list of [...lists.anyOf, ...lists.allOf, ...lists.favoured]) {
    const rarity = Math.log(1 + (Math.max(documents - list.length, 0) + 0.5) / (list.length + 0.5));
    const [weight, walker] = [Math.ceil(SCORE_STEPS * rarity) * SEQ_RANGE, list.isDense ? undefined : new Walker(list)];
    for (let index = 0; index < seqs.length; index++) {
      const seq = seqs[index] as number;
      if (walker ? walker.lastUpTo(seq) === seq : list.has(seq)) packed[index] = (packed[index] as number) + weight;
    }
  }
  return packed.sort().reverse();
}
