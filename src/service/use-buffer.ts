import type { Caller } from '../core/call/caller.ts';
import type { Reply } from '../core/call/operation.ts';
import type { recordUses } from '../features/usage/uses.ts';

export type Use = Parameters<typeof recordUses>[1][number];

/** Past this many, further uses go unrecorded until the store has caught up. They only affect ranking. */
const CAPACITY = 20_000;

export function usesIn({ used = [], shown = [] }: Reply<object>, { user, browsing }: Caller, at: number): Use[] {
  if (browsing) return [];
  return [...used.map((id) => ({ id, user, at })), ...shown.map((id) => ({ id, user, at, shown: true as const }))];
}

/** What reads gave out, by dataset. It waits here so that a read never writes. */
export class UseBuffer {
  private uses = new Map<string, Use[]>();
  private size = 0;

  add(dataset: string, uses: readonly Use[]): void {
    if (uses.length === 0 || this.size >= CAPACITY) return;
    const waiting = this.uses.get(dataset) ?? [];
    this.uses.set(dataset, waiting);
    for (const use of uses) waiting.push(use);
    this.size += uses.length;
  }

  /** Empties it for one dataset. */
  take(dataset: string): Use[] {
    const uses = this.uses.get(dataset) ?? [];
    this.uses.delete(dataset);
    this.size -= uses.length;
    return uses;
  }

  datasets(): string[] {
    return [...this.uses.keys()];
  }
}
