import type { Context } from '../../../core/call/operation.ts';
import type { LedgerEdits } from '../../../core/write/ledger-edits.ts';
import type { Position } from '../../../store/queries.ts';
import type { Purge } from '../../../store/store.ts';
import type { StepEntry } from '../ledgers.ts';

/** What one short transaction of a pass found. Its changes to ledgers are in its `LedgerEdits`. */
export interface BatchResult {
  readonly steps: readonly StepEntry[];
  /** Where the next one starts. Without it, at the beginning. */
  readonly position?: Position;
  readonly finished: boolean;
  readonly purge?: Purge;
}

/** One job of consolidation. It only reads the store, so that a dry run is the same code without the commit. */
export type Pass = (context: Context, edits: LedgerEdits, from: Position | undefined) => Promise<BatchResult>;

/** Facts are few to a transaction because each costs a search. */
export const BATCH_SIZE = { facts: 50, signals: 200, messages: 500 } as const;
