import type { Corpus } from './queries.ts';
import type { LedgerEntry } from './records.ts';

// What the optional models leave in a dataset. None of it is exported, since it can be made again.

/** `llm-extract` is reading. Only earlier releases made the three besides it and `embed`; they end with no work. */
export const JOB_TYPES = ['embed', 'extract', 'compare', 'llm-extract', 'llm-judge'] as const;
export type JobType = (typeof JOB_TYPES)[number];

/** Work that waits for a model. It names records and holds no text. `at` is when it may next be taken. */
export interface Job extends LedgerEntry {
  readonly type: JobType;
  readonly createdAt: number;
  /** Message keys and fact ids. */
  readonly messages: readonly string[];
  readonly facts: readonly string[];
  /** For reading: the size of task that the model last managed, and whether to read sessions that are still going. */
  readonly readSize?: number;
  readonly urgent?: boolean;
  readonly attempts: number;
  /** It was taken, and `at` is when its taker is given up for dead. */
  readonly running?: boolean;
  readonly problem?: string;
}

/** The embedding of a message or a claim. Its key is `vectorKey`, and `at` the clock of the write that stored it. */
export interface StoredVector extends LedgerEntry {
  readonly model: string;
  /** Signed bytes, in base64. */
  readonly values: string;
}

export function vectorKey(corpus: Corpus, key: string): string {
  return `${corpus}:${key}`;
}

export interface ModelLedgers {
  readonly jobs: Job;
  /** Jobs that were given up, until somebody retries them. */
  readonly failures: Job;
  readonly vectors: StoredVector;
}
