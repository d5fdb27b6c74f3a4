import { keyOf } from '../../shared/ids.ts';
import type { Page, Position } from '../../store/queries.ts';
import { refuse } from '../call/arguments.ts';

/** Where an item stands in one source of results: at or `skip` items past a position, or past the start. */
export interface Place {
  readonly position?: Position;
  readonly skip: number;
}

export interface Placed<Item> {
  readonly item: Item;
  readonly place: Place;
}

export type Source<Item> = (from: Place) => AsyncIterable<Placed<Item>>;

export interface Paged<Item> {
  readonly items: readonly Item[];
  /** The cursor that resumes after the first `count` items, if anything is left. */
  cursorAfter(count: number): string | undefined;
}

/** Reads a page from sources that follow one another. A cursor pins the clock, so later writes do not shift pages. */
export class Pager {
  readonly now: number;
  private readonly question: string;
  private readonly source: number = 0;
  private readonly place: Place = { skip: 0 };

  constructor({ cursor, limit: _limit, maxTokens: _maxTokens, ...question }: PagedInput, now: number) {
    this.question = keyOf(Object.entries(question).sort(), 4);
    this.now = now;
    if (cursor === undefined) return;
    const [asked, ...fields] = cursor.trim().split('~');
    const [then, source, skip, at] = fields.slice(0, 4).map((field) => Number.parseInt(field, 36));
    if (asked !== this.question || ![then, source, skip].every(isCount) || Number.isNaN(at)) {
      refuse(
        'cursor does not belong to this question. Repeat the call that gave it, with the same arguments and the cursor.',
      );
    }
    this.now = Math.min(then as number, now);
    this.source = source as number;
    this.place = { skip: skip as number, position: at === undefined ? undefined : { at, key: fields[4] ?? '' } };
  }

  async read<Item>(sources: readonly Source<Item>[], limit: number): Promise<Paged<Item>> {
    const found: (Placed<Item> & { source: number })[] = [];
    for (let source = this.source; source < sources.length && found.length <= limit; source++) {
      for await (const placed of (sources[source] as Source<Item>)(source === this.source ? this.place : { skip: 0 })) {
        if (found.push({ ...placed, source }) > limit) break;
      }
    }
    return {
      items: found.slice(0, limit).map(({ item }) => item),
      cursorAfter: (count) => {
        const next = found[count];
        if (!next) return undefined;
        const { position, skip } = next.place;
        const numbers = [this.now, next.source, skip, ...(position ? [position.at] : [])];
        return [this.question, ...numbers.map((number) => number.toString(36)), position?.key ?? []].flat().join('~');
      },
    };
  }
}

export interface PagedInput {
  readonly cursor?: string;
  readonly limit?: number;
  readonly maxTokens?: number;
}

function isCount(value: number | undefined): boolean {
  return value !== undefined && Number.isSafeInteger(value) && value >= 0;
}

/** A sorted list in the store, fetched a page at a time. */
export async function* walk<Record>(
  fetch: (page: Page) => Promise<Record[]>,
  positionOf: (record: Record) => Position,
  page: Page,
): AsyncGenerator<{ record: Record; position: Position }> {
  // The last record of a full page is held back: it starts the next one.
  for (let { start } = page, size = page.limit; ; size = Math.min(size * 2, 1000)) {
    const records = await fetch({ order: page.order, start, limit: size + 1 });
    for (const record of records.slice(0, size)) yield { record, position: positionOf(record) };
    const next = records[size];
    if (!next) return;
    start = positionOf(next);
  }
}

/** A source over a walk, in which a record may stand for no item or for several. */
export function listed<Record, Item>(
  records: (start?: Position) => AsyncIterable<{ record: Record; position: Position }>,
  itemsOf: (record: Record) => readonly Item[],
): Source<Item> {
  return async function* (from) {
    for await (const { record, position } of records(from.position)) {
      const passed = position.key === from.position?.key && position.at === from.position.at ? from.skip : 0;
      for (const [skip, item] of itemsOf(record).entries())
        if (skip >= passed) yield { item, place: { position, skip } };
    }
  };
}
