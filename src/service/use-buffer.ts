import type { Caller } from '../core/call/caller.ts';
import type { Reply, Use } from '../core/call/operation.ts';

/** Past this many replies, further ones go unrecorded until the store has caught up. They only affect ranking. */
const CAPACITY = 5000;

export function usesIn({ used = [], shown = [] }: Reply<object>, { user, browsing }: Caller, at: number): Use[] {
  if (browsing) return [];
  return [...used.map((id) => ({ id, user, at })), ...shown.map((id) => ({ id, user, at, shown: true as const }))];
}

/** What reads gave out, by dataset and reply by reply. It waits here so that a read never writes. */
export class UseBuffer {
  private readonly replies = new Map<string, (readonly Use[])[]>();
  private size = 0;

  add(dataset: string, uses: readonly Use[]): void {
    if (uses.length === 0 || this.size >= CAPACITY) return;
    this.replies.get(dataset)?.push(uses) ?? this.replies.set(dataset, [uses]);
    this.size++;
  }

  /** Taking from the buffer leaves this list as it is. */
  waitingIn(dataset: string): readonly (readonly Use[])[] {
    return this.replies.get(dataset) ?? [];
  }

  /** The uses of the oldest `count` replies. */
  take(dataset: string, count: number): Use[] {
    const waiting = this.waitingIn(dataset);
    if (waiting.length > count) this.replies.set(dataset, waiting.slice(count));
    else this.replies.delete(dataset);
    this.size -= Math.min(waiting.length, count);
    return waiting.slice(0, count).flat();
  }

  datasets(): string[] {
    return [...this.replies.keys()];
  }
}
