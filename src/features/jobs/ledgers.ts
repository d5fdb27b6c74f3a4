import type { LedgerRules } from '../../core/call/ledger.ts';
import { vectorKey } from '../../store/model-records.ts';
import type { LedgerEntry } from '../../store/records.ts';

/** What the language model used on one day (UTC), which is the key. */
export interface Spending extends LedgerEntry {
  readonly tokens: number;
  readonly calls: number;
  /** After a failure that any call would meet, no replica calls before this. */
  readonly pausedUntil?: number;
  readonly problem?: string;
}

/** How far along the log every record is known to have a vector or a job for one. */
export interface EmbeddingProgress extends LedgerEntry {
  readonly model: string;
  readonly messages: number;
  readonly facts: number;
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly spending: Spending;
    readonly coverage: EmbeddingProgress;
  }
}

/** A job names records and holds none of their text. */
const DERIVED = { exported: false, erase: false } as const;

export const ledgers: LedgerRules<'jobs' | 'failures' | 'spending' | 'coverage' | 'vectors'> = {
  jobs: DERIVED,
  failures: DERIVED,
  spending: DERIVED,
  coverage: DERIVED,
  vectors: {
    exported: false,
    // Words can be read back from their vector.
    erase: {
      keys: ({ messages, facts }) => [
        ...[...messages].map((key) => vectorKey('messages', key)),
        ...[...facts.values()].map(({ claim }) => vectorKey('claims', claim)),
      ],
    },
  },
};
