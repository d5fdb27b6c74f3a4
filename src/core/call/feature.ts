import type { LedgerRules } from './ledger.ts';
import type { Operation, Subscriber } from './operation.ts';

/** All that the service knows of a folder in `features`. Each has one, in its `feature.ts`. */
export interface Feature {
  /** What agents get over MCP. */
  readonly tools?: Readonly<Record<string, Operation>>;
  /** For people and programs, through REST and the command line. */
  readonly operations?: Readonly<Record<string, Operation>>;
  readonly ledgers?: Partial<LedgerRules>;
  readonly subscribers?: readonly Subscriber[];
}
