import { FOREVER, type Interval } from '../../timeline/intervals.ts';
import type { Corpus } from '../queries.ts';
import type { IndexedRow, StoredMessage } from '../records.ts';
import type { Session } from './sql.ts';

// The search index knows no time, but records mostly arrive in order of time. So the times of each run of them are
// noted, and a search about a time reads only the runs that can hold a match.

/** Part of the stored format. */
const BLOCK_SIZE = 1024;

interface Bounds {
  earliest: number;
  latest: number;
  knownFrom: number;
}

/** Arrival numbers, both included. */
export interface SeqRange {
  first: number;
  readonly last: number;
}

export const EVERYWHERE: readonly SeqRange[] = [{ first: 0, last: 2 ** 31 - 2 }];

/** Gathers the times of what one commit adds. */
export class BlockBounds {
  private readonly blocks = { claims: new Map<number, Bounds>(), messages: new Map<number, Bounds>() };

  addMessage(seq: number, { at, periods }: Pick<StoredMessage, 'at' | 'periods'>): void {
    for (const { from, to } of [{ from: at, to: at }, ...periods]) {
      this.widen('messages', seq, { earliest: from, latest: to, knownFrom: at });
    }
  }

  /** What is left of an overridden row for a viewer may start at any later time. */
  addRow(claimSeq: number, { from, overridden, knownFrom }: IndexedRow): void {
    this.widen('claims', claimSeq, { earliest: from, latest: overridden.length > 0 ? FOREVER : from, knownFrom });
  }

  save({ db, dataset }: Session): void {
    for (const [corpus, blocks] of Object.entries(this.blocks)) {
      for (const [block, bounds] of blocks) {
        db.run(
          `INSERT INTO search_blocks VALUES (:dataset, :corpus, :block, :earliest, :latest, :knownFrom)
           ON CONFLICT DO UPDATE SET earliest = min(earliest, :earliest), latest = max(latest, :latest),
             known_from = min(known_from, :knownFrom)
           WHERE :earliest < earliest OR :latest > latest OR :knownFrom < known_from`,
          { dataset, corpus, block, ...bounds },
        );
      }
    }
  }

  private widen(corpus: Corpus, seq: number, bounds: Bounds): void {
    const block = Math.floor(seq / BLOCK_SIZE);
    const known = this.blocks[corpus].get(block) ?? bounds;
    known.earliest = Math.min(known.earliest, bounds.earliest);
    known.latest = Math.max(known.latest, bounds.latest);
    known.knownFrom = Math.min(known.knownFrom, bounds.knownFrom);
    this.blocks[corpus].set(block, known);
  }
}

/** Newest first: where the records lie that were known by then and have a time in the window. */
export function seqRangesFor({ db, dataset }: Session, corpus: Corpus, window: Interval, knownAt: number): SeqRange[] {
  const [list = '[]'] = db.column<string>(
    `SELECT json_group_array(block) FROM search_blocks WHERE dataset = :dataset AND corpus = :corpus
     AND earliest < :to AND latest >= :from AND known_from <= :knownAt`,
    { dataset, corpus, from: window.from, to: window.to, knownAt },
  );
  const ranges: SeqRange[] = [];
  for (const block of (JSON.parse(list) as number[]).sort((a, b) => b - a)) {
    const [first, last] = [block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE - 1];
    const later = ranges.at(-1);
    if (later?.first === last + 1) later.first = first;
    else ranges.push({ first, last });
  }
  return ranges;
}
