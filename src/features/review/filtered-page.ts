import { refuse } from '../../core/call/arguments.ts';
import type { Page, Position } from '../../store/queries.ts';

/** The most records that one call reads. If too few of them match, the page comes back short, with a cursor. */
const MAX_READ = 4000;
const MAX_BATCH = 1000;

export interface FilteredList<Record, Item> {
  fetch(page: Page): Promise<Record[]>;
  positionOf(record: Record): Position;
  /** For each record, its item, or nothing if it is left out. */
  pick(records: readonly Record[]): Promise<(Item | undefined)[]>;
}

/** A page of a newest-first list, filtered in a way that the store cannot do. Unlike `Pager`, it bounds its reading. */
export async function filteredPage<Record, Item>(
  { fetch, positionOf, pick }: FilteredList<Record, Item>,
  limit: number,
  cursor: string | undefined,
): Promise<{ items: Item[]; cursor?: string }> {
  const items: Item[] = [];
  let start = cursor === undefined ? undefined : positionIn(cursor);
  for (let size = limit + 1, read = 0; read < MAX_READ; read += size, size = Math.min(size * 4, MAX_BATCH)) {
    const records = await fetch({ order: 'newest', start, limit: size + 1 });
    for (const [index, item] of (await pick(records.slice(0, size))).entries()) {
      if (item === undefined) continue;
      if (items.length === limit) return { items, cursor: cursorAt(positionOf(records[index] as Record)) };
      items.push(item);
    }
    const next = records[size];
    if (next === undefined) return { items };
    start = positionOf(next);
  }
  return { items, cursor: start && cursorAt(start) };
}

function cursorAt({ at, key }: Position): string {
  return `${at}~${key}`;
}

export function positionIn(cursor: string): Position {
  const [, at, key = ''] = /^(-?\d{1,16})~(.*)$/.exec(cursor) ?? [];
  if (at === undefined) refuse('cursor is not one that this list gave. Leave it out to start from the top.');
  return { at: Number(at), key };
}
