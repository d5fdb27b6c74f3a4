import type { Source } from '../../core/view/paging.ts';

// Scores move with every write, and a model may answer for one page and not for the next. So what a search gave is
// remembered, by key alone. A process that does not remember it resumes by counting, which is right if nothing moved.

const MAX_SEARCHES = 1000;
const MAX_DEPTH = 2000;

const SERVED = new Map<string, string[]>();

/** A source over a ranking. `name` tells this search, by this viewer at this moment, from all others. */
export function resumable<Item>(
  name: string,
  items: () => AsyncIterable<Item>,
  keyOf: (item: Item) => string,
): Source<Item> {
  return async function* (from) {
    const earlier = SERVED.get(name) ?? [];
    const order = earlier.length >= from.skip ? earlier.slice(0, from.skip) : [];
    const given = new Set(order);
    SERVED.delete(name);
    if (from.skip < MAX_DEPTH) SERVED.set(name, order);
    if (SERVED.size > MAX_SEARCHES) SERVED.delete(SERVED.keys().next().value as string);
    for await (const item of items()) {
      const key = keyOf(item);
      if (given.has(key)) continue;
      const skip = order.push(key) - 1;
      if (skip >= from.skip) yield { item, place: { skip } };
    }
  };
}
